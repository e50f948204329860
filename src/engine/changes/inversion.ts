import type { Change } from '../../protocol/changes';
import type { FileContent } from '../ports/files';
import type { Blobs } from '../ports/storage';
import { load } from './edit';
import type { Journal } from './journal';
import { type Merge, mergeFile } from './merge';
import { byFile, partsOf } from './parts';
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
  private readonly histories: Map<string, Change[]>;
  private readonly positions: Map<Change, number>;

  constructor(
    private readonly journal: Journal,
    private readonly blobs: Blobs,
  ) {
    this.histories = byFile(journal.changes);
    this.positions = new Map(journal.changes.map((change, position) => [change, position]));
  }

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
    // What an undo wrote has no place in the history.
    if (!this.positions.has(change)) return onto(inverse);

    const merge = onto(this.withoutUndone(inverse, change));
    if ('merged' in merge) return merge;
    const { step, reached } = this.throughLaterChanges(inverse, change);
    const retried = reached === change ? merge : onto(this.withoutUndone(step, reached));
    return 'merged' in retried ? retried : merge;
  }

  /** The changes to a file up to and including this one, and those after it. */
  private around(change: Change): { earlier: Change[]; later: Change[] } {
    const history = this.histories.get(change.file) ?? [];
    const end = history.indexOf(change) + 1;
    return { earlier: history.slice(0, end), later: history.slice(end) };
  }

  /** The step, which starts where `latest` ends, as it would be without what has been undone since then. */
  private withoutUndone(step: Step, latest: Change): Step {
    const { stands, undoneAfter } = this.journal;
    const { earlier } = this.around(latest);
    const position = this.positions.get(latest) ?? 0;
    const undone = new Set(
      earlier.flatMap(partsOf).filter((part) => !stands(part) && (undoneAfter.get(part) ?? 0) > position),
    );
    if (!undone.size) return step;
    let { before, after } = step;
    for (const change of changesWith(earlier, undone).toReversed()) {
      const inverse = editOf(change, undone, 'back', this.blobs);
      const from = mergeFile(inverse.before, before, inverse.after);
      const to = mergeFile(inverse.before, after, inverse.after);
      if ('conflict' in from || 'conflict' in to) return step;
      [before, after] = [from.merged, to.merged];
    }
    return { before, after };
  }

  /** Carries the step over the file's later versions one by one, as far as it goes without a conflict. */
  private throughLaterChanges(start: Step, from: Change): { step: Step; reached: Change } {
    let carried = { step: start, reached: from };
    for (const change of this.around(from).later) {
      let { step } = carried;
      for (const version of [change.before, change.after]) {
        const before = load(version, this.blobs);
        const merge = mergeFile(step.before, before, step.after);
        if ('conflict' in merge) return carried;
        step = { before, after: merge.merged };
      }
      carried = { step, reached: change };
    }
    return carried;
  }
}
