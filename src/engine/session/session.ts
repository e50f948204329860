import type { Sighting } from '../../protocol/chips';
import type { ChatEvent, EventOf, Outcome } from '../../protocol/events';
import type { Effort } from '../../protocol/models';
import { NO_USAGE, type Usage } from '../../protocol/replies';
import { together } from '../../protocol/spending';
import type { TeamMessage } from '../../protocol/team';
import type { SessionStatus, SessionView } from '../../protocol/view';
import { firstLine } from '../wording';
import { Conversation, type Cut } from './conversation';
import { showMessage } from './messages';
import { type Deed, type Spent, spend, TaskRecord } from './task-record';

type SessionEvent = Extract<ChatEvent, { sessionId: string }>;

/** One agent's part of a chat, derived from the log. */
export class Session {
  readonly id: string;
  readonly parentId?: string;
  agent: string;
  model = '';
  effort?: Effort;
  /** The step of routing that gave it its model, in words. */
  chosenBy = '';
  title = '';
  status: 'running' | Outcome = 'completed';
  startedAt: number;
  endedAt: number | null = null;
  usage = NO_USAGE;
  cost: number | null = 0;
  task = new TaskRecord();
  readonly conversation = new Conversation();
  /** Posted, and not yet shown to the model. */
  inbox: TeamMessage[] = [];
  readonly follows = new Set<string>();
  /** The id of the message in which it asked its parent something. */
  openQuestion?: string;
  /** The version of each file that the agent knows, while that is still in its context window. */
  readonly seen = new Map<string, Sighting>();
  isQueued = false;
  /** It ran elsewhere, so its model is not one that the user chose. */
  isImported = false;
  /** Its model's context window, in tokens. */
  window = 0;
  /** The user has asked for a compaction, with this in focus. */
  compactionAsked?: string;
  /** Of the latest run. */
  spent: Spent = { steps: 0, tokens: 0, dollars: 0 };
  results: EventOf<'tool.finished'>[] = [];
  posts = 0;
  private isCompacting = false;
  private readonly activeCalls = new Map<string, string>();
  /** Where in the conversation's history each file was last seen, and each message was delivered. */
  private readonly seenAt = new Map<string, number>();
  private readonly deliveredAt = new Map<string, number>();

  constructor(
    started: EventOf<'session.started'>,
    private readonly parent?: Session,
  ) {
    this.id = started.sessionId;
    this.parentId = started.parentId;
    this.agent = started.agent;
    this.startedAt = started.time;
  }

  /** Whether there is something that it should run for. */
  get hasMail(): boolean {
    return this.inbox.some(({ wakes }) => wakes);
  }

  get isAtWork(): boolean {
    return this.status === 'running' || this.task.isOpen;
  }

  get isInCall(): boolean {
    return this.activeCalls.size > 0;
  }

  /** The text kept under this key, as the model has it or is about to read it. */
  keptText(key: string): string | undefined {
    const waiting = this.inbox.findLast(({ kept }) => kept === key);
    return waiting ? showMessage(waiting) : this.conversation.keptTexts().get(key)?.text;
  }

  receive(message: TeamMessage): void {
    this.inbox.push(message);
    const { id, from, intent, text } = message;
    if (from !== 'user' && from !== this.parentId) return;
    if (intent === 'finding' || intent === 'note') return;
    this.title ||= firstLine(text);
    this.openQuestion = undefined;
    if (from === 'user' && this.task.briefId) this.task.steers.push(text);
    if (this.parentId) this.task.briefId ??= id;
  }

  sent({ id, intent, to }: TeamMessage): void {
    if (intent === 'finding') this.posts++;
    if (intent === 'question') this.openQuestion = id;
    if (intent === 'result' && to.includes(this.parentId ?? '')) this.task.isOpen = false;
  }

