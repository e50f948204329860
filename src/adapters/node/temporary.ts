import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Linux's numbers for these file systems, as statfs(2) lists them. */
const [TMPFS, RAMFS, OVERLAYFS] = [0x01021994, 0x858458f6, 0x794c7630];

const IN_MEMORY = 'is held in memory, and goes at the next restart';
const FLEETING_FILE_SYSTEMS: Record<number, string> = {
  [TMPFS]: IN_MEMORY,
  [RAMFS]: IN_MEMORY,
  [OVERLAYFS]: "is on a container's own disk, and goes when the container is rebuilt",
};

/** A warning for a home folder that will not last, if this is one. */
export function warningIfTemporary(folder: string): string | undefined {
  const fromTemporary = path.relative(fs.realpathSync.native(os.tmpdir()), folder);
  const isInTemporary = !fromTemporary.startsWith('..') && !path.isAbsolute(fromTemporary);
  const why =
    (process.platform === 'linux' && FLEETING_FILE_SYSTEMS[fs.statfsSync(folder).type]) ||
    (isInTemporary && "is in the system's temporary folder, which may be emptied at any time");
  const advice = 'Set TUTTI_HOME to a folder that lasts, or export the chats that you want to keep.';
  return why ? `Chats and memory are kept in ${folder}, which ${why}. ${advice}` : undefined;
}
