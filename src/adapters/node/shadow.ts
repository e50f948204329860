import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { DiskChange, FileContent, Scan } from '../../engine/ports';
import { Problem } from '../../engine/problem';
import { MEGABYTE } from '../../engine/settings';
import { listOf } from '../../engine/wording';
import { newId } from '../../protocol/ids';
import { readFromDisk, statOf } from './disk';
import { folderKey, type Home, makePrivateFolder } from './home';
import { type GitOptions, git, readObjects } from './programs';
import type { Quota } from './quota';

const MOST_FILES = 250_000;
/** What one command changed is held in memory while it is recorded. */
const MOST_CHANGED_FILES = 20_000;
const MOST_CHANGED_BYTES = 256 * MEGABYTE;
/** File times come from a coarser clock than `Date.now`. */
const CLOCK_SLACK_MS = 20;
/** From this many files on, one pack is quicker to write than a file for each. */
const PACK_FROM_FILES = 100;

/** The workspace's own attributes must not convert a single byte. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding\n';

export interface ShadowLimits {
  home: Home;
  quota: Quota;
  maxFileMb(): number;
}

/** A file that may differ from the index, with what the index holds for it. */
interface Suspect {
  name: string;
  stat?: fs.Stats;
  known?: { mode: string; object: string };
}

/** One folder's last known state, as an index in a git directory of Tutti's own. The user's `.git` is never used. */
export class Shadow {
  /** Repositories inside the folder, which git does not look into. */
  nested: string[] = [];
  private readonly gitDir: string;
  private readonly index: string;
  private oversized = new Map<string, number>();
  private scannedAt = 0;

  constructor(
    private readonly folder: string,
    private readonly limits: ShadowLimits,
  ) {
    this.gitDir = path.join(limits.home.snapshots, folderKey(folder));
    this.index = path.join(this.gitDir, `index-${process.pid}-${newId('of')}`);
  }

  /** Brings the index up to date. With `report`, it also gives what differed; a first scan has nothing to report. */
  async scan(report: boolean, signal?: AbortSignal): Promise<Scan> {
    const options = this.gitOptions(signal);
    const since = this.scannedAt;
    const startedAt = Date.now();
    if (!since) await this.prepare(options);
    const suspects = await this.findSuspects(options);
    const fits = ({ stat }: Suspect): boolean => (stat?.size ?? 0) <= this.limits.maxFileMb() * MEGABYTE;
    const [small, large] = [suspects.filter(fits), suspects.filter((suspect) => !fits(suspect))];

    const scan: Scan = { changes: [], gaps: [] };
    const reading = report && since ? this.describe(small, large, since, options) : scan;
    const [found] = await Promise.all([reading, this.update(small, large, options)]);
    this.oversized = new Map(large.map(({ name, stat }) => [name, stat?.mtimeMs ?? 0]));
    this.scannedAt = startedAt;
    return found;
  }

  dispose(): void {
    fs.rmSync(this.index, { force: true });
  }

  private gitOptions(signal?: AbortSignal): GitOptions {
    const env = {
      GIT_DIR: this.gitDir,
      GIT_WORK_TREE: this.folder,
      GIT_INDEX_FILE: this.index,
      GIT_CONFIG_GLOBAL: process.platform === 'win32' ? 'NUL' : os.devNull,
      GIT_CONFIG_NOSYSTEM: '1',
    };
    return { cwd: this.folder, env, signal };
  }

  private async prepare(options: GitOptions): Promise<void> {
    const info = path.join(this.gitDir, 'info');
    if (!fs.existsSync(path.join(info, 'attributes'))) {
      makePrivateFolder(info);
      await git(['init', '--quiet', '--bare', '--template=', this.gitDir], { ...options, env: undefined });
      const home = path.relative(this.folder, this.limits.home.folder).replaceAll(path.sep, '/');
      const ownFolder = home.startsWith('..') || path.isAbsolute(home) ? '' : `/${home.replace(/[*?[]/g, '\\$&')}/\n`;
      fs.writeFileSync(path.join(info, 'exclude'), `node_modules/\n.tutti_*.tmp\n${ownFolder}`);
      fs.writeFileSync(path.join(info, 'attributes'), ATTRIBUTES);
    }
    // Each process scans with its own index, starting from the latest. git compares file times with the index's own.
    const latest = path.join(this.gitDir, 'index');
    const stat = statOf(latest);
    if (!stat) return;
    fs.copyFileSync(latest, this.index);
    fs.utimesSync(this.index, stat.atime, stat.mtime);
  }

