import type { Ports } from '../ports';
import type { FileContent } from '../ports/files';
import type { DiskChange } from '../ports/snapshots';
import { messageOf } from '../problem';
import { isDiskFull, Unsaved } from '../session/unsaved';
import type { WorkspacePaths } from '../work-area/paths';
import { changesNothing } from './edit';
import { holdsChange, mergeFile } from './merge';

/** A command that may write. */
export interface Watcher {
  /** `alone` is false if another command ran at the same time, so that nobody can say which of them wrote. */
  record(changes: DiskChange[], alone: boolean): Promise<void>;
  warn(message: string): void;
}

/** A write that is not a command's work. Of a save by the user, only the result is known. */
interface OtherWrite {
  from?: FileContent | null;
  to: FileContent | null;
}

/** Brackets commands with scans, for all the chats of a host, and says what changed while which of them ran. */
export class CommandWatch {
  private readonly running = new Set<Watcher>();
  /** What Tutti wrote and the user saved while commands ran, which is therefore not their work. */
  private readonly known = new Map<string, OtherWrite[]>();
  private queue: Promise<void> = Promise.resolve();
  private closingScans = 0;
  private scannedAt = 0;
  private lastScanFailed = false;
  private stopListening?: () => void;

  constructor(
    private readonly ports: Ports,
    private readonly paths: WorkspacePaths,
  ) {}

  /**
   * Resolves once the disk is on record as it is before the command. Gives false if it could not be, and throws
   * `Unsaved` if that is because the disk is full.
   */
  async begin(watcher: Watcher, signal: AbortSignal): Promise<boolean> {
    // The scan that closes the last command is still under way, and is as fresh as a new one would be.
    const scanning = this.closingScans > 0;
    let unsaved: Unsaved | undefined;
    const start = async (): Promise<void> => {
      const isFresh = scanning && !this.lastScanFailed;
      if (!isFresh && !this.running.size) this.known.clear();
      // A save during the scan may come too late for it.
      this.stopListening ??= this.ports.files.onSaved((file, bytes) => this.noteWrite(file, { to: { bytes } }));
      try {
        if (isFresh || this.running.size) {
          if (!isFresh) await this.scan();
          await this.ports.snapshots.noteIgnored(signal);
        } else await this.takeBaseline(signal);
        this.running.add(watcher);
      } catch (error) {
        if (!isDiskFull(error)) throw error;
        unsaved = new Unsaved(error);
      } finally {
        this.restIfIdle();
      }
    };
    await this.enqueue(watcher, start, signal);
    if (unsaved) throw unsaved;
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
        this.restIfIdle();
      }
    });
  }

  settled(): Promise<void> {
    return this.queue;
  }

  noteWrite(file: string, write: OtherWrite): void {
    if (this.stopListening)
      this.known.set(file, [...(write.from === undefined ? [] : (this.known.get(file) ?? [])), write]);
  }

  private restIfIdle(): void {
    if (this.running.size) return;
    this.stopListening?.();
    this.stopListening = undefined;
  }

  private async takeBaseline(signal: AbortSignal): Promise<void> {
    this.scannedAt = Date.now();
    await this.ports.snapshots.take(signal);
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
    this.lastScanFailed = true;
    const { changes, gaps } = await this.ports.snapshots.compare();
    this.lastScanFailed = false;
    const [first] = this.running;
    for (const change of changes) {
      for (const write of this.known.get(change.file) ?? []) change.before = beforeWith(write, change);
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
          const [left, reached] = [at(older?.[index]), at(newer?.[index])];
          // HEAD can move without the file, as in a soft reset.
          if (holdsChange(left, change.after, reached) === false) continue;
          const merge = mergeFile(left, change.before, reached);
          if ('merged' in merge) change.before = merge.merged && { ...merge.merged, mode: like?.mode };
        }
      }
    }
  }
}

/** The file before the command, had the other write come first. What the command did to it earlier stays its own. */
function beforeWith({ from, to }: OtherWrite, { before, after }: DiskChange): FileContent | null {
  const merge = from === undefined ? undefined : mergeFile(from, before, to);
  const content = merge && 'merged' in merge ? merge.merged : to;
  return content && !content.link ? { ...content, mode: content.mode ?? before?.mode ?? after?.mode } : content;
}
