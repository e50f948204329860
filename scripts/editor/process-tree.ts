import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 3000;

/** The parent of each running process. */
function parents(): Map<number, number> {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  const living = rows.map((row) => row.trim().split(/\s+/)).filter(([, , state]) => !state?.startsWith('Z'));
  return new Map(living.map(([pid, parent]) => [Number(pid), Number(parent)]));
}

function signalAll(pids: number[], signal: NodeJS.Signals): void {
  for (const pid of pids) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended by itself.
    }
  }
}

/** Ends a process and all that descend from it. A process group would miss an editor's terminals and commands. */
export async function endProcessTree(root: number): Promise<void> {
  const all = [...parents()];
  const family = (pid: number): number[] => [pid, ...all.flatMap(([child, of]) => (of === pid ? family(child) : []))];
  let left = family(root);
  signalAll(left, 'SIGTERM');
  const deadline = Date.now() + PATIENCE_MS;
  while (left.length && Date.now() < deadline) {
    await sleep(50);
    const running = parents();
    left = left.filter((pid) => running.has(pid));
  }
  signalAll(left, 'SIGKILL');
}
