import path from 'node:path';
import { chain, type Edit } from '../changes/edit';
import type { Landing } from '../changes/landing';
import { byFile } from '../changes/parts';
import { type Conflict, replay } from '../changes/replay';
import type { Host } from '../host';
import type { FileContent, FileInfo, FolderEntry } from '../ports';
import { Problem } from '../problem';
import type { CommandResult, WorkArea } from './work-area';

/**
 * Reads through to its parent and keeps its writes to itself, so it starts for nothing. A writer that runs beside
 * another works in one, and so does every reply until its edits land together.
 */
export class PrivateCopy implements WorkArea {
  readonly isPrivate = true;
  private readonly written = new Map<string, Edit[]>();
  private merging: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly parent: WorkArea,
    private readonly host: Host,
  ) {}

  async info(file: string): Promise<FileInfo | null> {
    const own = this.own(file);
    if (own) return { kind: own.link ? 'link' : 'file', size: own.bytes.length };
    if (this.ownEntries(file).length) return { kind: 'folder', size: 0 };
    return own === null ? null : this.parent.info(file);
  }

  async read(file: string): Promise<FileContent | null> {
    const own = this.own(file);
    return own === undefined ? this.parent.read(file) : own;
  }

  async list(folder: string): Promise<FolderEntry[]> {
    const shared = (await this.parent.info(folder))?.kind === 'folder' ? await this.parent.list(folder) : [];
    const entries = [
      ...shared.filter(({ name }) => this.own(path.join(folder, name)) !== null),
      ...this.ownEntries(folder),
    ];
    return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
  }

  overlaid(): string[] {
    return [...new Set([...this.parent.overlaid(), ...this.written.keys()])];
  }

  run(): Promise<CommandResult> {
    throw new Problem(
      'Commands cannot run in a private copy. Finish with the file tools, and name the checks to run in your report.',
    );
  }

  async land(edits: Edit[]): Promise<Landing[]> {
    const [conflict] = await this.merge(edits);
    return edits.map(({ file, label, sessionId }) =>
      conflict
        ? { file, label, sessionId, result: 'failed', note: `Not applied: ${conflict.message} Read it again.` }
        : { file, label, sessionId, result: 'landed' },
    );
  }

  /** Takes in all of the edits, or on any conflict none of them. */
  merge(edits: Edit[]): Promise<Conflict[]> {
    const merged = this.merging.then(async () => {
      const conflicts: Conflict[] = [];
      const carried: Edit[] = [];
      for (const [file, ofFile] of byFile(edits)) {
        const result = await replay(ofFile, await this.read(file), this.host.ports.files.encodingOf(file));
        if (Array.isArray(result)) carried.push(...result);
        else conflicts.push(result);
      }
      if (!conflicts.length) for (const edit of carried) this.write(edit);
      return conflicts;
    });
    this.merging = merged.catch(() => {});
    return merged;
  }

  /** The edit must start from the file as this copy now has it. */
  write(edit: Edit): void {
    const edits = chain(this.written.get(edit.file) ?? [], edit);
    if (edits.length) this.written.set(edit.file, edits);
    else this.written.delete(edit.file);
  }

  edits(): Edit[] {
    return [...this.written.values()].flat();
  }

  /** Its own edits, after those of the copies that it lies over. */
  allEdits(): Edit[] {
    return [...(this.parent instanceof PrivateCopy ? this.parent.allEdits() : []), ...this.edits()];
  }

  /** Hands over what was written, to one file or to all, and forgets it. */
  takeEdits(file?: string): Edit[] {
    const edits = this.edits().filter((edit) => (file ?? edit.file) === edit.file);
    for (const edit of edits) this.written.delete(edit.file);
    return edits;
  }

  /** Gives up what its commands needed on disk. Its edits stay. */
  async release(): Promise<void> {}

  private own(file: string): FileContent | null | undefined {
    return this.written.get(file)?.at(-1)?.after;
  }

  private ownEntries(folder: string): FolderEntry[] {
    const prefix = path.join(folder, path.sep);
    return [...this.written.keys()]
      .filter((file) => file.startsWith(prefix) && this.own(file))
      .map((file) => file.slice(prefix.length).split(path.sep))
      .map(([name = '', ...deeper]) => ({ name, isFolder: deeper.length > 0 }));
  }
}
