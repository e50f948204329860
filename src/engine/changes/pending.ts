import type { Change, Scope } from '../../protocol/changes';
import type { Host } from '../host';
import type { FileContent } from '../ports/files';
import type { ChatLog } from '../session/log';
import { unlessCleaned } from './cleaned';
import { load } from './edit';
import { collectHunks, type Hunk, type Hunks, hunksIn } from './hunks';
import { diffLines } from './line-diff';
import { byFile, partsOf } from './parts';
import { changesWith, partsIn } from './scope';
import { shownLines } from './shown-lines';

/** Changes that are in the workspace and wait to be kept or reverted. */
export class Pending {
  /** By file. Hunks are asked for at every keystroke, but need collecting only when the pending parts (`key`) change. */
  private readonly collected = new Map<string, { key: string; hunks: Promise<Hunks> }>();

  constructor(
    private readonly host: Host,
    private readonly log: ChatLog,
  ) {}

  /** The files that have any. */
  files(): string[] {
    return [...byFile(this.changes()).keys()];
  }

  /** Where they are in the file's present lines. */
  async hunks(file: string, lines: string[]): Promise<Hunk[]> {
    const { isPending } = this.log.state.journal;
    const changes = this.changes(file);
    const key = changes.flatMap(partsOf).filter(isPending).join();
    let entry = this.collected.get(file);
    if (entry?.key !== key) {
      const { blobs } = this.log.store;
      entry = { key, hunks: collectHunks(changes, isPending, (version) => this.linesOf(file, load(version, blobs))) };
      this.collected.set(file, entry);
    }
    const { hunks } = entry;
    const tracked = await unlessCleaned(() => hunks);
    return tracked ? hunksIn(tracked, lines) : [];
  }

  keep(scope: Scope): Promise<void> {
    return this.log.hold(() => {
      const { state } = this.log;
      const parts = [...partsIn(state, state.journal.changes, scope, state.journal.isPending)];
      if (parts.length) this.log.append({ type: 'changes.kept', parts });
    });
  }

  /** To commit a hunk is to keep it. */
  async keepCommitted(): Promise<void> {
    const { git, roots } = this.host.ports;
    let parts: string[] = [];
    for (const root of roots) {
      const inRoot = this.changes().filter(({ file }) => this.host.paths.rootOf(file) === root);
      const committedAt = inRoot.length ? await git.committedAt(root.path) : undefined;
      if (committedAt === undefined) continue;
      // Only a later commit counts: a change that puts back HEAD's own text is not thereby reviewed.
      const madeAt = (change: Change): number => this.log.state.journal.madeAt.get(change.id) ?? 0;
      const older = byFile(inRoot.filter((change) => madeAt(change) < committedAt + 1000));
      const committed = await git.contentsAt(root.path, 'HEAD', [...older.keys()]);
      for (const [index, changes] of [...older.values()].entries()) {
        parts = parts.concat((await unlessCleaned(() => this.partsHeldBy(committed[index] ?? null, changes))) ?? []);
      }
    }
    if (parts.length) await this.keep({ kind: 'parts', parts });
  }

  private async partsHeldBy(committed: Buffer | null, changes: [Change, ...Change[]]): Promise<string[]> {
    const { file } = changes[0];
    const present = await this.host.ports.files.read(file);
    const newest = load(changes.at(-1)?.after ?? null, this.log.store.blobs);
    if (newest && committed ? newest.bytes.equals(committed) : !newest && !committed) return changes.flatMap(partsOf);
    if (!present || !committed) return [];

    const lines = await this.linesOf(file, present);
    const uncommitted = diffLines(await this.linesOf(file, { bytes: committed }), lines);
    // Both lists are in order, so one pass compares them.
    let next = 0;
    const isCommitted = ({ start, end }: Hunk): boolean => {
      while ((uncommitted[next]?.newEnd ?? start) < start) next++;
      return !uncommitted
        .slice(next, next + 2)
        .some(({ newStart, newEnd }) =>
          start === end || newStart === newEnd ? newStart <= end && start <= newEnd : newStart < end && start < newEnd,
        );
    };
    const eligible = new Set(changes.flatMap(partsOf));
    const hunks = (await this.hunks(file, lines)).filter(isCommitted);
    return hunks.flatMap((hunk) => hunk.parts).filter((part) => eligible.has(part));
  }

  private changes(file?: string): Change[] {
    const { state } = this.log;
    const scope: Scope = file ? { kind: 'file', file } : { kind: 'all' };
    return changesWith(state.journal.changes, partsIn(state, state.journal.changes, scope, state.journal.isPending));
  }

  private linesOf(file: string, content: FileContent | null): Promise<string[]> {
    return shownLines(content, this.host.ports.files.encodingOf(file));
  }
}
