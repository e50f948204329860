import type { EditingMode } from '../../protocol/changes';
import type { Draft } from '../../protocol/chips';
import type { Approval, ChatEvent, Takeover } from '../../protocol/events';
import type { Effort } from '../../protocol/models';
import { type Rule, ruleText } from '../../protocol/permissions';
import type { Measure, TeamMessage, Todo } from '../../protocol/team';
import { Journal } from '../changes/journal';
import { Previews } from '../changes/previews';
import { Plans } from '../plans/plans';
import { Problem } from '../problem';
import { Unfinished } from '../resume/unfinished';
import { firstLine } from '../wording';
import { Notes } from './notes';
import { Session } from './session';
import { type Spent, spend } from './task-record';

/** All that is known of a chat, brought up to date one event at a time. Only the log changes it. */
export class ChatState {
  configured: { mode?: EditingMode; model?: string; effort?: Effort; lead?: string; sandbox?: boolean } = {};
  readonly sessions = new Map<string, Session>();
  readonly approvals = new Map<string, Approval>();
  /** The user's messages that wait for the work to end, oldest first. */
  readonly queued = new Map<string, Draft>();
  readonly journal = new Journal();
  readonly previews = new Previews();
  readonly plans = new Plans();
  readonly unfinished = new Unfinished(this.journal);
  readonly notes = new Notes();
  /** For each child or plan whose work was set aside, the preview that holds it. */
  readonly shelf = new Map<string, string>();
  /** The ids of the user's requests, oldest first, rewound ones included. */
  readonly requests: string[] = [];
  /** Those that were not rewound. */
  readonly shownRequests: string[] = [];
  /** The request that is being worked on, and how many tasks it has started. */
  requestId = '';
  tasksStarted = 0;
  todos: Todo[] = [];
  readonly messageIds = new Set<string>();
  readonly findings: TeamMessage[] = [];
  /** The hosts that the user let agents fetch from. */
  readonly allowedHosts = new Set<string>();
  /** What the user allowed for this chat with "always", by each rule's text. */
  readonly grants = new Map<string, Rule>();
  hasAskedForCommand = false;
  /** The commands that needed a person, by folder and text. */
  readonly takeovers = new Map<string, Takeover>();
  spent: Spent = { steps: 0, tokens: 0, dollars: 0 };
  workedMs = 0;
  /** What had been spent when the user last let the chat go past a budget. */
  readonly renewedAt: Partial<Record<Measure, number>> = {};

  /** The chat's id is also its lead's session id. */
  constructor(readonly id: string) {}

  /** The first line of its first request, until the user renames it. */
  get title(): string {
    return this.sessions.get(this.id)?.title ?? '';
  }

