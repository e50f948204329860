import fs from 'node:fs';
import path from 'node:path';
import { DEPENDENCY_FOLDERS } from '../../../engine/work-area/dependencies';
import type { Relocation } from '../../../engine/work-area/relocation';
import { MEGABYTE } from '../../../protocol/settings';
import { statOf } from '../disk';
import { copyEntry, inSlices, isUnreadable } from './files';

/** For each ignored file or folder, and four times as much for all of them. */
const MOST = { files: 2000, bytes: 50 * MEGABYTE };
/** These folders of a dependency folder are made anew, since they hold its links and the files that name its place. */
const OPENED = /^(@.*|\.bin|bin|Scripts|lib|lib64|Lib|python[\d.]+t?|site-packages|composer)$/;
const OPENED_IN_NODE_MODULES = /^(@.*|\.bin)$/;
/** Tools write to these as they run, and do without them. */
const CACHES = /^(\.cache|\.vite|\.vite-temp|\.vitest|\.tmp|\.astro|__pycache__)$/;

/** A copy's share of what git ignores: links to installed dependencies, and copies of the rest where that is small. */
export class Ignored {
  /** What was too large to copy. */
  readonly leftOut: string[] = [];
  /** By the link, the user's folder that it leads to. */
  private readonly links = new Map<string, string>();
  private readonly left = { files: 4 * MOST.files, bytes: 4 * MOST.bytes };

  constructor(private readonly into: Relocation) {}

  get sharesDependencies(): boolean {
    return this.links.size > 0;
  }

  /** `sources` are the workspace's ignored files and folders. */
  async bring(sources: string[], signal: AbortSignal): Promise<void> {
    const isFolder = (source: string): number => Number(statOf(source)?.isDirectory() ?? false);
    // Single files, such as .env, are the likeliest to be needed.
    const filesFirst = sources.toSorted((left, right) => isFolder(left) - isFolder(right));
    await inSlices(filesFirst, signal, async (source) => {
      const target = this.into.ofPath(source) as string;
      if (CACHES.test(path.basename(source))) return;
      fs.mkdirSync(path.dirname(target), { recursive: true });
      try {
        if (holdsDependencies(source)) await this.link(source, target);
        else await this.copyIfSmall(source);
      } catch (error) {
        if (!isUnreadable(error)) throw error;
      }
    });
  }

  /** Puts copies in place of the links, or of the one on the way to `file`, so that no write goes through them. */
  async unshare(signal?: AbortSignal, file?: string): Promise<void> {
    for (const [link, source] of this.links) {
      if (file && !file.startsWith(link + path.sep)) continue;
      if (statOf(link)?.isSymbolicLink() && path.resolve(fs.readlinkSync(link)) === source) {
        const draft = `${link}.copying`;
        fs.rmSync(draft, { recursive: true, force: true });
        await inSlices(walk(source), signal, ([inner, stat]) =>
          copyEntry(inner, draft + inner.slice(source.length), stat, this.into),
        );
        fs.unlinkSync(link);
        fs.renameSync(draft, link);
      }
      this.links.delete(link);
    }
  }

  private async link(folder: string, target: string): Promise<void> {
    const opened = folder.includes('node_modules') ? OPENED_IN_NODE_MODULES : OPENED;
    fs.mkdirSync(target, { recursive: true });
    for (const name of fs.readdirSync(folder)) {
      const [from, to] = [path.join(folder, name), path.join(target, name)];
      const stat = statOf(from);
      if (!stat || CACHES.test(name)) continue;
      if (stat.isDirectory() && opened.test(name)) await this.link(from, to);
      else if (stat.isDirectory()) {
        fs.symlinkSync(from, to, 'junction');
        this.links.set(to, from);
      } else if (stat.isFile() && stat.size < MEGABYTE) {
        // A script's first line, or an editable install, would lead back to the user's files.
        fs.writeFileSync(to, this.into.inBytes(fs.readFileSync(from)), { mode: stat.mode });
      } else await copyEntry(from, to, stat, this.into);
    }
  }

  private async copyIfSmall(source: string): Promise<void> {
    const entries: [string, fs.Stats][] = [];
    let bytes = 0;
    for (const entry of walk(source)) {
      bytes += entry[1].size;
      if (
        entries.push(entry) > Math.min(MOST.files, this.left.files) ||
        bytes > Math.min(MOST.bytes, this.left.bytes)
      ) {
        this.leftOut.push(source);
        return;
      }
    }
    this.left.files -= entries.length;
    this.left.bytes -= bytes;
    for (const [file, stat] of entries) await copyEntry(file, this.into.ofPath(file) as string, stat, this.into);
  }
}

/** A folder of them may itself be a link, and a Python environment may have any name. */
function holdsDependencies(source: string): boolean {
  const isNamedSo = DEPENDENCY_FOLDERS.includes(path.basename(source));
  return isNamedSo
    ? (fs.statSync(source, { throwIfNoEntry: false })?.isDirectory() ?? false)
    : fs.existsSync(path.join(source, 'pyvenv.cfg'));
}

/** A folder comes before what it holds. */
function* walk(source: string): Generator<[string, fs.Stats]> {
  const stat = statOf(source);
  if (!stat) return;
  yield [source, stat];
  if (stat.isDirectory()) for (const name of fs.readdirSync(source)) yield* walk(path.join(source, name));
}
