import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Command, Shell } from '../../engine/ports';
import { childEnvironment } from './programs';

/** How long output may still arrive after the shell has gone, from a process that got out of its group. */
const DRAIN_MS = 200;

const NON_INTERACTIVE = { PAGER: 'cat', GIT_PAGER: 'cat', GIT_EDITOR: 'true', GIT_TERMINAL_PROMPT: '0', NO_COLOR: '1' };

const isWindows = process.platform === 'win32';

function findShell(): string {
  if (isWindows) return 'powershell.exe';
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter(path.isAbsolute);
  return folders.map((folder) => path.join(folder, 'bash')).find(fs.existsSync) ?? '/bin/sh';
}

/** Runs each command in a process group of its own, so that all of it can be ended. */
export class SystemShell implements Shell {
  private readonly program = findShell();
  readonly description =
    `${path.basename(this.program, '.exe')} on ${isWindows ? 'Windows' : process.platform.replace('darwin', 'macOS')}`;

  run({ command, cwd, onOutput, signal }: Command): Promise<number | null> {
    signal.throwIfAborted();
    const args = isWindows
      ? ['-NoProfile', '-NonInteractive', '-Command', `[Console]::OutputEncoding = [Text.Encoding]::UTF8; ${command}`]
      : ['-c', `exec 2>&1; ${command}`];
    const child = spawn(this.program, args, {
      cwd,
      env: { ...childEnvironment(), ...NON_INTERACTIVE, PWD: cwd },
      stdio: ['ignore', 'pipe', 'pipe'],
      detached: !isWindows,
      windowsHide: true,
    });
    const end = (): void => endTree(child);
    signal.addEventListener('abort', end);
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', onOutput);

    let drain: NodeJS.Timeout | undefined;
    child.on('exit', () => {
      if (!isWindows) end();
      drain = setTimeout(() => {
        child.stdout.destroy();
        child.stderr.destroy();
      }, DRAIN_MS);
    });
    return new Promise<number | null>((resolve, reject) => {
      child.on('error', reject);
      child.on('close', resolve);
    }).finally(() => {
      clearTimeout(drain);
      signal.removeEventListener('abort', end);
    });
  }
}

function endTree({ pid }: ChildProcess): void {
  if (!pid) return;
  if (isWindows) {
    spawn('taskkill', ['/pid', String(pid), '/t', '/f'], {
      env: childEnvironment(),
      stdio: 'ignore',
      windowsHide: true,
    });
    return;
  }
  try {
    process.kill(-pid, 'SIGKILL');
  } catch {
    // Nothing was left in the group.
  }
}
