import type { KeptEdit } from '../../protocol/changes';
import { type Edit, load, save } from '../changes/edit';
import type { ChatLog } from '../session/log';

/** Keeps one owner's private edits on the log, so that they outlast the host. */
export class Keeper {
  constructor(
    readonly log: ChatLog,
    private readonly owner: string,
  ) {}

  edits(): Edit[] {
    const { blobs } = this.log.store;
    return this.log.state.unfinished
      .editsOf(this.owner)
      .map((edit) => ({ ...edit, before: load(edit.before, blobs), after: load(edit.after, blobs) }));
  }

  /** From now on, these are all the edits to these files. */
  keep(files: string[], edits: Edit[]): void {
    if (files.length) this.log.append({ type: 'copy.written', owner: this.owner, files, edits: this.stored(edits) });
  }

  /** Kept edits may land a second time, which a merge sees and a repeated replacement would not. */
  stored(edits: Edit[]): KeptEdit[] {
    const { blobs } = this.log.store;
    return edits.map(({ replacements: _, before, after, ...about }) => ({
      ...about,
      before: save(before, blobs),
      after: save(after, blobs),
    }));
  }
}
