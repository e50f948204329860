import fs from 'node:fs';
import path from 'node:path';
import { changesNothing } from '../../../engine/changes/edit';
import type { FileContent } from '../../../engine/ports/files';
import type { DiskChange, Mirrored, Scan } from '../../../engine/ports/snapshots';
import { Problem } from '../../../engine/problem';
import { listOf } from '../../../engine/wording';
import { Relocation } from '../../../engine/work-area/relocation';
import { MEGABYTE } from '../../../protocol/settings';
import { isRealFolder, readFromDisk, statOf } from '../disk';
import { excessOf } from '../shadow';
import { copyEntry, inSlices, isUnreadable, makeLink, stampOf } from './files';
import { Ignored } from './ignored';
import { joined, type Survey, survey } from './survey';
import { copyRepository } from './throwaway-git';

const MOST_GIGABYTES = 10;
/** A file's times move in ticks, so one that is stamped with the present could be changed unseen. */
const TICK_SECONDS = 0.02;

/** A file in the copy, and where its bytes came from: the user's file as it then was, or memory. */
type Entry = { stamp: string } & ({ source: string } | { content: FileContent });

interface Place {
  /** The copy's own folder. */
  folder: string;
  mirrored: readonly Mirrored[];
  /** Tutti's own folder, which may lie in the workspace. */
  home: string;
  maxFileMb(): number;
}

/** The workspace's files in another folder. It knows what it put there, and so what a command has changed. */
export class DiskCopy {
  ignored: Ignored;
  /** What git ignored in the copy after the last command, by the user's paths. */
  private products: string[] = [];
  private readonly into: Relocation;
  private readonly back: Relocation;
  /** By the user's paths. */
  private readonly entries = new Map<string, Entry>();
  /** The folders that this update has found to be real ones. */
  private readonly realFolders = new Set<string>();
  private readonly tooLarge = new Set<string>();

  constructor(readonly place: Place) {
    this.into = new Relocation(place.mirrored);
    this.back = this.into.reversed();
    this.ignored = new Ignored(this.into);
  }

  /** Makes it a copy of the disk, with nothing left of any earlier use. */
  async fill(signal: AbortSignal): Promise<void> {
    this.realFolders.clear();
    for (const { to } of this.place.mirrored) this.makeFolder(to);
    const [found] = await Promise.all([
      this.surveyWorkspace(signal),
      this.entries.size && this.removeLeftovers(signal),
    ]);
    await this.copyFiles(found.files, new Map(), true, signal);
    this.ignored = new Ignored(this.into);
    await this.ignored.bring(found.ignored, signal);
    for (const repository of found.repositories) await copyRepository(repository, this.inCopy(repository), signal);
  }

  /** Follows what has changed on disk since. */
  async follow(overlay: ReadonlyMap<string, unknown>, signal: AbortSignal): Promise<void> {
    await this.copyFiles((await this.surveyWorkspace(signal)).files, overlay, false, signal);
  }

  /** Puts private edits and unsaved text in place of the disk's files. `null` deletes one. */
  async lay(overlay: ReadonlyMap<string, FileContent | null>): Promise<void> {
    this.realFolders.clear();
    // Deletions go first, since a folder may be about to take a file's name.
    for (const [file, content] of [...overlay].sort(([, left], [, right]) => Number(!!left) - Number(!!right))) {
      const [target, entry] = [this.into.ofPath(file), this.entries.get(file)];
      if (!target || (entry && 'content' in entry && changesNothing({ before: entry.content, after: content })))
        continue;
      await this.ignored.unshare(undefined, target);
      this.remove(file);
      if (!content) continue;
      this.clearWayTo(target);
      if (content.link) makeLink(file, target, content.bytes.toString(), this.into);
      else fs.writeFileSync(target, content.bytes, { flag: 'wx' });
      if (!content.link && content.mode !== undefined) fs.chmodSync(target, content.mode);
      this.entries.set(file, { stamp: this.stampAsNew(target), content });
    }
  }

  /** What commands have changed in the copy since the last look, by the user's paths. */
  async changes(): Promise<Scan> {
    const { files, ignored } = await this.surveyCopy();
    this.products = ignored;
    const suspects = new Map<string, fs.Stats | undefined>();
    await inSlices(new Set([...this.entries.keys(), ...files]), undefined, (file) => {
      const stat = this.statInCopy(file);
      if ((stat && stampOf(stat)) !== this.entries.get(file)?.stamp) suspects.set(file, stat);
    });
    return this.describe(suspects);
  }

