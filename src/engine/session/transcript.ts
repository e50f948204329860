import type { BusEvent, EventOf, Outcome, Remedy } from '../../protocol/events';
import type { Row, RowBody, ToolRow, ViewPatch, Wait } from '../../protocol/view';
import { clip } from '../wording';
import { Closings } from './closing';
import { ENDINGS } from './endings';
import { DIRECT } from './messages';

const EXCERPT_CHARACTERS = 2000;

const IMPORTED = 'The chat above was imported, without its file changes, approvals and settings.';

const INTERRUPTED = 'This run was interrupted. Resume it, or send a new message.';
/** There is one such row at most, and only while there is something to resume. */
const RESUME_ROW = 'resume';

const USUAL_REMEDIES: Partial<Record<Outcome, Remedy>> = { error: 'retry', step_limit: 'carryOn' };

/** The rows of every session of a chat, derived from its bus. */
export class Transcript {
  readonly rows = new Map<string, Row>();
  /** The whole result of each tool row, which the panel loads on demand. */
  readonly outputs = new Map<string, string>();
  private readonly replies = new Map<string, number>();
  private readonly streaming = new Map<string, Set<string>>();
  private readonly openTools = new Set<string>();
  private readonly parents = new Map<string, string>();
  /** For a child that the user addressed, the request. */
  private readonly addressedBy = new Map<string, string>();
  /** The user's messages that were sent during the work, and wait for their reader's next step. */
  private readonly unread = new Set<string>();
  private readonly remedied: string[] = [];
  private readonly closings = new Closings();
  private readonly approvalRows = new Map<string, string>();

  constructor(
    private readonly chatId: string,
    private readonly onPatch: (patch: ViewPatch) => void,
  ) {}

  apply(event: BusEvent): void {
    this.offerResume(event);
    this.show(event);
    const closing = 'seq' in event && this.closings.apply(event);
    if (!closing || !(closing.usage.output || closing.checks.length)) return;
    // If a late result woke the lead, the summary moves below what it said then.
    const id = `closing/${closing.requestIds[0]}`;
    if (this.rows.has(id)) this.remove([id]);
    this.put(id, this.chatId, { kind: 'closing', ...closing });
  }

  private show(event: BusEvent): void {
    switch (event.type) {
      case 'inbox.posted':
        if (event.intent === 'request') this.withdrawRemedies();
        this.showMessage(event);
        break;
      case 'inbox.delivered':
        for (const row of [...this.unread].map((id) => this.rows.get(id))) {
          if (row?.kind !== 'user' || row.sessionId !== event.sessionId) continue;
          this.unread.delete(row.id);
          this.put(row.id, row.sessionId, { ...row, isUnread: false });
        }
        break;
      case 'reply.delta':
        this.endWait(event.sessionId);
        if (event.kind !== 'call') this.stream(event.sessionId, event.index, event.kind, event.text);
        break;
      case 'reply':
        this.finishReply(event);
        break;
      case 'reply.retried':
        this.dropStreamed(event.sessionId);
        this.showWait(event.sessionId, 'warning', event.message, {
          until: event.time + event.waitMs,
          next: 'Trying again',
        });
        break;
      case 'reply.awaited':
        this.showWait(event.sessionId, 'info', `Waiting for ${event.model} to answer.`, {
          until: event.until,
          next: 'Giving up',
        });
        break;
      case 'model.changed':
        this.dropStreamed(event.sessionId);
        this.notice(event, 'warning', event.message);
        break;
      case 'tool.started':
        this.openTool(this.toolRowId(event), event.sessionId, event.name, event.subject);
        break;
      case 'check.started':
        this.openTool(this.toolRowId({ ...event, callId: event.id }), event.sessionId, 'check', event.command);
        break;
      case 'check.ended': {
        const { id: callId, command, exitCode } = event;
        this.finishTool({
          ...event,
          callId,
          status: exitCode === 0 ? 'done' : 'failed',
          detail: { kind: 'command', command, exitCode },
        });
        break;
      }
      case 'plan.set':
        this.updateTool(this.toolRowId(event), () => ({ planId: event.planId }));
        break;
      case 'tool.output':
        this.updateTool(this.toolRowId(event), (row) => ({
          excerpt: ((row.excerpt ?? '') + event.text).slice(-EXCERPT_CHARACTERS),
        }));
        break;
      case 'tool.finished':
        this.finishTool(event);
        break;
      case 'session.started':
        if (event.parentId) this.parents.set(event.sessionId, event.parentId);
        break;
      case 'task.started':
        this.linkTask(event);
        break;
      case 'task.ended':
        this.updateTool(`${event.sessionId}/addressed/${this.addressedBy.get(event.sessionId)}`, () => ({
          state: event.outcome === 'completed' ? 'done' : 'failed',
          detail: { kind: 'task', receipt: event.receipt },
        }));
        this.addressedBy.delete(event.sessionId);
        break;
      case 'approval.asked':
        this.approvalRows.set(event.approval.id, this.toolRowId(event.approval));
        this.updateTool(this.toolRowId(event.approval), () => ({ state: 'waiting' }));
        break;
      case 'approval.answered':
        this.updateTool(this.approvalRows.get(event.id) ?? '', () => ({ state: 'running' }));
        break;
      case 'preview.opened':
        this.closeTools(event.sessionId, 'waiting');
        break;
      case 'run.ended':
        this.endRun(event);
        break;
      case 'notice':
        this.notice(event, event.level, event.message, event.remedy);
        break;
      case 'chat.imported':
        this.notice({ ...event, sessionId: this.chatId }, 'info', IMPORTED);
        break;
      case 'context.unchanged':
        this.notice(event, 'info', event.message);
        break;
      case 'context.pruned':
        this.notice(event, 'info', 'Old tool output was cleared from the context to make room.');
        break;
      case 'context.compacted': {
        const { seq, sessionId, summary, tokensBefore } = event;
        this.put(`compaction/${seq}`, sessionId, { kind: 'compaction', summary, tokensBefore });
        break;
      }
      case 'chat.rewound': {
        const ids = [...this.rows.keys()];
        this.remove(
          ids.slice(ids.indexOf(event.requestId)).filter((id) => this.rows.get(id)?.sessionId === this.chatId),
        );
        break;
      }
    }
  }