  apply(event: ChatEvent): void {
    this.unfinished.apply(event);
    this.journal.apply(event);
    this.previews.apply(event);
    this.plans.apply(event);
    this.notes.apply(event);
    switch (event.type) {
      case 'chat.configured': {
        const was = this.configured;
        const {
          mode = was.mode,
          model = was.model,
          effort = was.effort,
          lead = was.lead,
          sandbox = was.sandbox,
        } = event;
        this.configured = { mode, model, effort, lead, sandbox };
        break;
      }
      case 'chat.renamed':
        this.session(this.id).title = event.title;
        break;
      case 'chat.imported':
        for (const session of this.sessions.values()) session.isImported = true;
        this.grants.clear();
        this.allowedHosts.clear();
        break;
      case 'chat.movedOn':
        for (const session of this.sessions.values()) session.conversation.closeCalls();
        break;
      case 'chat.rewound':
        this.session(this.id).rewind(event.requestId);
        this.shownRequests.splice(this.shownRequests.indexOf(event.requestId));
        this.todos = [];
        break;
      case 'session.started':
        this.sessions.set(event.sessionId, new Session(event, this.sessions.get(event.parentId ?? '')));
        break;
      case 'task.started':
        if (!event.resumed) this.tasksStarted++;
        break;
      case 'inbox.posted':
        this.deliver(event);
        break;
      case 'inbox.delivered':
        if (event.sessionId === this.id) this.takeUpLatestRequest();
        break;
      case 'queue.added':
        this.queued.set(event.id, { text: event.text, chips: event.chips });
        break;
      case 'queue.removed':
        this.queued.delete(event.id);
        break;
      case 'todos.set':
        this.todos = event.todos;
        break;
      case 'reply':
      case 'usage.added':
        this.spent = spend(this.spent, event);
        break;
      case 'budget.renewed':
        this.renewedAt[event.measure] = event.spent;
        break;
      case 'work.shelved':
        this.shelf.set(event.owner, event.previewId);
        break;
      case 'work.resumed':
        this.shelf.delete(event.owner);
        this.previews.all.delete(event.previewId);
        break;
      case 'rule.granted':
        if (event.holds) this.grants.set(ruleText(event.rule), event.rule);
        else this.grants.delete(ruleText(event.rule));
        break;
      case 'tool.finished': {
        const takeover = event.detail?.kind === 'command' && event.detail.takeover;
        if (takeover) this.takeovers.set(`${takeover.cwd}\n${takeover.command}`, takeover);
        break;
      }
      case 'approval.asked':
        this.hasAskedForCommand ||= event.approval.kind === 'command';
        this.approvals.set(event.approval.id, event.approval);
        break;
      case 'approval.answered': {
        const approval = this.approvals.get(event.id);
        if (approval?.kind === 'web' && event.allowed) this.allowedHosts.add(new URL(approval.subject).host);
        if (approval && event.reason) {
          const about = `${approval.kind === 'question' ? 'Answering' : 'Refusing'} "${firstLine(approval.subject, 200)}"`;
          this.session(approval.sessionId).conversation.addInstruction(`${about}: ${event.reason}`);
        }
        this.approvals.delete(event.id);
        break;
      }
      case 'preview.decided': {
        const author = this.sessions.get(this.previews.all.get(event.id)?.sessionId ?? '');
        if (event.verdict === 'rejected' && event.reason)
          author?.conversation.addInstruction(`Rejecting a change: ${event.reason}`);
        break;
      }
      case 'run.ended':
        this.workedMs = event.workedMs ?? this.workedMs;
        this.dropApprovalsOf(event.sessionId);
        break;
      case 'task.ended':
        this.dropApprovalsOf(event.sessionId);
        break;
    }
    if ('sessionId' in event) this.session(event.sessionId).apply(event);
  }

  /** Whether a host died with work under way, or just before the lead would have read a message. */
  get wasInterrupted(): boolean {
    const { id, unfinished, sessions } = this;
    if (unfinished.interrupted.has(id) || unfinished.backgroundTasksOf(id).length) return true;
    const lead = sessions.get(id);
    const isOwed = ({ from, wakes }: TeamMessage): boolean => wakes && sessions.get(from)?.status !== 'cancelled';
    return lead?.status === 'completed' && lead.inbox.some(isOwed);
  }

  session(id: string): Session {
    const session = this.sessions.get(id);
    if (!session) throw new Problem(`This chat has no session ${id}.`);
    return session;
  }

  /** The sessions that are running, or whose task has not ended. */
  running(): Session[] {
    return [...this.sessions.values()].filter((session) => session.isAtWork);
  }

  childrenOf(id: string): Session[] {
    return [...this.sessions.values()].filter(({ parentId }) => parentId === id);
  }

  openTasksOf(id: string): Session[] {
    return this.childrenOf(id).filter(({ task }) => task.isOpen);
  }

  /** A child that has ended reads nothing more. The lead always may. */
  followersOf(channel: string): string[] {
    const readers = [...this.sessions.values()].filter((session) => session.isAtWork || !session.parentId);
    return readers.filter(({ follows }) => follows.has(channel)).map(({ id }) => id);
  }

  /** A session's id and those of all its descendants. */
  family(id: string): Set<string> {
    const ids = new Set([id]);
    for (const session of this.sessions.values()) if (ids.has(session.parentId ?? '')) ids.add(session.id);
    return ids;
  }

  private deliver(message: TeamMessage): void {
    this.messageIds.add(message.id);
    if (message.intent === 'finding') this.findings.push(message);
    this.sessions.get(message.from)?.sent(message);
    for (const id of message.to) this.session(id).receive(message);
    if (message.intent !== 'request') return;
    this.requests.push(message.id);
    this.shownRequests.push(message.id);
    // One that does not wake the lead is for a specialist, who starts on it at once.
    if (!message.wakes) this.takeUpLatestRequest();
  }

  private takeUpLatestRequest(): void {
    const latest = this.requests.at(-1) ?? '';
    if (latest !== this.requestId) this.tasksStarted = 0;
    this.requestId = latest;
  }

  private dropApprovalsOf(sessionId: string): void {
    for (const approval of this.approvals.values())
      if (approval.sessionId === sessionId) this.approvals.delete(approval.id);
  }
}