  ensureFolder(folder: string): void {
    const target = this.into.ofPath(folder);
    if (target && !fs.existsSync(target)) this.makeFolder(target);
  }

  isIgnored(file: string): boolean {
    return !this.entries.has(file) && this.products.some((product) => (file + path.sep).startsWith(product + path.sep));
  }

  private describe(suspects: Map<string, fs.Stats | undefined>): Scan {
    const limit = this.place.maxFileMb();
    const sizeOf = (file: string): number => Math.max(suspects.get(file)?.size ?? 0, statOf(file)?.size ?? 0);
    const large = new Set([...suspects.keys()].filter((file) => sizeOf(file) > limit * MEGABYTE));
    const small = [...suspects].filter(([file]) => !large.has(file));
    const bytes = small.reduce((sum, [file]) => sum + sizeOf(file), 0);
    const excess = excessOf(small.length, bytes);
    if (excess) {
      const gap = `A command changed ${excess}, too much to merge. None of that is kept: have git ignore the files, or remove them.`;
      return { changes: [], gaps: [gap] };
    }

    const changes: DiskChange[] = [];
    const overtaken: string[] = [];
    for (const [file, stat] of small) {
      const entry = this.entries.get(file);
      const source = statOf(file);
      if (entry && 'source' in entry && entry.source !== (source && stampOf(source))) {
        // The bytes that the command started from are gone, so nothing can be merged.
        overtaken.push(file);
        continue;
      }
      const before = entry && 'content' in entry ? entry.content : (entry && readFromDisk(file)) || null;
      const after = stat ? this.readInCopy(file, before) : null;
      if (stat && after) this.entries.set(file, { stamp: stampOf(stat), content: after });
      else this.entries.delete(file);
      if (!changesNothing({ before, after })) changes.push({ file, before, after });
    }

    const untold = [...large].filter((file) => !this.tooLarge.has(file));
    for (const file of untold) this.tooLarge.add(file);
    const gaps = [
      untold.length && `Past ${limit} MB (maxFileMb), so the change is not kept: ${listOf(untold)}.`,
      overtaken.length && `The user changed these meanwhile, so this change to them is not kept: ${listOf(overtaken)}.`,
    ];
    return { changes, gaps: gaps.filter((gap) => typeof gap === 'string') };
  }

  private async copyFiles(
    files: string[],
    overlay: ReadonlyMap<string, unknown>,
    keepsTimes: boolean,
    signal: AbortSignal,
  ): Promise<void> {
    this.realFolders.clear();
    const present = new Set(files);
    for (const file of this.entries.keys()) if (!present.has(file) && !overlay.has(file)) this.remove(file);
    let bytes = 0;
    await inSlices(files, signal, async (file) => {
      if (overlay.has(file)) return;
      const [stat, entry, target] = [statOf(file), this.entries.get(file), this.inCopy(file)];
      const source = stat && stampOf(stat);
      if (entry && 'source' in entry && entry.source === source) return;
      if (entry) this.remove(file);
      if (!source || !(stat.isFile() || stat.isSymbolicLink())) return;
      bytes += stat.size;
      if (bytes > MOST_GIGABYTES * 1024 * MEGABYTE)
        throw new Problem(`The files that git does not ignore take more than ${MOST_GIGABYTES} GB.`);
      // During a fill the way is clear. Later, a command may have put anything there.
      if (keepsTimes) this.makeFolder(path.dirname(target));
      else this.clearWayTo(target);
      try {
        await copyEntry(file, target, stat, this.into);
        this.entries.set(file, { source, stamp: keepsTimes ? stampOf(fs.lstatSync(target)) : this.stampAsNew(target) });
      } catch (error) {
        if (!isUnreadable(error)) throw error;
      }
    });
  }

