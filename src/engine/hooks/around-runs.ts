import type { Run, Seat } from '../agent/run';
import { Problem } from '../problem';
import { fire, joined, matching, tellUser } from './fire';

/** A hook that is never satisfied must not keep an agent going for ever. */
const MOST_HOLDS = 8;

/** The chats that this host has begun or taken up. */
const begun = new WeakSet<object>();

/** Claude Code's names for the agents that have a counterpart here. */
const CLAUDE_AGENTS: Record<string, string[]> = { researcher: ['Explore'], worker: ['general-purpose'] };

function namesOf({ role: { name } }: Seat): string[] {
  return [name, ...(CLAUDE_AGENTS[name] ?? [])];
}

/** What a hook adds at a start outlasts compaction, and is not said twice. */
function keep({ chat, sessionId }: Seat, text: string, key: string): void {
  if (text) chat.log.keep(sessionId, key, text);
}

export async function atSessionStart(seat: Seat, source: 'startup' | 'resume' | 'compact'): Promise<void> {
  const firings = matching(seat, 'SessionStart', { source, model: seat.model }, [source]);
  if (!firings.length || seat.depth > 0) return;
  const context = joined(await fire(seat, firings), 'context');
  if (!seat.chat.log.state.session(seat.sessionId).keptText('hook:start')?.includes(context))
    keep(seat, context, source === 'startup' ? 'hook:start' : `hook:${source}`);
}

/** Before an agent's first request of a run. */
export async function atStart(seat: Seat): Promise<void> {
  const { chat, sessionId, depth } = seat;
  if (depth > 0) {
    const firings = matching(seat, 'SubagentStart', {}, namesOf(seat));
    if (firings.length) keep(seat, joined(await fire(seat, firings), 'context'), 'hook:start');
  } else if (!begun.has(chat)) {
    begun.add(chat);
    await atSessionStart(seat, chat.log.state.session(sessionId).conversation.history.length ? 'resume' : 'startup');
  }
}

/** Gives what the hooks add to the user's message, or nothing if one blocks it. Then it never reaches the log. */
export async function onPrompt(seat: Seat, prompt: string): Promise<{ context: string } | undefined> {
  await atStart(seat);
  const answers = await fire(seat, matching(seat, 'UserPromptSubmit', { prompt }));
  const objection = joined(answers, 'block') || joined(answers, 'halt');
  if (seat.signal.aborted) return undefined;
  if (!objection) return { context: joined(answers, 'context') };
  tellUser(seat, `A hook kept your message from being sent: ${objection}`);
  return undefined;
}

/** Throws if a hook blocks the compaction, since the chat cannot go on without the room. */
export async function beforeCompaction(run: Run, wasAsked: boolean, focus: string): Promise<void> {
  const trigger = wasAsked ? 'manual' : 'auto';
  const answers = await fire(run, matching(run, 'PreCompact', { trigger, custom_instructions: focus }, [trigger]));
  const objection = joined(answers, 'block') || joined(answers, 'halt');
  if (objection) throw new Problem(`A hook blocked the compaction: ${objection}`);
}

/** Asks the hooks, each time that an agent means to stop, whether it must go on. */
export class StopHooks {
  private holds = 0;

  constructor(private readonly run: Run) {}

  async holdBack(report: string): Promise<boolean> {
    const { run } = this;
    const fields = { stop_hook_active: this.holds > 0, last_assistant_message: report };
    const firings = run.depth > 0 ? matching(run, 'SubagentStop', fields, namesOf(run)) : matching(run, 'Stop', fields);
    // A lead that rests while its tasks go on has not stopped.
    if (!firings.length || run.chat.log.state.openTasksOf(run.sessionId).length) return false;
    const answers = await fire(run, firings, run.rights === 'write');
    run.signal.throwIfAborted();
    const [block, halt] = [joined(answers, 'block') || joined(answers, 'context'), joined(answers, 'halt')];
    if (halt) tellUser(run, `A hook stopped the agent: ${halt}`);
    if (halt || !block) return false;
    if (++this.holds > MOST_HOLDS) {
      run.halted = `A hook still objects after ${MOST_HOLDS} more turns: ${block}`;
      return true;
    }
    tellUser(run, `A hook has the ${run.role.name} go on: ${block}`, 'info');
    run.chat.log.note(run.sessionId, `A hook will not let you stop yet: ${block}`);
    return true;
  }
}
