import { type ChildProcess, spawn } from 'node:child_process';
import fs from 'node:fs';
import { apartFromOtherEditors, extensions, userData } from './profile';
import { onPath } from './programs';

const MAC_APPLICATION = '/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code';

/** The `code` command, if it can open a window on this machine. */
export function findDesktop(): string | undefined {
  const { DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  if (process.platform === 'linux' && (WSL_DISTRO_NAME || !(DISPLAY || WAYLAND_DISPLAY))) return undefined;
  const found = ['code', 'code-insiders', 'codium'].map(onPath);
  // In a remote window's terminal, `code` only sends messages to that window.
  return [...found, MAC_APPLICATION].find((file) => file && fs.existsSync(file) && !file.includes('remote-cli'));
}

/** With a profile of its own, it starts a new instance, which takes this environment. */
export function spawnDesktop(code: string, profile: string, env: NodeJS.ProcessEnv, args: string[]): ChildProcess {
  const all = ['--user-data-dir', userData(profile), '--extensions-dir', extensions(profile), ...args];
  if (process.getuid?.() === 0) all.push('--no-sandbox');
  const options = { env: apartFromOtherEditors(env), stdio: 'inherit' } as const;
  if (process.platform !== 'win32') return spawn(code, all, options);
  // There it is a batch file, which only a shell can run.
  return spawn([code, ...all].map((word) => `"${word}"`).join(' '), { ...options, shell: true });
}
