import type { Change } from '../../protocol/changes';
import type { ChatEvent, EventOf } from '../../protocol/events';
import { partsOf } from './parts';

type PartState = 'pending' | 'kept' | 'undone';

interface Undone {
  batch: string;
  /** What the undo wrote. */
  changes: Change[];
  /** The parts that it took back, and the state that each had. */
  parts: Map<string, PartState>;
}

/** Who changed what in the workspace, and what has become of it, derived from the log. */
export class Journal {
  /** The agents' work, oldest first. */
  readonly changes: Change[] = [];
  /** The undos that can be redone, oldest first. */
  readonly undos: Undone[] = [];
  /** Batches that are being written, or whose host died meanwhile. */
  readonly unfinished = new Map<string, EventOf<'changes.planned'>>();
  readonly madeAt = new Map<string, number>();
  /** For each part that was undone, how many changes were on record at the time. */
  readonly undoneAfter = new Map<string, number>();
  private readonly states = new Map<string, PartState>();

  readonly isPending = (part: string): boolean => this.states.get(part) === 'pending';
  /** Whether it is still in the workspace, kept or pending. */
  readonly stands = (part: string): boolean => this.states.get(part) !== 'undone';

  apply(event: ChatEvent): void {
    switch (event.type) {
      case 'changes.planned':
        this.unfinished.set(event.batch, event);
        break;
      case 'changes.abandoned':
        this.unfinished.delete(event.batch);
        break;
      case 'changes.written': {
        const planned = this.unfinished.get(event.batch);
        this.unfinished.delete(event.batch);
        if (planned) this.record(planned);
        break;
      }
      case 'changes.kept':
        for (const part of event.parts.filter(this.isPending)) this.states.set(part, 'kept');
        break;
    }
  }

  private record({ batch, cause, changes, time }: EventOf<'changes.planned'>): void {
    switch (cause.type) {
      case 'work':
        for (const change of changes) {
          this.changes.push(change);
          this.madeAt.set(change.id, time);
          for (const part of partsOf(change)) this.states.set(part, cause.pending ? 'pending' : 'kept');
        }
        break;
      case 'undo':
        this.undos.push({
          batch,
          changes,
          parts: new Map(cause.parts.map((id) => [id, this.states.get(id) ?? 'kept'])),
        });
        for (const part of cause.parts) {
          this.states.set(part, 'undone');
          this.undoneAfter.set(part, this.changes.length);
        }
        break;
      case 'redo': {
        const index = this.undos.findIndex((undo) => undo.batch === cause.batch);
        for (const undo of this.undos.splice(index, 1))
          for (const [part, state] of undo.parts) this.states.set(part, state);
        break;
      }
    }
  }
}
