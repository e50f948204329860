import fs from 'node:fs';
import path from 'node:path';
import type { DiskChange, Scan } from '../../engine/ports/snapshots';
import { Problem } from '../../engine/problem';
import { listOf } from '../../engine/wording';
import { count } from '../../protocol/count';
import { MEGABYTE } from '../../protocol/settings';
import { permissionsOf, readFromDisk, statOf } from './disk';
import { type GitOptions, git, readObjects } from './git';
import type { Home } from './home';
import type { Quota } from './quota';
import { ShadowStore } from './shadow-store';

export const MOST_FILES = 250_000;
/** What one command changed is held in memory while it is recorded. */
const MOST_CHANGED_FILES = 20_000;
const MOST_CHANGED_BYTES = 256 * MEGABYTE;
/** From this many files on, one pack is quicker to write than a file for each. */
const PACK_FROM_FILES = 100;
const LINK_MODE = '120000';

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
  private readonly store: ShadowStore;
  private oversized = new Map<string, number>();
  /** What the last scan could not look at. Such a file is not new when it shows up: an undo would destroy it. */
  private hidden?: Set<string>;
  /** The same goes for these. */
  private ignored = new Set<string>();

  constructor(
    private readonly folder: string,
    private readonly limits: ShadowLimits,
  ) {
    this.store = new ShadowStore(folder, limits.home);
  }

  /** Brings the index up to date. With `report`, it also gives what differed. */
  async scan(report: boolean, signal?: AbortSignal): Promise<Scan> {
    if (!this.store.isOpen()) {
      this.hidden = undefined;
      await this.store.open(signal);
    }
    const options = this.store.gitOptions(signal);
    const needsIgnored = !report || !this.hidden;
    const [{ suspects, hidden }] = await Promise.all([
      this.survey(options, report),
      needsIgnored && this.noteIgnored(signal),
    ]);
    const fits = ({ stat }: Suspect): boolean => (stat?.size ?? 0) <= this.limits.maxFileMb() * MEGABYTE;
    const [small, large] = [suspects.filter(fits), suspects.filter((suspect) => !fits(suspect))];
    const oversized = new Map(large.map(({ name, stat }) => [name, stat?.mtimeMs ?? 0]));

    const reading = report ? this.describe(small, oversized, options) : Promise.resolve({ changes: [], gaps: [] });
    const updating = this.update(small, large, options);
    await Promise.allSettled([reading, updating]);
    await updating;
    this.oversized = oversized;
    this.hidden = new Set([...hidden, ...oversized.keys()]);
    return reading;
  }

  async noteIgnored(signal?: AbortSignal): Promise<void> {
    const listed = await listOthers(this.store.gitOptions(signal), '--ignored', '--directory');
    // git also lists a folder that merely holds nothing but ignored files, and then those files too.
    const holders = new Set(listed.flatMap(foldersOf));
    this.ignored = new Set(listed.filter((name) => !holders.has(name)));
  }

  dispose(): void {
    this.store.close();
  }

  private async survey(
    options: GitOptions,
    overlapsAStep: boolean,
  ): Promise<{ suspects: Suspect[]; hidden: string[] }> {
    const comparing = git(['diff-files', '--raw', '--no-abbrev', '-z'], options);
    // One program at a time leaves a core to that step.
    if (overlapsAStep) await comparing;
    const [changed, others] = await Promise.all([comparing, listOthers(options)]);
    if (others.length > MOST_FILES) {
      throw new Problem(`${this.folder} has more than ${MOST_FILES} files that git does not ignore.`);
    }
    const found: Suspect[] = [];
    for (const [, mode = '', object = '', name = ''] of changed
      .toString()
      .matchAll(/:(\d+) \d+ (\w+) [^\0]*\0([^\0]*)\0/g)) {
      found.push({ name, known: { mode, object } });
    }
    for (const name of others) if (!name.endsWith('/')) found.push({ name });
    const repositories = others.filter((name) => name.endsWith('/'));
    this.nested = repositories.map((name) => path.resolve(this.folder, name));

    const hidden = [...repositories];
    const suspects: Suspect[] = [];
    for (const [position, suspect] of found.entries()) {
      // In a first scan of a large tree, let the window breathe.
      if (position % 2000 === 1999) await new Promise(setImmediate);
      try {
        suspect.stat = this.readableStat(suspect);
        if (suspect.stat || suspect.known) suspects.push(suspect);
      } catch {
        hidden.push(suspect.name);
      }
    }
    return { suspects, hidden };
  }

  /** Nothing for a file that is gone, or is now a folder or behind a link. Throws if it cannot be read. */
  private readableStat({ name, known }: Suspect): fs.Stats | undefined {
    const file = path.join(this.folder, name);
    const stat = statOf(file);
    if (!stat?.isFile() && !stat?.isSymbolicLink()) return undefined;
    if (stat.isFile()) fs.accessSync(file, fs.constants.R_OK);
    return !known || fs.realpathSync.native(path.dirname(file)) === path.dirname(file) ? stat : undefined;
  }

  private async describe(small: Suspect[], oversized: Map<string, number>, options: GitOptions): Promise<Scan> {
    const { hidden } = this;
    if (!hidden) {
      return {
        changes: [],
        gaps: [`${this.folder} had no snapshot before the command, so what it did there cannot be undone.`],
      };
    }
    const gaps: string[] = [];
    const tooLarge = [...new Set([...oversized.keys(), ...this.oversized.keys()])].filter(
      (name) => oversized.get(name) !== this.oversized.get(name),
    );
    if (tooLarge.length) {
      gaps.push(
        `A command changed ${listOf(tooLarge)}. Past ${this.limits.maxFileMb()} MB (maxFileMb), that cannot be undone.`,
      );
    }
    const covered = small.filter(
      ({ name, known }) => known || ![name, ...foldersOf(name)].some((at) => hidden.has(at) || this.ignored.has(at)),
    );
    const excess = excessOf(covered.length, sizeOf(covered));
    if (excess) return { changes: [], gaps: [...gaps, `A command changed ${excess}, so that cannot be undone.`] };

    // Taken before the first wait, since the update of the index runs alongside.
    const modes = covered.map(({ name, known }) => known && this.store.modeOf(name, known.mode));
    const objects = await readObjects(
      covered.flatMap(({ known }) => known?.object ?? []),
      options,
    );
    let next = 0;
    const changes = covered.map(({ name, stat, known }, index): DiskChange => {
      const file = path.join(this.folder, name);
      const after = stat ? readFromDisk(file) : null;
      if (!known) return { file, before: null, after };
      const bytes = objects[next++];
      if (!bytes) throw new Problem(`The snapshot of ${name} is missing.`);
      return { file, before: known.mode === LINK_MODE ? { bytes, link: true } : { bytes, mode: modes[index] }, after };
    });
    return { changes, gaps };
  }

  private async update(small: Suspect[], large: Suspect[], options: GitOptions): Promise<void> {
    const present = small.filter(({ stat }) => stat);
    const gone = [...small.filter(({ stat }) => !stat), ...large.filter(({ known }) => known)];
    if (!present.length && !gone.length) return;
    this.limits.quota.charge(sizeOf(present));
    const inputOf = (suspects: Suspect[]): string => suspects.map(({ name }) => `${name}\0`).join('');
    const settings = ['compression=1', 'fsync=none', 'protectNTFS=false', 'protectHFS=false'];
    if (present.length >= PACK_FROM_FILES) settings.push('bigFileThreshold=1');
    const updateIndex = [...settings.flatMap((setting) => ['-c', `core.${setting}`]), 'update-index', '-z'];
    if (gone.length) await git([...updateIndex, '--force-remove', '--stdin'], { ...options, input: inputOf(gone) });
    if (present.length) {
      await git([...updateIndex, '--add', '--remove', '--replace', '--stdin'], { ...options, input: inputOf(present) });
    }
    for (const { name, stat } of [...gone, ...present]) {
      this.store.noteMode(name, stat?.isFile() ? permissionsOf(stat) : undefined);
    }
    this.store.publish();
  }
}

/** In words, if one command's changes are past what can be recorded. */
export function excessOf(files: number, bytes: number): string | undefined {
  if (files > MOST_CHANGED_FILES) return `more than ${count(MOST_CHANGED_FILES, 'file')}`;
  return bytes > MOST_CHANGED_BYTES ? `more than ${MOST_CHANGED_BYTES / MEGABYTE} MB` : undefined;
}

/** The files that the index does not have. */
async function listOthers(options: GitOptions, ...flags: string[]): Promise<string[]> {
  const listing = await git(['ls-files', '--others', '--exclude-standard', '-z', ...flags], options);
  return listing.toString().split('\0').slice(0, -1);
}

function sizeOf(suspects: Suspect[]): number {
  return suspects.reduce((sum, { stat }) => sum + (stat?.size ?? 0), 0);
}

/** The folders above a name as git writes them: `a/` and `a/b/` for `a/b/c`. */
function foldersOf(name: string): string[] {
  return [...name.matchAll(/\/(?=.)/gs)].map(({ index }) => name.slice(0, index + 1));
}
