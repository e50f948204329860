import { spawnSync } from 'node:child_process';
import { randomInt } from 'node:crypto';

/** A long `sleep` that no other test runs, and a count of the processes that are running it. */
export function uniqueSleep() {
  const command = `sleep 600.${randomInt(1e9)}`;
  const running = () =>
    spawnSync('ps', ['-axo', 'args='], { encoding: 'utf8' })
      .stdout.split('\n')
      .filter((line) => line.trim() === command).length;
  return { command, running };
}

export const hasSandbox =
  spawnSync('bwrap', ['--unshare-all', '--ro-bind', '/', '/', '--proc', '/proc', 'true']).status === 0;