  private offerResume(event: BusEvent): void {
    const { type } = event;
    const isOver = type === 'chat.movedOn' || type === 'chat.imported' || ('resumed' in event && event.resumed);
    if (isOver && this.rows.has(RESUME_ROW)) this.remove([RESUME_ROW]);
    if ((type === 'run.ended' || type === 'task.ended') && event.outcome === 'interrupted')
      this.put(RESUME_ROW, this.chatId, { kind: 'notice', level: 'info', text: INTERRUPTED, remedy: 'resume' });
  }

  private showMessage(message: EventOf<'inbox.posted'>): void {
    const { id, from, to, channel, intent, text: whole, replyTo } = message;
    if (from === 'tutti' && channel === DIRECT) return;
    // What the product added for the model is on the cards already.
    const text = from === 'user' ? whole : whole.replace(/\n*<tutti>(?![\s\S]*<tutti>)[\s\S]*<\/tutti>$/, '');
    const [reader = ''] = to;
    const attached = message.attached?.map(({ chip, mentioned, problem }) => ({ chip, mentioned, problem }));
    const isUnread = from === 'user' && message.wakes && this.closings.isAtWork;
    if (isUnread) this.unread.add(id);
    if (from === 'user') this.put(id, reader, { kind: 'user', text, attached, isUnread });
    else if (intent === 'brief') this.put(id, reader, { kind: 'brief', text });
    else {
      const isSendersOwn = intent === 'finding' || intent === 'question';
      for (const sessionId of isSendersOwn ? [from, ...to] : to) {
        this.put(`${id}@${sessionId}`, sessionId, { kind: 'message', from, to, channel, intent, text, replyTo });
      }
    }
  }

  /** A child shows on the card of the call that started it, or under the request that addressed it. */
  private linkTask({ sessionId: childId, callId }: EventOf<'task.started'>): void {
    const sessionId = this.parents.get(childId) ?? '';
    if (this.rows.get(callId)?.kind === 'user') {
      this.addressedBy.set(childId, callId);
      this.put(`${childId}/addressed/${callId}`, sessionId, {
        kind: 'tool',
        name: 'task',
        subject: '',
        state: 'running',
        childId,
      });
    } else this.updateTool(this.toolRowId({ sessionId, callId }), ({ planId }) => (planId ? {} : { childId }));
  }

  private openTool(id: string, sessionId: string, name: string, subject: string): void {
    this.openTools.add(id);
    // A call that is resumed keeps its child or its plan.
    const earlier = this.rows.get(id);
    this.put(id, sessionId, {
      ...(earlier?.kind === 'tool' && earlier),
      kind: 'tool',
      name,
      subject,
      state: 'running',
    });
  }

  /** Some servers reuse call ids from one reply to the next. */
  private toolRowId({ sessionId, callId }: { sessionId: string; callId?: string }): string {
    return `${sessionId}/${this.replies.get(sessionId) ?? 0}/${callId}`;
  }

