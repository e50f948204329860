import fs from 'node:fs';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import type { Relocation } from '../../../engine/work-area/relocation';
import { hasCode } from '../system';

const SLICE_MS = 10;
/** Enough to keep the thread pool copying while this thread does the rest, which takes a third off a fill. */
const LANES = 16;
/** Any other copy truncates its target first, which makes ext4 flush it on closing and takes twice as long. */
const AS_A_NEW_FILE = fs.constants.COPYFILE_FICLONE | fs.constants.COPYFILE_EXCL;

/**
 * For many small files, on which synchronous calls are the quickest: between slices of them, the host gets a turn. Work
 * starts in order, and several items may wait at once. After a failure, all of that has ended before it is thrown.
 */
export async function inSlices<Item>(
  items: Iterable<Item>,
  signal: AbortSignal | undefined,
  work: (item: Item) => void | Promise<void>,
): Promise<void> {
  const waiting = items[Symbol.iterator]();
  const failures: unknown[] = [];
  let since = performance.now();
  const lane = async (): Promise<void> => {
    for (let next = waiting.next(); !next.done && !failures.length; next = waiting.next()) {
      await work(next.value);
      if (performance.now() - since < SLICE_MS) continue;
      await breathe();
      signal?.throwIfAborted();
      since = performance.now();
    }
  };
  await Promise.all(Array.from({ length: LANES }, () => lane().catch((error) => failures.push(error))));
  if (failures.length) throw failures[0];
}

/** It changes whenever the file does. */
export function stampOf({ size, mtimeMs, ctimeMs, mode }: fs.Stats): string {
  return `${size} ${mtimeMs} ${ctimeMs} ${mode}`;
}

export function isUnreadable(error: unknown): boolean {
  return hasCode(error, 'ENOENT', 'EACCES');
}

/** Copies a file, by reflink where the disk can and never by hard link, or a link, or makes an empty folder. */
export async function copyEntry(from: string, to: string, stat: fs.Stats, into: Relocation): Promise<void> {
  if (stat.isDirectory()) fs.mkdirSync(to, { recursive: true });
  else if (stat.isSymbolicLink()) makeLink(from, to, fs.readlinkSync(from), into);
  else if (stat.isFile()) {
    try {
      await fs.promises.copyFile(from, to, AS_A_NEW_FILE);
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