  private async findSuspects(options: GitOptions): Promise<Suspect[]> {
    const [changed, untracked] = await Promise.all([
      git(['diff-files', '--raw', '--no-abbrev', '-z'], options),
      git(['ls-files', '--others', '--exclude-standard', '-z'], options),
    ]);
    const suspects: Suspect[] = [];
    for (const [, mode = '', object = '', name = ''] of changed
      .toString()
      .matchAll(/:(\d+) \d+ (\w+) [^\0]*\0([^\0]*)\0/g)) {
      suspects.push({ name, known: { mode, object } });
    }
    const others = untracked.toString().split('\0').slice(0, -1);
    if (others.length > MOST_FILES)
      throw new Problem(`${this.folder} has more than ${MOST_FILES} files that git does not ignore.`);
    this.nested = others.filter((name) => name.endsWith('/')).map((name) => path.resolve(this.folder, name));
    for (const name of others) if (!name.endsWith('/')) suspects.push({ name });

    for (const [position, suspect] of suspects.entries()) {
      // In a first scan of a large tree, let the window breathe.
      if (position % 2000 === 1999) await new Promise(setImmediate);
      suspect.stat = this.readableStat(suspect);
    }
    return suspects.filter(({ stat, known }) => stat || known);
  }

  /** Nothing for a file that is gone, or is now a folder or behind a link. */
  private readableStat({ name, known }: Suspect): fs.Stats | undefined {
    const file = path.join(this.folder, name);
    const stat = statOf(file);
    if (!stat?.isFile() && !stat?.isSymbolicLink()) return undefined;
    try {
      if (stat.isFile()) fs.accessSync(file, fs.constants.R_OK);
      return !known || fs.realpathSync.native(path.dirname(file)) === path.dirname(file) ? stat : undefined;
    } catch {
      return undefined;
    }
  }

  private async describe(small: Suspect[], large: Suspect[], since: number, options: GitOptions): Promise<Scan> {
    const gaps: string[] = [];
    const tooLarge = [...large, ...small.filter(({ name }) => this.oversized.has(name))].filter(
      ({ name, stat }) => this.oversized.get(name) !== stat?.mtimeMs,
    );
    if (tooLarge.length) {
      const names = listOf(tooLarge.map(({ name }) => name));
      gaps.push(`A command changed ${names}. Past ${this.limits.maxFileMb()} MB (maxFileMb), that cannot be undone.`);
    }
    // A file that was there before, ignored or too large, is not new: undoing its "creation" would destroy it.
    const covered = small.filter(
      ({ name, stat, known }) => known || (!this.oversized.has(name) && (stat?.ctimeMs ?? 0) >= since - CLOCK_SLACK_MS),
    );
    if (covered.length > MOST_CHANGED_FILES || sizeOf(covered) > MOST_CHANGED_BYTES) {
      return { changes: [], gaps: [...gaps, `A command changed ${covered.length} files, too much to review or undo.`] };
    }

    const objects = await readObjects(
      covered.flatMap(({ known }) => known?.object ?? []),
      options,
    );
    let next = 0;
    const changes = covered.map(({ name, stat, known }): DiskChange => {
      const file = path.join(this.folder, name);
      const after = stat ? readFromDisk(file) : null;
      const bytes = known && objects[next++];
      if (known && !bytes) throw new Problem(`The snapshot of ${name} is missing.`);
      return { file, before: known && bytes ? earlierContent(bytes, known.mode, after) : null, after };
    });
    return { changes, gaps };
  }

  private async update(small: Suspect[], large: Suspect[], options: GitOptions): Promise<void> {
    const present = small.filter(({ stat }) => stat);
    const gone = [...small.filter(({ stat }) => !stat), ...large.filter(({ known }) => known)];
    if (!present.length && !gone.length) return;
    this.limits.quota.charge(sizeOf(present));
    const inputOf = (suspects: Suspect[]): string => suspects.map(({ name }) => `${name}\0`).join('');
    const packing = present.length < PACK_FROM_FILES ? [] : ['-c', 'core.bigFileThreshold=1'];
    const updateIndex = ['-c', 'core.compression=1', '-c', 'core.fsync=none', ...packing, 'update-index', '-z'];
    if (gone.length) await git([...updateIndex, '--force-remove', '--stdin'], { ...options, input: inputOf(gone) });
    if (present.length) {
      await git([...updateIndex, '--add', '--remove', '--replace', '--stdin'], { ...options, input: inputOf(present) });
    }
    this.publishIndex();
  }

  private publishIndex(): void {
    const stat = statOf(this.index);
    if (!stat) return;
    fs.copyFileSync(this.index, `${this.index}.next`);
    fs.utimesSync(`${this.index}.next`, stat.atime, stat.mtime);
    fs.renameSync(`${this.index}.next`, path.join(this.gitDir, 'index'));
  }
}

function sizeOf(suspects: Suspect[]): number {
  return suspects.reduce((sum, { stat }) => sum + (stat?.size ?? 0), 0);
}

/** git knows only whether a file was executable, so its other permissions are taken from the file as it now is. */
function earlierContent(bytes: Buffer, gitMode: string, after: FileContent | null): FileContent {
  if (gitMode === '120000') return { bytes, link: true };
  const present = after?.mode ?? 0o644;
  const wasExecutable = gitMode === '100755';
  if (wasExecutable === Boolean(present & 0o100)) return { bytes, mode: present };
  return { bytes, mode: wasExecutable ? present | ((present & 0o444) >> 2) : present & ~0o111 };
}