  private blockRowId(sessionId: string, index: number): string {
    return `${sessionId}/${this.replies.get(sessionId) ?? 0}#${index}`;
  }

  private stream(sessionId: string, index: number, kind: 'text' | 'thinking', text: string): void {
    const id = this.blockRowId(sessionId, index);
    const row = this.rows.get(id);
    if (row && 'text' in row) {
      this.rows.set(id, { ...row, text: row.text + text });
      this.onPatch({ type: 'append', rowId: id, text });
    } else {
      this.streaming.set(sessionId, (this.streaming.get(sessionId) ?? new Set()).add(id));
      this.put(id, sessionId, { kind, text });
    }
  }

  /** It goes as streamed words do: with the reply, the next attempt or the end of the run. */
  private showWait(sessionId: string, level: 'info' | 'warning', text: string, wait: Wait): void {
    const id = `${sessionId}/wait`;
    this.streaming.set(sessionId, (this.streaming.get(sessionId) ?? new Set()).add(id));
    this.put(id, sessionId, { kind: 'notice', level, text, wait });
  }

  private endWait(sessionId: string): void {
    const id = `${sessionId}/wait`;
    if (this.streaming.get(sessionId)?.has(id)) this.dropStreamed(sessionId);
  }

  private finishReply({ sessionId, blocks }: EventOf<'reply'>): void {
    for (const [index, block] of blocks.entries()) {
      if (block.type === 'call' || !block.text) continue;
      const id = this.blockRowId(sessionId, index);
      this.streaming.get(sessionId)?.delete(id);
      this.put(id, sessionId, { kind: block.type, text: block.text });
    }
    this.dropStreamed(sessionId);
    this.replies.set(sessionId, (this.replies.get(sessionId) ?? 0) + 1);
  }

  private finishTool(event: Omit<EventOf<'tool.finished'>, 'type'>): void {
    const id = this.toolRowId(event);
    const { status, detail, text } = event;
    this.openTools.delete(id);
    this.outputs.set(id, text);
    let excerpt: string | undefined;
    if (detail?.kind === 'command') excerpt = text.slice(-EXCERPT_CHARACTERS);
    else if (status !== 'done') excerpt = clip(text, EXCERPT_CHARACTERS);
    this.updateTool(id, () => ({ state: status, detail, excerpt }));
  }

  private endRun(event: EventOf<'run.ended'>): void {
    this.dropStreamed(event.sessionId);
    this.closeTools(event.sessionId, 'stopped');
    const ending = ENDINGS[event.outcome];
    const isLead = event.sessionId === this.chatId;
    const remedy = event.failure?.remedy ?? (isLead ? USUAL_REMEDIES[event.outcome] : undefined);
    if (event.failure) this.notice(event, 'error', event.failure.message, remedy);
    else if (ending && isLead) this.notice(event, 'info', ending, remedy);
  }

  private closeTools(sessionId: string, state: 'waiting' | 'stopped'): void {
    for (const id of this.openTools) {
      if (this.rows.get(id)?.sessionId !== sessionId) continue;
      this.updateTool(id, () => ({ state }));
      if (state === 'stopped') this.openTools.delete(id);
    }
  }

  private notice(
    { seq, sessionId }: { seq: number; sessionId: string },
    level: 'info' | 'warning' | 'error',
    text: string,
    remedy?: Remedy,
  ): void {
    this.put(`notice/${seq}`, sessionId, { kind: 'notice', level, text, remedy });
    if (remedy) this.remedied.push(`notice/${seq}`);
  }

  /** Once the user has gone on, a button on an old failure would only mislead. */
  private withdrawRemedies(): void {
    for (const id of this.remedied.splice(0)) {
      const row = this.rows.get(id);
      if (row?.kind === 'notice') this.put(id, row.sessionId, { ...row, remedy: undefined });
    }
  }

  private updateTool(id: string, change: (row: ToolRow) => Partial<ToolRow>): void {
    const row = this.rows.get(id);
    if (row?.kind === 'tool') this.put(id, row.sessionId, { ...row, ...change(row) });
  }

  private put(id: string, sessionId: string, body: RowBody): void {
    const row = { id, sessionId, ...body };
    this.rows.set(id, row);
    this.onPatch({ type: 'row', row });
  }

  private dropStreamed(sessionId: string): void {
    this.remove([...(this.streaming.get(sessionId) ?? [])]);
    this.streaming.delete(sessionId);
  }

  private remove(rowIds: string[]): void {
    for (const id of rowIds) this.rows.delete(id);
    if (rowIds.length) this.onPatch({ type: 'remove', rowIds });
  }
}
