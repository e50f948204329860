import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Copies, Copy, Mirrored } from '../../../engine/ports/snapshots';
import { Relocation } from '../../../engine/work-area/relocation';
import { newId } from '../../../protocol/ids';
import { statOf } from '../disk';
import { childEnvironment } from '../environment';
import { git } from '../git';
import { type Home, makePrivateFolder, namesIn } from '../home';
import { isAlive } from '../system';
import { DiskCopy } from './disk-copy';

/** How long a copy that was given back waits for the next task. */
const SPARE_MS = 60_000;
const REMOVAL = { recursive: true, force: true, maxRetries: 2 };

/** Makes copies of the workspace, hands a used one to the next task, and removes them all in the end. */
export class DiskCopies implements Copies {
  private readonly parent: string;
  private readonly all = new Set<DiskCopy>();
  private readonly spare = new Map<DiskCopy, NodeJS.Timeout>();

  constructor(
    private readonly roots: readonly string[],
    private readonly home: Home,
    private readonly maxFileMb: () => number,
  ) {
    // A folder's name starts with its process's id. No later process reads what it holds, so it has no format.
    this.parent = path.join(home.folder, 'copies');
    for (const name of namesIn(this.parent)) {
      if (!isAlive(Number.parseInt(name, 10))) void remove(path.join(this.parent, name));
    }
  }

  async fill(signal: AbortSignal): Promise<Copy> {
    const copy = this.takeSpare() ?? (await this.create(signal));
    try {
      await copy.fill(signal);
    } catch (error) {
      await this.discard(copy);
      throw error;
    }
    const { mirrored } = copy.place;
    let isFresh = true;
    return {
      mirrored,
      userHome: os.homedir(),
      environment: environmentIn(mirrored),
      leftOut: copy.ignored.leftOut,
      async update(overlay, signal): Promise<void> {
        if (!isFresh) await copy.follow(overlay, signal);
        isFresh = false;
        await copy.lay(overlay);
      },
      changes: () => copy.changes(),
      isIgnored: (file) => copy.isIgnored(file),
      ensureFolder: (folder) => copy.ensureFolder(folder),
      sharesDependencies: () => copy.ignored.sharesDependencies,
      ownDependencies: (signal) => copy.ignored.unshare(signal),
      release: () => void this.spare.set(copy, setTimeout(() => this.discard(copy), SPARE_MS).unref()),
      discard: () => this.discard(copy),
    };
  }

  dispose(): void {
    for (const timer of this.spare.values()) clearTimeout(timer);
    this.spare.clear();
    for (const { place } of this.all) {
      try {
        fs.rmSync(place.folder, REMOVAL);
      } catch {
        // The next process tries again.
      }
    }
    this.all.clear();
  }

  private takeSpare(): DiskCopy | undefined {
    const [copy, timer] = [...this.spare].at(-1) ?? [];
    clearTimeout(timer);
    if (copy) this.spare.delete(copy);
    return copy;
  }

  private async create(signal: AbortSignal): Promise<DiskCopy> {
    const tops = [...new Set(await Promise.all(this.roots.map((root) => topOf(root, signal))))];
    const outermost = tops.filter((top) => !tops.some((other) => top.startsWith(other + path.sep)));
    const folder = path.join(this.parent, `${process.pid}-${newId('copy')}`);
    // They keep their places beside each other, so that a relative path from one to another holds.
    const steps = outermost.map((top) => top.split(path.sep));
    const shared = steps[0]?.findIndex((step, at) =>
      steps.some((other) => other[at] !== step || at === other.length - 1),
    );
    const mirrored = outermost.map((from, index) => ({
      from,
      to: path.join(folder, 'tree', ...(steps[index] ?? []).slice(shared).map((step) => step.replace(/^(\w):$/, '$1'))),
    }));
    makePrivateFolder(folder);
    const copy = new DiskCopy({ folder, mirrored, home: this.home.folder, maxFileMb: this.maxFileMb });
    this.all.add(copy);
    return copy;
  }

  private async discard(copy: DiskCopy): Promise<void> {
    this.spare.delete(copy);
    await remove(copy.place.folder);
    this.all.delete(copy);
  }
}

/** What cannot be removed now is left to the next process. */
function remove(folder: string): Promise<void> {
  return fs.promises.rm(folder, REMOVAL).catch(() => {});
}

/** A package that is opened alone needs the rest of its repository: shared settings, and hoisted dependencies. */
async function topOf(root: string, signal: AbortSignal): Promise<string> {
  let top = root;
  while (!statOf(path.join(top, '.git'))) {
    top = path.dirname(top);
    if (top === os.homedir() || top === path.dirname(top)) return root;
  }
  if (top === root) return root;
  const tracked = await git(['-c', 'core.fsmonitor=false', 'ls-files'], { cwd: root, signal });
  return tracked.length ? top : root;
}

/** An activated Python environment, for one, is in the PATH by its absolute name. */
function environmentIn(mirrored: readonly Mirrored[]): Record<string, string> {
  const into = new Relocation(mirrored);
  const moved = Object.entries(childEnvironment()).flatMap(([name, value = '']) =>
    /^(PWD|HOME|TUTTI_HOME)$/.test(name) || into.inText(value) === value ? [] : [[name, into.inText(value)]],
  );
  return Object.fromEntries(moved);
}
