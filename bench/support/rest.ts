import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';

const LOOK_MS = 1000;

const idleMs = () => os.cpus().reduce((sum, { times }) => sum + times.idle, 0) / os.cpus().length;

/** Waits until the processors have been four fifths idle for a second. */
export async function machineAtRest() {
  const idleShare = async () => {
    const before = idleMs();
    await sleep(LOOK_MS);
    return (idleMs() - before) / LOOK_MS;
  };
  await expect.poll(idleShare, { timeout: 60_000 }).toBeGreaterThan(0.8);
}
