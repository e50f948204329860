import { batch, type Signal, signal } from '@preact/signals';
import type { Draft } from '../../src/protocol/chips';
import type { TraceView } from '../../src/protocol/trace';
import type { ChangedFile, ChatStatus, ChatView, Row, SessionView, ViewPatch } from '../../src/protocol/view';

interface Editing {
  /** Puts a request into the composer, to be sent in its own place. */
  start(requestId: string, draft: Draft): void;
  requestId(): string | undefined;
}

/** The chat on screen. Each row is a signal of its own, so a token redraws one row and no list. */
export class Chat {
  readonly id: string;
  readonly status: Signal<ChatStatus>;
  readonly sessions = signal<ReadonlyMap<string, SessionView>>(new Map());
  /** The session whose transcript is shown. */
  readonly shownSession: Signal<string>;
  /** What the user has folded or unfolded. It is kept here because a row that scrolls away is unmounted. */
  readonly folds = signal<Record<string, boolean>>({});
  /** The whole results that have been loaded, by row. */
  readonly outputs = signal<Record<string, string>>({});
  /** A new object each time that the host says that it has earlier rows to send. */
  readonly earlier = signal<object | undefined>(undefined);
  /** In the editor tabs: the plan that the user asked for, and the timeline. */
  readonly shownPlan = signal<string | undefined>(undefined);
  readonly trace = signal<TraceView>({ lanes: [], steps: [], length: 0, runningSince: null });
  private readonly rows = new Map<string, Signal<Row>>();
  private readonly transcripts = new Map<string, Signal<Signal<Row>[]>>();

  constructor(
    view: ChatView,
    readonly editing: Editing,
  ) {
    this.id = view.id;
    this.status = signal(view.status);
    this.shownSession = signal(view.id);
    this.reset(view);
  }

  reset({ status, sessions, rows, hasEarlier }: ChatView): void {
    batch(() => {
      this.status.value = status;
      this.sessions.value = new Map(sessions.map((session) => [session.id, session]));
      this.rows.clear();
      for (const transcript of this.transcripts.values()) transcript.value = [];
      this.prepend(rows, hasEarlier);
    });
  }

  apply(patch: ViewPatch): void {
    switch (patch.type) {
      case 'row':
        this.put(patch.row);
        break;
      case 'earlier':
        this.prepend(patch.rows, patch.hasEarlier);
        break;
      case 'append': {
        const row = this.rows.get(patch.rowId);
        if (row && 'text' in row.value) row.value = { ...row.value, text: row.value.text + patch.text };
        break;
      }
      case 'remove':
        this.remove(patch.rowIds);
        break;
      case 'session':
        this.sessions.value = new Map(this.sessions.value).set(patch.session.id, patch.session);
        break;
      case 'status':
        this.status.value = { ...this.status.value, ...patch.status };
        break;
    }
  }

  updateTrace(update: TraceView): void {
    const steps = [...this.trace.value.steps];
    for (const step of update.steps) steps[step.number - 1] = step;
    this.trace.value = { ...update, steps };
  }

  transcriptOf(sessionId: string): Signal<Signal<Row>[]> {
    const transcript = this.transcripts.get(sessionId) ?? signal([]);
    this.transcripts.set(sessionId, transcript);
    return transcript;
  }

  /** The latest call that ran a plan, which is where its graph is shown. */
  rowOfPlan(planId: string, sessionId: string): Row | undefined {
    const rows = this.transcriptOf(sessionId).value.map((row) => row.peek());
    return rows.findLast((row) => row.kind === 'tool' && row.planId === planId);
  }

  childrenOf(sessionId: string): SessionView[] {
    return [...this.sessions.value.values()].filter(({ parentId }) => parentId === sessionId);
  }

  /** An agent's role, numbered where the chat has several in that role. */
  nameOf(sessionId: string): string {
    const agent = this.sessions.value.get(sessionId)?.agent ?? this.status.value.lead;
    const namesakes = [...this.sessions.value.values()].filter((session) => session.agent === agent);
    return namesakes.length > 1 ? `${agent} ${namesakes.findIndex(({ id }) => id === sessionId) + 1}` : agent;
  }

  /** The files that an agent or its descendants have left changed. */
  changesOf(sessionId: string): ChangedFile[] {
    const family = new Set([sessionId]);
    for (const { id, parentId } of this.sessions.value.values()) if (parentId && family.has(parentId)) family.add(id);
    return this.status.value.changes.filter(({ authors }) => authors.some((author) => family.has(author.sessionId)));
  }

  waitsForUser(sessionId: string): boolean {
    const { approvals, previews } = this.status.value;
    return [...approvals, ...previews.filter(({ open }) => open)].some((item) => item.sessionId === sessionId);
  }

  private track(row: Row): Signal<Row> {
    const tracked = signal(row);
    this.rows.set(row.id, tracked);
    return tracked;
  }

  private prepend(rows: Row[], hasEarlier: boolean): void {
    for (const sessionId of new Set(rows.map((row) => row.sessionId))) {
      const transcript = this.transcriptOf(sessionId);
      const own = rows.filter((row) => row.sessionId === sessionId);
      transcript.value = [...own.map((row) => this.track(row)), ...transcript.value];
    }
    this.earlier.value = hasEarlier ? {} : undefined;
  }

  private put(row: Row): void {
    const known = this.rows.get(row.id);
    // A call that was cut off has another result once it is resumed.
    if (row.id in this.outputs.value) {
      const { [row.id]: _, ...others } = this.outputs.value;
      this.outputs.value = others;
    }
    if (known) known.value = row;
    else {
      const transcript = this.transcriptOf(row.sessionId);
      transcript.value = [...transcript.value, this.track(row)];
    }
  }

  private remove(rowIds: string[]): void {
    const sessionIds = new Set(rowIds.flatMap((id) => this.rows.get(id)?.value.sessionId ?? []));
    for (const id of rowIds) this.rows.delete(id);
    for (const sessionId of sessionIds) {
      const transcript = this.transcriptOf(sessionId);
      transcript.value = transcript.value.filter((row) => this.rows.has(row.value.id));
    }
  }
}