  apply(event: SessionEvent): void {
    switch (event.type) {
      case 'inbox.delivered':
        // Rules and the like are queued after a request, and the request should be what the model reads last.
        for (const message of this.inbox.splice(0).sort((left, right) => Number(!left.kept) - Number(!right.kept))) {
          this.deliveredAt.set(message.id, this.conversation.history.length);
          const { from, intent, kept } = message;
          const isInstruction = from === 'user' || intent === 'brief' || intent === 'answer';
          for (const attached of message.attached ?? []) {
            this.see(attached.saw);
            this.conversation.addAttached(attached);
          }
          this.conversation.addText(showMessage(message), { kept, isInstruction });
        }
        break;
      case 'channel.followed':
        this.follows.add(event.channel);
        break;
      case 'task.started':
        this.task.isOpen = true;
        if (event.resumed) break;
        this.task = Object.assign(new TaskRecord(), { isOpen: true, background: event.background, why: event.why });
        this.startedAt = event.time;
        break;
      case 'task.ended':
        Object.assign(this.task, { isOpen: false, receipt: event.receipt, changed: event.changed });
        this.status = event.outcome;
        this.endedAt = event.time;
        this.activeCalls.clear();
        break;
      case 'run.started':
        Object.assign(this, {
          agent: event.agent,
          model: event.model,
          effort: event.effort,
          chosenBy: event.chosenBy ?? '',
          status: 'running',
          results: [],
          posts: 0,
          endedAt: null,
        });
        if (!this.parentId) this.startedAt = event.time;
        if (event.resumed) break;
        this.spent = { steps: 0, tokens: 0, dollars: 0 };
        this.conversation.closeCalls();
        break;
      case 'model.changed':
        Object.assign(this, { model: event.model, chosenBy: event.chosenBy });
        break;
      case 'run.ended':
        Object.assign(this, { status: event.outcome, endedAt: event.time, isQueued: false, isCompacting: false });
        this.activeCalls.clear();
        // A resume may yet give them their results.
        if (event.outcome !== 'interrupted') this.conversation.closeCalls();
        break;
      case 'request.queued':
      case 'request.admitted':
        this.isQueued = event.type === 'request.queued';
        break;
      case 'epoch.started':
        this.conversation.startEpoch(event);
        break;
      case 'context.sized':
        this.window = event.window;
        break;
      case 'context.asked':
        this.compactionAsked = event.focus;
        break;
      case 'context.compacting':
      case 'context.unchanged':
        Object.assign(this, { isCompacting: event.type === 'context.compacting', compactionAsked: undefined });
        break;
      case 'context.pruned':
      case 'context.compacted':
        this.cut(event);
        break;
      case 'reply':
        this.isCompacting = false;
        this.conversation.addReply(event);
        this.pay(event);
        break;
      case 'usage.added':
        this.pay(event);
        break;
      case 'tool.started':
        this.activeCalls.set(event.callId, `${event.name} ${firstLine(event.subject, 60)}`);
        break;
      case 'tool.finished':
        this.finishCall(event);
        break;
      case 'check.started':
        this.activeCalls.set(event.id, `check ${firstLine(event.command, 60)}`);
        break;
      case 'check.ended':
        this.activeCalls.delete(event.id);
        this.did({ kind: 'command', command: event.command, exitCode: event.exitCode, isCheck: true });
        break;
    }
  }

  /** Forgets a message and all after it. What the agent read since goes too, so it must read again to overwrite. */
  rewind(messageId: string): void {
    const position = this.deliveredAt.get(messageId);
    const waiting = this.inbox.findIndex(({ id }) => id === messageId);
    this.inbox = position === undefined ? this.inbox.slice(0, waiting) : [];
    if (position !== undefined) this.conversation.rewind(position);
    this.compactionAsked = undefined;
    this.seen.clear();
  }

  view(): SessionView {
    const { id, parentId = null, agent, model, title, startedAt, usage, cost, isAtWork } = this;
    const { background, why, receipt } = this.task;
    let status: SessionStatus = isAtWork ? 'running' : this.status;
    if (this.isQueued && this.spent.steps === 0) status = 'pending';
    const [step, endedAt] = isAtWork ? [this.step(), null] : ['', this.endedAt];
    const messageCount = this.conversation.history.length;
    return {
      id,
      parentId,
      agent,
      model,
      chosenBy: this.chosenBy,
      title,
      status,
      step,
      startedAt,
      endedAt,
      usage,
      cost,
      messageCount,
      context: { tokens: this.conversation.gauge.tokens, window: this.window },
      background,
      why,
      receipt,
    };
  }

  private step(): string {
    if (this.isQueued) return 'waiting for a slot';
    if (this.isCompacting) return 'compacting';
    return [...this.activeCalls.values()].at(-1) ?? (this.status === 'running' ? 'thinking' : 'handing over');
  }

  private pay(event: { usage: Usage; cost: number | null }): void {
    Object.assign(this, together(this, event));
    this.spent = spend(this.spent, event);
    for (const task of this.tasksServed()) {
      task.spent = spend(task.spent, event);
      task.hasUnknownPrice ||= event.cost === null;
    }
  }

  private did(deed: Deed): void {
    for (const task of this.tasksServed()) task.deeds.push(deed);
  }

  /** Its own task and those above it. The lead has none. */
  private tasksServed(): TaskRecord[] {
    return this.parent ? [this.task, ...this.parent.tasksServed()] : [];
  }

  /** An agent no longer knows a file whose text has left its window, so it must read it again to overwrite it. */
  private cut(cut: Cut): void {
    this.isCompacting = false;
    this.conversation.cut(cut);
    for (const file of this.seen.keys()) if ((this.seenAt.get(file) ?? 0) < cut.upTo) this.seen.delete(file);
  }

  private see(saw: Sighting | undefined): void {
    if (!saw) return;
    this.seen.set(saw.file, saw);
    this.seenAt.set(saw.file, this.conversation.history.length);
  }

  private finishCall(event: EventOf<'tool.finished'>): void {
    const { callId, text, status, detail, saw, attachment, kept } = event;
    const isUnique = status === 'refused' || detail?.kind === 'task' || detail?.kind === 'plan';
    this.activeCalls.delete(callId);
    this.results.push(event);
    this.see(saw);
    this.conversation.addResult(
      { type: 'result', callId, text, failed: status !== 'done', attachment },
      { kept, isUnique },
    );
    if (detail?.kind === 'command' || (detail?.kind === 'edit' && status === 'done')) this.did(detail);
    for (const task of this.tasksServed()) {
      if (detail?.kind === 'read') task.filesRead.add(detail.file);
      if (detail?.kind === 'search' && detail.page) task.pagesRead.add(detail.page);
    }
  }
}
