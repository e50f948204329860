import type { BusEvent, EventOf, Outcome } from '../../protocol/events';
import type { Row, RowBody, ToolRow, ViewPatch } from '../../protocol/view';
import { clip } from '../wording';

const EXCERPT_CHARACTERS = 2000;

const ENDINGS: Partial<Record<Outcome, string>> = {
  cancelled: 'Stopped.',
  interrupted: 'This run was interrupted. Send a message to carry on.',
  step_limit: 'The agent reached its step limit. Send a message to let it carry on.',
};

/** The rows of every session of a chat, derived from its bus. */
export class Transcript {
  readonly rows = new Map<string, Row>();
  /** The whole result of each tool row, which the panel loads on demand. */
  readonly outputs = new Map<string, string>();
  private readonly replies = new Map<string, number>();
  private readonly streaming = new Map<string, Set<string>>();
  private readonly openTools = new Set<string>();
  private readonly approvalRows = new Map<string, string>();

  constructor(
    private readonly chatId: string,
    private readonly onPatch: (patch: ViewPatch) => void,
  ) {}

  apply(event: BusEvent): void {
    switch (event.type) {
      case 'inbox.posted':
        if (event.from === 'tutti') break;
        this.put(event.id, event.sessionId, { kind: event.from === 'user' ? 'user' : 'brief', text: event.text });
        break;
      case 'reply.delta':
        if (event.kind !== 'call') this.stream(event.sessionId, event.index, event.kind, event.text);
        break;
      case 'reply':
        this.finishReply(event);
        break;
      case 'reply.retried':
        this.dropStreamed(event.sessionId);
        this.notice(event, 'warning', `${event.message} Trying again in ${Math.ceil(event.waitMs / 1000)} s.`);
        break;
      case 'tool.started': {
        const id = this.toolRowId(event);
        this.openTools.add(id);
        this.put(id, event.sessionId, { kind: 'tool', name: event.name, subject: event.subject, state: 'running' });
        break;
      }
      case 'tool.output':
        this.updateTool(this.toolRowId(event), (row) => ({
          excerpt: ((row.excerpt ?? '') + event.text).slice(-EXCERPT_CHARACTERS),
        }));
        break;
      case 'tool.finished':
        this.finishTool(event);
        break;
      case 'session.started':
        if (event.parent) this.updateTool(this.toolRowId(event.parent), () => ({ childId: event.sessionId }));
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
      case 'chat.rewound': {
        const ids = [...this.rows.keys()];
        this.remove(
          ids.slice(ids.indexOf(event.requestId)).filter((id) => this.rows.get(id)?.sessionId === this.chatId),
        );
        break;
      }
    }
  }

  /** Some servers reuse call ids from one reply to the next. */
  private toolRowId({ sessionId, callId }: { sessionId: string; callId: string }): string {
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

  private finishTool(event: EventOf<'tool.finished'>): void {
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
    if (event.failure) this.notice(event, 'error', event.failure.message, event.failure.remedy);
    else if (ending && event.sessionId === this.chatId) this.notice(event, 'info', ending);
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
    remedy?: EventOf<'notice'>['remedy'],
  ): void {
    this.put(`notice/${seq}`, sessionId, { kind: 'notice', level, text, remedy });
  }

  private updateTool(id: string, change: (row: ToolRow) => Partial<ToolRow>): void {
    const row = this.rows.get(id);
    if (row?.kind === 'tool') this.put(id, row.sessionId, { ...row, ...change(row) });
  }

  private put(id: string, sessionId: string, body: RowBody): void {
    const row = { ...body, id, sessionId };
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
