import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Relocation } from '../../../engine/work-area/relocation';
import { hasCode } from '../programs';

const SLICE_MS = 10;
/** Any other copy truncates its target first, which makes ext4 flush it on closing and takes twice as long. */
const AS_A_NEW_FILE = fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL;

/** Synchronous calls are the quickest way through many small files. Between slices of them, the host gets a turn. */
export async function inSlices<Item>(
  items: Iterable<Item>,
  signal: AbortSignal | undefined,
  work: (item: Item) => void,
): Promise<void> {
  let since = performance.now();
  for (const item of items) {
    work(item);
    if (performance.now() - since < SLICE_MS) continue;
    await breathe();
    signal?.throwIfAborted();
    since = performance.now();
  }
}

/** It changes whenever the file does. */
export function stampOf({ size, mtimeMs, ctimeMs, mode }: fs.Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs} ${mode}`;
}

export function isUnreadable(error: unknown): boolean {
  return hasCode(error, 'ENOENT', 'EACCES');
}

/** Copies a file, by reflink where the disk can and never by hard link, or a link, or makes an empty folder. */
export function copyEntry(from: string, to: string, stat: fs.Stats, into: Relocation): void {
  if (stat.isDirectory()) fs.mkdirSync(to, { recursive: true });
  else if (stat.isSymbolicLink()) makeLink(from, to, fs.readlinkSync(from), into);
  else if (stat.isFile()) {
    try {
      fs.copyFileSync(from, to, AS_A_NEW_FILE);
    } catch (error) {
      // Where the disk ignores case, git may list one file under two names.
      if (!hasCode(error, 'EEXIST')) throw error;
    }
    // Build tools and git tell by the time what is up to date.
    fs.utimesSync(to, stat.atimeMs / 1000, stat.mtimeMs / 1000);
  }
}

/** A link into the workspace leads into the copy, and any other to where it led. */
export function makeLink(from: string, to: string, written: string, into: Relocation): void {
  const leadsTo = path.resolve(path.dirname(from), written);
  const inCopy = into.ofPath(leadsTo);
  const target = inCopy && !path.isAbsolute(written) ? written : (inCopy ?? leadsTo);
  // Only Windows minds the kind, and lets anyone make a junction.
  const isFolder = process.platform === 'win32' && fs.statSync(leadsTo, { throwIfNoEntry: false })?.isDirectory();
  fs.symlinkSync(target, to, isFolder ? 'junction' : 'file');
}
