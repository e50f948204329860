import type { Attached, Chip } from '../protocol/chips';
import { PLAIN_CHOICES } from '../protocol/choices';
import { newId } from '../protocol/ids';
import type { TeamMessage } from '../protocol/team';
import type { ChatStatus } from '../protocol/view';
import type { ChatParts, RunResult, Seat } from './agent/run';
import { attach, hasAnythingToAttach } from './attach/attach';
import { onPrompt } from './hooks/around-runs';
import { Problem } from './problem';
import { leadNamed, type Role, specialists } from './roles/roles';
import { changesTheLead, expandCommand, type Invocation, invocationIn, seatFor } from './setup/commands';
import { type Assignment, newAssignment } from './team/assignment';
import { resumeBackground, spawnInBackground } from './team/background';
import { clip, defused } from './wording';
import type { Workspace } from './work-area/workspace';

const LONGEST_CONTEXT = 4000;

interface Prepared {
  /** What a hook adds. */
  context?: string;
  attached?: Attached[];
  expanded?: string;
}

/** Runs a chat's lead: for the user's messages, and again whenever a result arrives while it rests. */
export class Lead {
  /** How the lead's latest run, or the latest specialist that the user addressed, ended. */
  lastResult: RunResult = { outcome: 'completed', report: '' };
  private running?: Promise<RunResult>;
  private preparing?: Promise<void>;

  constructor(
    private readonly chat: ChatParts,
    private readonly workspace: Workspace,
    private readonly choices: () => Pick<ChatStatus, 'lead' | 'model' | 'effort'>,
  ) {}

  private get id(): string {
    return this.chat.log.state.id;
  }

  /** While the latest request is a command, the lead is as that command wants it. */
  seat(signal: AbortSignal): Seat {
    const { log, host } = this.chat;
    const usual = this.usualSeat(signal);
    const posted = log.events.findLast((event) => event.type === 'inbox.posted' && event.intent === 'request');
    const isCommand = posted?.type === 'inbox.posted' && posted.expanded;
    const invoked = isCommand && invocationIn(posted.text, host.ports.setup.current());
    return invoked ? seatFor(invoked.command, usual).seat : usual;
  }

  private usualSeat(signal: AbortSignal): Seat {
    const { chat, id, workspace } = this;
    const { lead, ...choice } = this.choices();
    const role = leadNamed(lead, chat.host.ports.settings());
    const route = chat.host.models.leadRoute(role, choice);
    return {
      chat,
      sessionId: id,
      role,
      ...route,
      depth: 0,
      rights: chat.host.ports.trust.isRestricted() ? 'read' : role.rights,
      area: workspace,
      signal,
    };
  }

  /** Resolves when the lead has answered. If it is running, it reads the message at its next step. */
  async request(text: string, chips: readonly Chip[]): Promise<RunResult> {
    const { log, host, tree } = this.chat;
    const hasHooks = host.ports.setup.current().hooks.some(({ event }) => event === 'UserPromptSubmit');
    const invoked = invocationIn(text, host.ports.setup.current());
    const wanted = invoked && seatFor(invoked.command, this.usualSeat(tree.signal));
    if (invoked && !wanted?.isTask && changesTheLead(invoked.command) && tree.has(this.id))
      throw new Problem(`/${invoked.command.name} has its own agent, model or tools. Send it when the lead is done.`);
    const mustWait = hasHooks || invoked || this.preparing || hasAnythingToAttach(text, chips);
    const id = newId('message');
    const prepared = mustWait ? await this.prepare(id, text, chips, invoked) : {};
    if (!prepared) return this.lastResult;
    const { context, attached, expanded }: Prepared = prepared;
    const [, name = ''] = /^\s*@([^\s,:]+)[\s,:]+\S/.exec(text) ?? [];
    const addressed = specialists(host.ports.settings()).find((role) => role.name === name.toLowerCase());
    const assignment = wanted?.isTask ? assignmentOf(wanted.seat) : addressed && this.assign(addressed);
    const request = { text, attached, expanded: assignment ? undefined : expanded };
    log.send({ id, from: 'user', to: [this.id], intent: 'request', ...request, wakes: !assignment });
    if (context) log.note(this.id, context);
    return assignment ? this.address(assignment, { id, text: expanded ?? text, attached }) : this.start();
  }

  /** A lead at work compacts before its next request. One that rests is run for just that. */
  async compact(focus: string): Promise<RunResult> {
    const { log } = this.chat;
    log.append({ type: 'context.asked', sessionId: this.id, focus });
    const result = await this.start();
    const isStillAsked = log.state.session(this.id).compactionAsked !== undefined;
    return isStillAsked && result.outcome === 'completed' ? this.start() : result;
  }

