import path from 'node:path';
import type { Cause, Change } from '../../protocol/changes';
import { newId } from '../../protocol/ids';
import type { Host } from '../host';
import type { FileContent } from '../ports/files';
import { messageOf, Problem } from '../problem';
import type { ChatLog } from '../session/log';
import { unlessCleaned } from './cleaned';
import { changesNothing, type Edit, load, toChange } from './edit';
import { mergeFile } from './merge';
import { byFile } from './parts';

/** What to write, worked out from the files as they are. With no `cause`, nothing is written or recorded. */
interface WritePlan {
  edits: Edit[];
  cause?: Cause;
}

interface Swap {
  file: string;
  label: string;
  from: FileContent | null;
  to: FileContent | null;
}

/** How often to plan again when someone types between the reading of a file and its writing. */
const ATTEMPTS = 4;

/** The one way to the workspace's files: queue, read, record, and only then write, all of them or none. */
export class Writer {
  private readonly inFlight = new Set<string>();
  private recovering?: Promise<void>;

  constructor(
    private readonly host: Host,
    private readonly log: ChatLog,
  ) {}

  /** `plan` reads the files itself, and may be asked again. */
  async write<Plan extends WritePlan>(files: readonly string[], plan: () => Promise<Plan>): Promise<Plan> {
    await this.host.commands.settled();
    await this.recover();
    return this.host.turns.files.takeAt(files, async () => {
      for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
        const planned = await plan();
        if (!planned.cause || (await this.commit(planned.edits, planned.cause))) return planned;
      }
      throw new Problem('The files kept changing while Tutti tried to write them. Nothing was changed; try again.');
    });
  }

  /** Puts on record what a command has already written. */
  async record(edits: Edit[]): Promise<void> {
    const batch = this.plan(await this.describe(edits), { type: 'work', pending: true });
    this.log.append({ type: 'changes.written', batch });
  }

  /** Settles batches whose host died while writing: one that was complete counts, and any other is taken back. */
  recover(): Promise<void> {
    this.recovering ??= this.settleUnfinished().finally(() => {
      this.recovering = undefined;
    });
    return this.recovering;
  }

  private async settleUnfinished(): Promise<void> {
    const { blobs } = this.log.store;
    for (const { batch, changes } of [...this.log.state.journal.unfinished.values()]) {
      if (this.inFlight.has(batch) || !this.log.state.journal.unfinished.has(batch)) continue;
      for (const folder of new Set(changes.map(({ file }) => path.dirname(file))))
        await this.host.ports.files.removeLeftovers(folder);
      const swaps = await unlessCleaned(() =>
        swapsOf(changes.map((c) => ({ ...c, before: load(c.before, blobs), after: load(c.after, blobs) }))),
      );
      const done: Swap[] = [];
      for (const swap of swaps ?? []) {
        // The user may have worked on the file since, and that must stay either way.
        const present = await this.host.ports.files.read(swap.file);
        const [again, back] = [mergeFile(swap.from, present, swap.to), mergeFile(swap.to, present, swap.from)];
        const wasWritten = 'merged' in again && changesNothing({ before: present, after: again.merged });
        if (wasWritten && 'merged' in back) done.push({ ...swap, from: back.merged, to: present });
      }
      await this.close(batch, done, done.length === swaps?.length);
    }
  }

  /** If taking back fails too, the batch stays unfinished, and the next write tries again. */
  private async close(batch: string, done: Swap[], isComplete: boolean): Promise<void> {
    for (const swap of isComplete ? [] : done.toReversed()) await this.swap({ ...swap, from: swap.to, to: swap.from });
    this.log.append({ type: isComplete ? 'changes.written' : 'changes.abandoned', batch });
  }

  private async describe(edits: Edit[]): Promise<Change[]> {
    const branches = await this.host.branches();
    return edits.map((edit) => {
      const branch = branches.get(this.host.paths.rootOf(edit.file)?.path ?? '');
      return toChange({ ...edit, branch, replacements: undefined }, this.log.store.blobs);
    });
  }

  private plan(changes: Change[], cause: Cause, batch = newId('batch')): string {
    this.log.append({ type: 'changes.planned', batch, cause, changes });
    return batch;
  }

  private async commit(edits: Edit[], cause: Cause): Promise<boolean> {
    const swaps = swapsOf(edits);
    const batch = this.plan(await this.describe(edits), cause);
    const done: Swap[] = [];
    this.inFlight.add(batch);
    try {
      for (const swap of swaps) {
        if (!(await this.swap(swap))) break;
        done.push(swap);
      }
    } finally {
      await this.close(batch, done, done.length === swaps.length).finally(() => this.inFlight.delete(batch));
    }
    return done.length === swaps.length;
  }

  private async swap({ file, label, from, to }: Swap): Promise<boolean> {
    const { ports, paths, commands } = this.host;
    try {
      if (!(await ports.files.replace(file, from, to))) return false;
    } catch (error) {
      throw new Problem(`${label} could not be written, so nothing was changed: ${messageOf(error)}`);
    }
    commands.noteWrite(file, { from, to });
    // As git does, leave no folder behind that only this file needed.
    for (const folder of to ? [] : paths.foldersAbove(file)) if (!(await ports.files.removeEmptyFolder(folder))) break;
    return true;
  }
}

/** Each file's net change. Deletions go first, since a folder may be about to take a file's name. */
function swapsOf(edits: readonly Pick<Edit, 'file' | 'label' | 'before' | 'after'>[]): Swap[] {
  return [...byFile(edits).values()]
    .map((ofFile) => ({ ...ofFile[0], from: ofFile[0].before, to: ofFile.at(-1)?.after ?? null }))
    .sort((left, right) => Number(left.to !== null) - Number(right.to !== null));
}
