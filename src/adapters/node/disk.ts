import fs from 'node:fs';
import path from 'node:path';
import { sameContent } from '../../engine/changes/merge';
import type { FileContent, FileInfo, Files, FolderEntry } from '../../engine/ports/files';
import { Problem } from '../../engine/problem';
import { newId } from '../../protocol/ids';
import { hasCode, isAlive } from './system';

// These calls are synchronous: on a local file each takes less time than a trip through the thread pool.

export function statOf(file: string): fs.Stats | undefined {
  return ifThere(fs.lstatSync, file);
}

export function statBehindLinks(file: string): fs.Stats | undefined {
  return ifThere(fs.statSync, file);
}

function ifThere(stat: typeof fs.statSync, file: string): fs.Stats | undefined {
  try {
    return stat(file, { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function permissionsOf(stat: fs.Stats): number {
  return stat.mode & 0o7777;
}

export function readFromDisk(file: string): FileContent | null {
  const stat = statOf(file);
  if (stat?.isSymbolicLink()) return { bytes: fs.readlinkSync(file, 'buffer'), link: true };
  return stat?.isFile() ? { bytes: fs.readFileSync(file), mode: permissionsOf(stat) } : null;
}

/** Readers see the old file or the new one. A write that fails halfway, as on a full disk, leaves the old. */
export function writeAtomically(file: string, { bytes, mode, link }: FileContent, owner?: fs.Stats): void {
  const temporary = path.join(path.dirname(file), `.${newId('tutti')}.${process.pid}.tmp`);
  try {
    if (link) fs.symlinkSync(bytes, temporary);
    else fs.writeFileSync(temporary, bytes, { mode, flag: 'wx' });
    if (!link && owner && process.getuid?.() === 0) fs.chownSync(temporary, owner.uid, owner.gid);
    if (!link && mode !== undefined) fs.chmodSync(temporary, mode);
    fs.renameSync(temporary, file);
  } catch (error) {
    fs.rmSync(temporary, { force: true });
    throw error;
  }
}

function realPathOf(file: string): string {
  try {
    return fs.realpathSync.native(file);
  } catch (error) {
    if (hasCode(error, 'ELOOP')) throw new Problem(`${file} is a link that leads back to itself.`);
    if (!hasCode(error, 'ENOENT', 'ENOTDIR') || path.dirname(file) === file) throw error;
  }
  const folder = realPathOf(path.dirname(file));
  const inRealFolder = path.join(folder, path.basename(file));
  // Writing through a link that leads nowhere would create its target.
  return statOf(inRealFolder)?.isSymbolicLink()
    ? realPathOf(path.resolve(folder, fs.readlinkSync(inRealFolder)))
    : inRealFolder;
}

/** Whether no link lies on the way to it. */
export function isRealFolder(folder: string): boolean {
  return realPathOf(folder) === folder;
}

/** Files on disk, with no editor in between. */
export class DiskFiles implements Files {
  constructor(readonly encodingOf: (file: string) => string) {}

  async realPath(file: string): Promise<string> {
    return realPathOf(file);
  }

  async info(file: string): Promise<FileInfo | null> {
    const stat = statOf(file);
    if (!stat) return null;
    if (stat.isDirectory()) return { kind: 'folder', size: 0 };
    if (stat.isSymbolicLink()) return { kind: 'link', size: stat.size };
    return { kind: stat.isFile() ? 'file' : 'special', size: stat.size };
  }

  async read(file: string): Promise<FileContent | null> {
    // What lies behind a folder that has become a link is another file.
    return isRealFolder(path.dirname(file)) ? readFromDisk(file) : null;
  }

  async list(folder: string): Promise<FolderEntry[]> {
    return fs
      .readdirSync(folder, { withFileTypes: true })
      .map((entry) => ({ name: entry.name, isFolder: entry.isDirectory() }));
  }

  async replace(file: string, expected: FileContent | null, next: FileContent | null): Promise<boolean> {
    if (!sameContent(readFromDisk(file), expected)) return false;
    // A folder on the way may have become a link since the path was allowed.
    const folder = path.dirname(file);
    if (!isRealFolder(folder)) throw new Problem(`${folder} is now a link to another place.`);
    const stat = statOf(file);
    if (!next) {
      if (expected) fs.unlinkSync(file);
      return true;
    }
    if (stat && !expected) throw new Problem('A folder or a special file has its name. Move that away first.');
    // A rename would get past a file's own protection.
    const changesBytes = stat?.isFile() && !sameContent(expected, next);
    if (changesBytes && next.mode === expected?.mode) fs.accessSync(file, fs.constants.W_OK);
    if (!stat) fs.mkdirSync(folder, { recursive: true });
    const mode = next.mode ?? (stat?.isFile() ? permissionsOf(stat) : undefined);
    writeAtomically(file, { ...next, mode }, stat);
    return true;
  }

  async removeLeftovers(folder: string): Promise<void> {
    for (const name of statOf(folder)?.isDirectory() ? fs.readdirSync(folder) : []) {
      const pid = /^\.tutti_\w+\.(\d+)\.tmp$/.exec(name)?.[1];
      if (pid && !isAlive(Number(pid))) fs.rmSync(path.join(folder, name), { force: true });
    }
  }

  async removeEmptyFolder(folder: string): Promise<boolean> {
    try {
      fs.rmdirSync(folder);
      return true;
    } catch {
      return false;
    }
  }

  unsaved(): string[] {
    return [];
  }

  async save(_file: string): Promise<boolean> {
    return true;
  }

  onSaved(_listener: (file: string, bytes: Buffer) => void): () => void {
    return () => {};
  }
}
