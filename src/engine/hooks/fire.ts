import type { Hook, HookEvent } from '../../protocol/hooks';
import type { Seat } from '../agent/run';
import { messageOf, Problem } from '../problem';
import { TimeLimit, withTimeLimit } from '../stopping';
import { firstLine } from '../wording';
import { type Answer, answerOf, type Ended } from './answer';
import { hashOf } from './definitions';

const MOST_OUTPUT = 5_000_000;
/** A rename can have a hook run for each of a thousand files. */
const MOST_AT_ONCE = 16;
/** After this long, the user is told what is being waited for. */
const PATIENCE_MS = 3000;

export interface Firing {
  hook: Hook;
  /** The event's own fields. */
  fields: Record<string, unknown>;
}

export function hooksFor({ chat }: Seat, event: HookEvent): Hook[] {
  const { setup, trust } = chat.host.ports;
  // Even the user's own hook, such as `npm run lint`, would run the folder's code.
  return trust.isRestricted() ? [] : setup.current().hooks.filter((hook) => hook.event === event);
}

/** The hooks of an event whose matcher takes one of the names. Without names, a matcher means nothing. */
export function matching(seat: Seat, event: HookEvent, fields: Firing['fields'], names?: string[]): Firing[] {
  return hooksFor(seat, event)
    .filter(({ matcher }) => !matcher || !names || names.some((name) => matcher.test(name)))
    .map((hook) => ({ hook, fields }));
}

/**
 * Runs hooks side by side, each command once, and tells the user what is for them. Hooks that `mayWrite`, such as a
 * formatter, run as the agent's commands do: in its work area, with what they change on record. It never throws.
 */
export async function fire(seat: Seat, firings: Firing[], mayWrite = false): Promise<Answer[]> {
  const distinct = new Map(firings.map((one) => [JSON.stringify([one.hook.command, one.hook.root, one.fields]), one]));
  const awaited = [...distinct.values()].filter(({ hook }) => !hook.isAsync);
  for (const firing of distinct.values())
    if (firing.hook.isAsync) seat.chat.host.unawaitedHooks.start((signal) => run({ ...seat, signal }, firing, false));
  const answers: Answer[] = [];
  for (let at = 0; at < awaited.length; at += MOST_AT_ONCE) {
    const some = awaited.slice(at, at + MOST_AT_ONCE);
    answers.push(...(await Promise.all(some.map((firing) => answerTo(seat, firing, mayWrite)))));
  }
  return answers;
}

export function tellUser({ chat, sessionId }: Seat, message: string, level: 'info' | 'warning' = 'warning'): void {
  chat.log.append({ type: 'notice', sessionId, level, message });
}

/** What all the hooks said of one kind. */
export function joined(answers: Answer[], key: 'block' | 'halt' | 'ask' | 'context'): string {
  return answers.flatMap((answer) => answer[key] ?? []).join('\n');
}

async function answerTo(seat: Seat, firing: Firing, mayWrite: boolean): Promise<Answer> {
  const { event, command, timeoutMs } = firing.hook;
  const name = `The ${event} hook "${firstLine(command, 80)}"`;
  const slow = setTimeout(() => tellUser(seat, `${name} is still running.`, 'info'), PATIENCE_MS);
  let answer: Answer;
  try {
    answer = answerOf(event, await run(seat, firing, mayWrite));
  } catch (error) {
    const fault =
      error instanceof TimeLimit ? `was ended after ${timeoutMs / 1000} s.` : `could not run: ${messageOf(error)}`;
    // A guard that gave no answer has not let the call through.
    answer = { fault, ask: `It ${fault}` };
  } finally {
    clearTimeout(slow);
  }
  if (answer.fault && !seat.signal.aborted) tellUser(seat, `${name} ${answer.fault}`);
  if (answer.message) tellUser(seat, answer.message, 'info');
  return answer;
}

async function run(seat: Seat, { hook, fields }: Firing, mayWrite: boolean): Promise<Ended> {
  const { chat, sessionId, area, depth, role, rights } = seat;
  seat.signal.throwIfAborted();
  const { root, command, timeoutMs, event } = hook;
  for (const [script, hash] of Object.entries(hook.scripts ?? {})) {
    // An agent's edit, which in a private copy nobody has reviewed, must not become a program that runs unasked.
    const content = await (mayWrite ? area : chat.host.ports.files).read(await chat.host.ports.files.realPath(script));
    if (hashOf(content?.bytes) !== hash)
      throw new Problem(`${chat.host.paths.label(script)} has changed since you approved it.`);
  }
  const input = JSON.stringify({
    session_id: chat.log.state.id,
    transcript_path: chat.log.store.logFile,
    cwd: root,
    permission_mode: rights === 'plan' ? 'plan' : 'default',
    hook_event_name: event,
    ...(depth > 0 && { agent_id: sessionId, agent_type: role.name }),
    ...fields,
  });
  const output = { stdout: '', stderr: '' };
  const into = (stream: keyof typeof output) => (text: string) => {
    if (output[stream].length < MOST_OUTPUT) output[stream] += text;
  };
  const asked = {
    command,
    cwd: root,
    env: { CLAUDE_PROJECT_DIR: root, TUTTI_PROJECT_DIR: root },
    input: `${input}\n`,
    onOutput: into('stdout'),
    onError: into('stderr'),
  };
  const { exitCode, timedOut } = mayWrite
    ? await area.run({ ...asked, sessionId, timeoutMs, signal: seat.signal })
    : await withTimeLimit(timeoutMs, seat.signal, async (signal) => ({
        exitCode: await chat.host.ports.shell.run({ ...asked, signal }),
        timedOut: signal.reason instanceof TimeLimit,
      }));
  if (timedOut) throw new TimeLimit();
  return { exitCode, ...output };
}