  /**
   * Called when the lead's own run or a task has ended. What a failure or a stop left unread waits for the user's next
   * message, and a lead that a limit has ended runs again for nobody but the user.
   */
  wakeIfThereIsMail(ended: string): void {
    const { status, inbox } = this.chat.log.state.session(this.id);
    const isLimited = status === 'budget' || status === 'loop' || status === 'step_limit';
    const wakesLead = ({ from }: TeamMessage): boolean => {
      if (ended !== this.id) return from === ended && !isLimited;
      if (status === 'loop' || status === 'step_limit') return from === 'user';
      return status === 'completed' || status === 'blocked';
    };
    if (inbox.some((message) => message.wakes && wakesLead(message))) this.start().catch(() => {});
  }

  /** Puts the user's messages to their hooks and looks up their attachments, in order. Stop ends that as it does an agent. */
  private prepare(
    requestId: string,
    text: string,
    chips: readonly Chip[],
    invoked?: Invocation,
  ): Promise<Prepared | undefined> {
    const { tree } = this.chat;
    const earlier = this.preparing;
    const prepared = tree.grow(newId('message'), tree.signal, async (signal) => {
      await earlier;
      const usual = this.usualSeat(signal);
      const seat = invoked ? seatFor(invoked.command, usual).seat : usual;
      const said = await onPrompt(seat, text);
      if (!said) this.lastResult = { outcome: signal.aborted ? 'cancelled' : 'blocked', report: '' };
      if (!said) return undefined;
      try {
        const expanded = invoked && (await expandCommand({ ...seat, requestId }, invoked));
        return { ...said, expanded, attached: await attach(seat, expanded ?? text, chips) };
      } catch (error) {
        if (!signal.aborted) throw error;
        this.lastResult = { outcome: 'cancelled', report: '' };
        return undefined;
      }
    });
    const over = (): void => {
      if (this.preparing === preparing) this.preparing = undefined;
    };
    const preparing: Promise<void> = prepared.then(over, over);
    this.preparing = preparing;
    return prepared;
  }

  /** Carries on what a host left unfinished. A lead that was resting goes on resting until its tasks are done. */
  async resume(): Promise<void> {
    const { log, tree } = this.chat;
    const resumed = log.state.unfinished.interrupted.has(this.id);
    if (!resumed) resumeBackground(this.seat(tree.signal));
    if (resumed || log.state.session(this.id).hasMail) await this.start(resumed || undefined);
  }

  private start(resumed?: boolean): Promise<RunResult> {
    const { tree, log } = this.chat;
    const session = log.state.session(this.id);
    if (this.running && tree.has(this.id)) {
      // A run that has ended but is still winding down will read nothing more.
      const isOver = session.status !== 'running';
      return isOver
        ? this.running.then((result) => (session.hasMail || tree.has(this.id) ? this.start() : result))
        : this.running;
    }
    this.running = tree.grow(this.id, tree.signal, async (signal) => {
      const seat = { ...this.seat(signal), resumed };
      this.lastResult = await this.chat.host.writers.during(seat, () => this.chat.run(seat));
      // The last command's changes belong to this run.
      await this.workspace.scanned;
      return this.lastResult;
    });
    return this.running;
  }

  /** A specialist that the user addresses again goes on with its history. */
  private assign(role: Role): Assignment {
    const earlier = this.chat.log.state
      .childrenOf(this.id)
      .findLast(
        ({ agent, task, isAtWork }) => agent === role.name && task.why === PLAIN_CHOICES.addressed && !isAtWork,
      );
    return { ...newAssignment(this.chat, role, PLAIN_CHOICES.addressed), ...(earlier && { sessionId: earlier.id }) };
  }

  /** The specialist answers the user directly. The lead reads both at its next step, and is not run for them. */
  private async address(
    assignment: Assignment,
    request: Pick<TeamMessage, 'id' | 'text' | 'attached'>,
  ): Promise<RunResult> {
    const { id: callId, text, attached } = request;
    const { log, tree } = this.chat;
    const { role } = assignment;
    log.note(this.id, `The ${role.name} answers that itself. Do not act on it.`);
    const leadSaid = log.state.session(this.id).conversation.lastWords();
    const context = leadSaid && `\nThe lead last told them:\n${defused(clip(leadSaid, LONGEST_CONTEXT))}`;
    const brief = `${text}\n\n<tutti>This comes from the user, who reads your answer. Use their language.${context}</tutti>`;
    const task = { brief, callId, envelope: { attached } };
    const result = await spawnInBackground(this.seat(tree.signal), assignment, task, {
      alone: !tree.busy,
      wakes: false,
    });
    this.lastResult = result;
    return result;
  }
}

function assignmentOf({ role, model, effort, step, chosenBy, fallbacks }: Seat): Assignment {
  return { sessionId: newId(role.name), role, why: 'named by a command', model, effort, step, chosenBy, fallbacks };
}