  /** For a copy that is used again: all goes but the files that are still exactly as they were copied. */
  private async removeLeftovers(signal: AbortSignal): Promise<void> {
    this.products = [];
    this.tooLarge.clear();
    const holders = new Set<string>();
    await inSlices(this.entries, signal, ([file, entry]) => {
      const stat = this.statInCopy(file);
      if ('content' in entry || !stat || stampOf(stat) !== entry.stamp) this.entries.delete(file);
      else for (let above = path.dirname(file); !holders.has(above); above = path.dirname(above)) holders.add(above);
    });
    const sweep = async (folder: string): Promise<void> => {
      for (const entry of await fs.promises.readdir(this.inCopy(folder), { withFileTypes: true })) {
        const file = folder + path.sep + entry.name;
        if (entry.isDirectory() && holders.has(file)) await sweep(file);
        else if (!this.entries.has(file)) await fs.promises.rm(this.inCopy(file), { recursive: true, force: true });
      }
    };
    for (const { from } of this.place.mirrored) await sweep(from);
    // One that was behind a link went with the link.
    for (const file of this.entries.keys()) if (!statOf(this.inCopy(file))) this.entries.delete(file);
  }

  private async surveyWorkspace(signal: AbortSignal): Promise<Survey> {
    const options = { blank: this.blankGitDir(), trustsRepository: true, signal };
    const found = joined(await Promise.all(this.place.mirrored.map(({ from }) => survey(from, options))));
    const isUsers = (file: string): boolean => !(file + path.sep).startsWith(this.place.home + path.sep);
    return { ...found, files: found.files.filter(isUsers), ignored: found.ignored.filter(isUsers) };
  }

  /** By the user's paths. */
  private async surveyCopy(): Promise<Pick<Survey, 'files' | 'ignored'>> {
    const options = { blank: this.blankGitDir(), trustsRepository: false };
    const folders = this.place.mirrored.map(({ to }) => to).filter((to) => statOf(to)?.isDirectory());
    const found = joined(await Promise.all(folders.map((folder) => survey(folder, options))));
    const asUsers = (files: string[]): string[] => files.map((file) => this.back.ofPath(file) as string);
    return { files: asUsers(found.files), ignored: asUsers(found.ignored) };
  }

  private blankGitDir(): string {
    const gitDir = path.join(this.place.folder, 'blank.git');
    if (!fs.existsSync(gitDir)) {
      for (const name of ['objects', 'refs']) fs.mkdirSync(path.join(gitDir, name), { recursive: true });
      fs.writeFileSync(path.join(gitDir, 'HEAD'), 'ref: refs/heads/main\n');
    }
    return gitDir;
  }

  private inCopy(file: string): string {
    return this.into.ofPath(file) as string;
  }

  private statInCopy(file: string): fs.Stats | undefined {
    const stat = statOf(this.inCopy(file));
    return stat?.isFile() || stat?.isSymbolicLink() ? stat : undefined;
  }

  /** As it would be had the command run in the workspace. */
  private readInCopy(file: string, before: FileContent | null): FileContent | null {
    const target = this.inCopy(file);
    const content = isRealFolder(path.dirname(target)) ? readFromDisk(target) : null;
    if (!content) return null;
    // A file that was written with no mode has the system's default, which is no change of mode.
    const hasDefaultMode = before && before.mode === undefined && !((content.mode ?? 0) & 0o111);
    return { ...content, bytes: this.back.inBytes(content.bytes), mode: hasDefaultMode ? undefined : content.mode };
  }

  /** Newer than anything that was built in the copy before. */
  private stampAsNew(target: string): string {
    const time = Date.now() / 1000 - TICK_SECONDS;
    fs.lutimesSync(target, time, time);
    return stampOf(fs.lstatSync(target));
  }

  private remove(file: string): void {
    const target = this.inCopy(file);
    this.entries.delete(file);
    if (this.statInCopy(file) && isRealFolder(path.dirname(target))) fs.unlinkSync(target);
  }

  private clearWayTo(target: string): void {
    this.makeFolder(path.dirname(target));
    fs.rmSync(target, { recursive: true, force: true });
    this.realFolders.delete(target);
  }

  /** Whatever else has its name gives way, since a write through a link could reach the user's files. */
  private makeFolder(folder: string): void {
    if (this.realFolders.has(folder) || folder === this.place.folder) return;
    this.makeFolder(path.dirname(folder));
    const stat = statOf(folder);
    if (stat && !stat.isDirectory()) fs.unlinkSync(folder);
    if (!stat?.isDirectory()) fs.mkdirSync(folder);
    this.realFolders.add(folder);
  }
}
