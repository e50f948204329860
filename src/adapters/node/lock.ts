import fs from 'node:fs';
import os from 'node:os';
import { hasCode, isAlive } from './system';

// A lock names its process, so it is free the moment that process dies, and stays held while a laptop sleeps.
// Locks that go by a heartbeat get both of those wrong.

const heldHere = new Set<string>();

/** Its maker has had long enough to write its process id into it. */
const UNWRITTEN_MS = 2000;

export function isLocked(file: string): boolean {
  const stat = fs.statSync(file, { throwIfNoEntry: false });
  const pid = stat && holderOf(file);
  if (!stat || pid === undefined) return false;
  if (!pid) return Date.now() - stat.mtimeMs < UNWRITTEN_MS;
  if (pid === process.pid) return heldHere.has(file);
  const madeBeforeBoot = stat.mtimeMs < Date.now() - os.uptime() * 1000 - UNWRITTEN_MS;
  return !madeBeforeBoot && isAlive(pid);
}

/** Its holder may let go at any moment. */
function holderOf(file: string): number | undefined {
  try {
    return Number(fs.readFileSync(file, 'utf8'));
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

export function lock(file: string): boolean {
  try {
    if (fs.existsSync(file) && !isLocked(file)) fs.unlinkSync(file);
    fs.writeFileSync(file, String(process.pid), { flag: 'wx' });
  } catch (error) {
    if (hasCode(error, 'EEXIST', 'ENOENT')) return false;
    // A full disk takes the name and not the process id.
    if (hasCode(error, 'ENOSPC', 'EDQUOT', 'EFBIG')) fs.rmSync(file, { force: true });
    throw error;
  }
  heldHere.add(file);
  return true;
}

export function unlock(file: string): void {
  heldHere.delete(file);
  fs.rmSync(file, { force: true });
}
