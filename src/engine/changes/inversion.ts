import type { Change } from '../../protocol/changes';
import type { Blobs, FileContent } from '../ports';
import { load } from './edit';
import type { Journal } from './journal';
import { type Merge, mergeFile } from './merge';
import { partsOf } from './parts';
import { editOf } from './replay';
import { changesWith } from './scope';

/** A change to make: the difference between two versions of a file. */
interface Step {
  before: FileContent | null;
  after: FileContent | null;
}

/**
 * Takes parts of one file's changes back out of its content, in memory. Deleted lines leave no trace to say where
 * they belong among other changes at that spot, so where a plain merge cannot tell, the journal is asked.
 */
export class Inversion {
  constructor(
    private readonly journal: Journal,
    private readonly blobs: Blobs,
  ) {}

  /** `changes` are one file's, oldest first. */
  takeBack(changes: readonly Change[], parts: ReadonlySet<string>, present: FileContent | null): Merge {
    let merge: Merge = { merged: present };
    for (const change of changes.toReversed()) {
      if ('conflict' in merge) break;
      merge = this.takeBackOne(change, parts, merge.merged);
    }
    return merge;
  }

  private takeBackOne(change: Change, parts: ReadonlySet<string>, content: FileContent | null): Merge {
    const onto = (step: Step): Merge => mergeFile(step.before, content, step.after);
    const inverse = editOf(change, parts, 'back', this.blobs);
    const position = this.journal.changes.indexOf(change);
    if (position < 0) return onto(inverse);

    const merge = onto(this.withoutUndone(inverse, change.file, position) ?? inverse);
    if ('merged' in merge) return merge;
    const carried = this.throughLaterChanges(inverse, change.file, position);
    const retried = carried && onto(this.withoutUndone(carried.step, change.file, carried.position) ?? carried.step);
    return retried && 'merged' in retried ? retried : merge;
  }

  /** The step as it would be without the earlier changes that have been undone since the one at `position`. */
  private withoutUndone(step: Step, file: string, position: number): Step | undefined {
    const { changes, stands, undoneAfter } = this.journal;
    const earlier = changes.slice(0, position + 1).filter((change) => change.file === file);
    const undone = new Set(
      earlier.flatMap(partsOf).filter((part) => !stands(part) && (undoneAfter.get(part) ?? 0) > position),
    );
    let { before, after } = step;
    for (const change of changesWith(earlier, undone).toReversed()) {
      const inverse = editOf(change, undone, 'back', this.blobs);
      const from = mergeFile(inverse.before, before, inverse.after);
      const to = mergeFile(inverse.before, after, inverse.after);
      if ('conflict' in from || 'conflict' in to) return undefined;
      [before, after] = [from.merged, to.merged];
    }
    return { before, after };
  }

  /** Carries the step over the file's later versions one by one, as far as it goes without a conflict. */
  private throughLaterChanges(start: Step, file: string, from: number): { step: Step; position: number } | undefined {
    let carried: { step: Step; position: number } | undefined;
    for (const [position, change] of this.journal.changes.entries()) {
      if (position <= from || change.file !== file) continue;
      let step = carried?.step ?? start;
      for (const version of [change.before, change.after]) {
        const before = load(version, this.blobs);
        const merge = mergeFile(step.before, before, step.after);
        if ('conflict' in merge) return carried;
        step = { before, after: merge.merged };
      }
      carried = { step, position };
    }
    return carried;
  }
}
