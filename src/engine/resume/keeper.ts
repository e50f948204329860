import type { KeptEdit } from '../../protocol/changes';
import { type Edit, load, save } from '../changes/edit';
import type { ChatLog } from '../session/log';

/** Keeps one owner's private edits on the log, so that they outlast the host. */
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

  /** From now on, these are all its edits to these files, and the owner that they come `from` has none. */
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
