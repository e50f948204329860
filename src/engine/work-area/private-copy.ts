import path from 'node:path';
import { nameClashes } from '../changes/clashes';
import { chain, type Edit } from '../changes/edit';
import type { Landing } from '../changes/landing';
import { byFile } from '../changes/parts';
import { type Conflict, replay } from '../changes/replay';
import type { Host } from '../host';
import type { FileContent, FileInfo, FolderEntry } from '../ports/files';
import type { DiskChange } from '../ports/snapshots';
import type { Keeper } from '../resume/keeper';
import { draftOf } from '../resume/unfinished';
import { Turns } from '../turns';
import { listOf } from '../wording';
import { CopyCommands } from './copy-commands';
import type { AgentCommand, CommandResult, WorkArea } from './work-area';

/**
 * Reads through to its parent and keeps its writes to itself, so it starts for nothing. A writer that runs beside
 * another works in one, and so does every reply until its edits land together.
 */
export class PrivateCopy implements WorkArea {
  readonly isPrivate = true;
  private readonly written = new Map<string, Edit[]>();
  private readonly turns = new Turns();
  private commands?: CopyCommands;

  /** With a `keeper`, it starts with what that has, and puts each merge on record. Commands need one. */
  constructor(
    private readonly parent: WorkArea,
    private readonly host: Host,
    private readonly keeper?: Keeper,
  ) {
    for (const [file, edits] of byFile(keeper?.edits() ?? [])) this.written.set(file, edits);
  }

  async info(file: string): Promise<FileInfo | null> {
    const own = this.own(file);
    if (own) return { kind: own.link ? 'link' : 'file', size: own.bytes.length };
    if (this.ownEntries(file).length) return { kind: 'folder', size: 0 };
    if (own === null) return null;
    const ignored = await this.commands?.placeOfIgnored(file);
    const info = await (ignored ? this.host.ports.files.info(ignored) : this.parent.info(file));
    return info ?? ((await this.commands?.hasFolder(file)) ? { kind: 'folder', size: 0 } : null);
  }

  async read(file: string): Promise<FileContent | null> {
    const own = this.own(file);
    if (own !== undefined) return own;
    const ignored = await this.commands?.placeOfIgnored(file);
    return ignored ? this.host.ports.files.read(ignored) : this.parent.read(file);
  }

  async list(folder: string): Promise<FolderEntry[]> {
    const ignored = await this.commands?.placeOfIgnored(folder);
    const [source, at] = ignored ? [this.host.ports.files, ignored] : [this.parent, folder];
    const shared = (await source.info(at))?.kind === 'folder' ? await source.list(at) : [];
    const entries = [
      ...shared.filter(({ name }) => this.own(path.join(folder, name)) !== null),
      ...this.ownEntries(folder),
    ];
    return [...new Map(entries.map((entry) => [entry.name, entry])).values()];
  }

  overlaid(): string[] {
    return [...new Set([...this.parent.overlaid(), ...this.written.keys()])];
  }

  run(command: AgentCommand): Promise<CommandResult> {
    this.commands ??= new CopyCommands(this.host, this);
    return this.commands.run(command);
  }

  async land(edits: Edit[], landedBy: string): Promise<Landing[]> {
    const [conflict] = await this.merge(edits, draftOf(landedBy));
    await this.commands?.refresh();
    return edits.map(({ file, label, sessionId }) =>
      conflict
        ? { file, label, sessionId, result: 'failed', note: `Not applied: ${conflict.message} Read it again.` }
        : { file, label, sessionId, result: 'landed' },
    );
  }

  /** Takes in all of the edits, or on any conflict none of them. `from` is their owner until then. */
  merge(edits: Edit[], from?: string): Promise<Conflict[]> {
    return this.turns.take(async () => {
      const conflicts: Conflict[] = [];
      const carried: Edit[] = [];
      for (const [file, ofFile] of byFile(edits)) {
        const result = await replay(ofFile, await this.read(file), this.host.ports.files.encodingOf(file));
        if (Array.isArray(result)) carried.push(...result);
        else conflicts.push(result);
      }
      if (carried.some(({ before }) => !before)) conflicts.push(...nameClashes(this.edits(), carried));
      if (conflicts.length) return conflicts;
      const chains = new Map(edits.map(({ file }) => [file, this.written.get(file) ?? []]));
      for (const edit of carried) chains.set(edit.file, chain(chains.get(edit.file) ?? [], edit));
      this.keeper?.keep([...chains.keys()], [...chains.values()].flat(), from);
      for (const [file, ofFile] of chains) this.setEdits(file, ofFile);
      return [];
    });
  }

  /**
   * Brings what others have changed meanwhile into the files that it has written, as they show in all other files.
   * Gives the files where that conflicts, which stay as they are.
   */
  catchUp(): Promise<Conflict[]> {
    return this.turns.take(async () => {
      const conflicts: Conflict[] = [];
      for (const [file, edits] of [...this.written]) {
        const result = await replay(edits, await this.parent.read(file), this.host.ports.files.encodingOf(file));
        if (Array.isArray(result)) this.setEdits(file, result);
        else conflicts.push(result);
      }
      return conflicts;
    });
  }

  async adopt(changes: DiskChange[], sessionId: string): Promise<string[]> {
    const about = { sessionId, requestId: this.keeper?.log.state.requestId ?? '', source: 'command' } as const;
    const edits = changes.map((change) => ({ ...change, ...about, label: this.host.paths.label(change.file) }));
    const outside = edits.filter(({ file }) => !this.host.paths.rootOf(file));
    let inside = edits.filter(({ file }) => this.host.paths.rootOf(file));
    const notes = outside.length
      ? [`Not kept, being outside the workspace: ${listOf(outside.map(({ file }) => file))}.`]
      : [];
    while (inside.length) {
      const conflicts = await this.merge(inside);
      if (!conflicts.length) break;
      notes.push(...conflicts.map(({ message }) => `The command's change is not kept: ${message}`));
      inside = inside.filter((edit) => !conflicts.some(({ file }) => file === edit.file));
    }
    return notes;
  }

  /** The edit must start from the file as this copy now has it. */
  write(edit: Edit): void {
    this.setEdits(edit.file, chain(this.written.get(edit.file) ?? [], edit));
  }

  edits(): Edit[] {
    return [...this.written.values()].flat();
  }

  editsBy(authors: ReadonlySet<string>): Edit[] {
    return this.edits().filter(({ sessionId }) => authors.has(sessionId ?? ''));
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
  async release(): Promise<void> {
    await this.commands?.release();
  }

  private setEdits(file: string, edits: Edit[]): void {
    if (edits.length) this.written.set(file, edits);
    else this.written.delete(file);
  }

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
