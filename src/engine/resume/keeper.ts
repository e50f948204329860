import type { KeptEdit } from '../../protocol/changes';
import { type Edit, load, save } from '../changes/edit';
import type { ChatLog } from '../session/log';

/** Records a private copy's edits in the log, so that they outlast a crash. Its `owner` is a child, a plan or a draft. */
export class Keeper {
  constructor(
    readonly log: ChatLog,
    readonly owner: string,
  ) {}

  edits(): Edit[] {
    const { blobs } = this.log.store;
    return this.log.state.unfinished
      .editsOf(this.owner)
      .map((edit) => ({ ...edit, before: load(edit.before, blobs), after: load(edit.after, blobs) }));
  }

  /** Replaces what is on record for these files. With `from`, the same event takes them away from that other owner. */
  keep(files: string[], edits: Edit[], from?: string): void {
    if (files.length)
      this.log.append({ type: 'copy.written', owner: this.owner, from, files, edits: this.stored(edits) });
  }

  /** Without their replacements, which would be logged again with every later edit to the file. */
  stored(edits: Edit[]): KeptEdit[] {
    const { blobs } = this.log.store;
    return edits.map(({ replacements: _, before, after, ...about }) => ({
      ...about,
      before: save(before, blobs),
      after: save(after, blobs),
    }));
  }
}
