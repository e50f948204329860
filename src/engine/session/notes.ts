import type { ChatEvent, Outcome } from '../../protocol/events';

export const NOTES_CHANNEL = 'task.notes';

/** After any other ending the task can be continued, and keeps its notes until then. */
const FAILURES: readonly Outcome[] = ['error', 'loop', 'cancelled'];

export interface Note {
  text: string;
  author: string;
  /** When it came to its present task, by being written or merged up. */
  seq: number;
}

/** The working notes of each task, derived from the log. The lead's task is the chat. */
export class Notes {
  private readonly byTask = new Map<string, Note[]>();
  private readonly parents = new Map<string, string | undefined>();
  /** The `seq` at which each task began, each request was made, and each session was last sent notes. */
  private readonly startedAt = new Map<string, number>();
  private readonly toldAt = new Map<string, number>();

  apply(event: ChatEvent): void {
    switch (event.type) {
      case 'session.started':
        this.parents.set(event.sessionId, event.parentId);
        break;
      case 'task.started':
        if (!event.resumed) this.startedAt.set(event.sessionId, event.seq);
        break;
      case 'inbox.posted':
        if (event.intent === 'request') this.startedAt.set(event.id, event.seq);
        if (event.channel === NOTES_CHANNEL) for (const id of event.to) this.toldAt.set(id, event.seq);
        break;
      case 'note.written':
        this.add(event.sessionId, [{ text: event.text, author: event.sessionId, seq: event.seq }]);
        break;
      case 'task.ended': {
        const { sessionId, outcome, seq } = event;
        const merged = outcome === 'completed' ? this.of(sessionId).map((note) => ({ ...note, seq })) : [];
        if (merged.length) this.add(this.parents.get(sessionId) ?? '', merged);
        if (outcome === 'completed' || FAILURES.includes(outcome)) this.byTask.delete(sessionId);
        break;
      }
      case 'chat.rewound': {
        const from = this.startedAt.get(event.requestId) ?? Infinity;
        for (const [id, notes] of this.byTask)
          this.byTask.set(
            id,
            notes.filter(({ seq }) => seq < from),
          );
        break;
      }
    }
  }

  of(sessionId: string): Note[] {
    return this.byTask.get(sessionId) ?? [];
  }

  /** Its own and its ancestors', but not those that came up from a task that ran beside it. */
  visibleTo(sessionId: string): Note[] {
    const parentId = this.byTask.size ? this.parents.get(sessionId) : undefined;
    if (!parentId) return this.of(sessionId);
    const startedAt = this.startedAt.get(sessionId) ?? 0;
    const inherited = this.visibleTo(parentId).filter(
      ({ seq, author }) => seq < startedAt || this.isAncestor(author, sessionId),
    );
    return [...inherited, ...this.of(sessionId)];
  }

  /** Those by others that it has not been sent. */
  newTo(sessionId: string): Note[] {
    const toldAt = this.toldAt.get(sessionId) ?? -1;
    return this.visibleTo(sessionId).filter(({ seq, author }) => seq > toldAt && author !== sessionId);
  }

  private isAncestor(id: string, of: string): boolean {
    const parentId = this.parents.get(of);
    return parentId !== undefined && (parentId === id || this.isAncestor(id, parentId));
  }

  private add(sessionId: string, notes: Note[]): void {
    this.byTask.set(sessionId, [...this.of(sessionId), ...notes]);
  }
}
