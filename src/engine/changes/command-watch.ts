import type { DiskChange, FileContent, Ports } from '../ports';
import { messageOf } from '../problem';
import type { WorkspacePaths } from '../work-area/paths';
import { changesNothing } from './edit';
import { mergeFile } from './merge';

/** A command that may write. */
export interface Watcher {
  /** `alone` is false if another command ran at the same time, so that nobody can say which of them wrote. */
  record(changes: DiskChange[], alone: boolean): Promise<void>;
  warn(message: string): void;
}

/** Brackets commands with scans, for all the chats of a host, and says what changed while which of them ran. */
export class CommandWatch {
  private readonly running = new Set<Watcher>();
  /** What Tutti wrote and the user saved while commands ran, which is therefore not their work. */
  private readonly known = new Map<string, FileContent | null>();
  private queue: Promise<void> = Promise.resolve();
  private closingScans = 0;
  private scannedAt = 0;
  private stopListening?: () => void;

  constructor(
    private readonly ports: Ports,
    private readonly paths: WorkspacePaths,
  ) {}

  /** Resolves once the disk is on record as it is before the command. Gives false if it could not be. */
  async begin(watcher: Watcher, signal: AbortSignal): Promise<boolean> {
    // The scan that closes the last command is still under way, and is as fresh as a new one would be.
    const scanned = this.closingScans > 0;
    await this.enqueue(
      watcher,
      async () => {
        if (!scanned && this.running.size) await this.scan();
        else if (!scanned) {
          this.known.clear();
          this.scannedAt = Date.now();
          await this.ports.snapshots.take(signal);
        }
        this.running.add(watcher);
        this.stopListening ??= this.ports.files.onSaved((file, bytes) => this.noteWrite(file, { bytes }));
      },
      signal,
    );
    return this.running.has(watcher);
  }

  /** The scan overlaps whatever comes next, except a write. */
  end(watcher: Watcher): Promise<void> {
    this.closingScans++;
    return this.enqueue(watcher, async () => {
      try {
        await this.scan();
      } finally {
        this.closingScans--;
        this.running.delete(watcher);
        if (!this.running.size) {
          this.stopListening?.();
          this.stopListening = undefined;
        }
      }
    });
  }

  settled(): Promise<void> {
    return this.queue;
  }

  noteWrite(file: string, content: FileContent | null): void {
    if (this.running.size) this.known.set(file, content);
  }

  private enqueue(watcher: Watcher, work: () => Promise<void>, signal?: AbortSignal): Promise<void> {
    const turn = this.queue.then(work).catch((error) => {
      if (!signal?.aborted) watcher.warn(`What this command changes cannot be reviewed or undone: ${messageOf(error)}`);
    });
    this.queue = turn.catch(() => {});
    return this.queue;
  }

  private async scan(): Promise<void> {
    const since = this.scannedAt;
    this.scannedAt = Date.now();
    const { changes, gaps } = await this.ports.snapshots.compare();
    const [first] = this.running;
    for (const change of changes) {
      const known = this.known.get(change.file);
      if (known !== undefined)
        change.before = known && { ...known, mode: known.mode ?? change.before?.mode ?? change.after?.mode };
      this.known.delete(change.file);
    }
    await this.leaveOutGitMoves(changes, since);
    const made = changes.filter((change) => !changesNothing(change));
    for (const gap of gaps) first?.warn(gap);
    if (made.length) await first?.record(made, this.running.size === 1);
  }

  /**
   * What a checkout, pull or rebase brings is nobody's work, so it joins the state before the command. Uncommitted
   * work that the command discarded stays on record, and can be had back.
   */
  private async leaveOutGitMoves(changes: DiskChange[], since: number): Promise<void> {
    const { git, roots } = this.ports;
    for (const root of roots) {
      const inRoot = changes.filter(({ file }) => this.paths.rootOf(file) === root);
      const files = inRoot.map(({ file }) => file);
      for (const { from, to } of files.length ? await git.movesSince(root.path, since) : []) {
        const [older, newer] = await Promise.all([from, to].map((commit) => git.contentsAt(root.path, commit, files)));
        for (const [index, change] of inRoot.entries()) {
          const like = change.after ?? change.before;
          const at = (bytes?: Buffer | null): FileContent | null => (bytes ? { ...like, bytes } : null);
          const merge = mergeFile(at(older?.[index]), change.before, at(newer?.[index]));
          if ('merged' in merge) change.before = merge.merged && { ...merge.merged, mode: like?.mode };
        }
      }
    }
  }
}
