import { spawn } from 'node:child_process';
import { Problem } from '../../engine/problem';
import { childEnvironment } from './environment';
import { hasCode } from './system';

export interface GitOptions {
  cwd: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  signal?: AbortSignal;
}

/** Gives git's output, and throws with its complaint. The user's own `GIT_*` variables must not redirect it. */
export function git(args: string[], { cwd, env, input, signal }: GitOptions): Promise<Buffer> {
  const plain = Object.entries(childEnvironment()).filter(([name]) => !name.startsWith('GIT_'));
  return new Promise((resolve, reject) => {
    const child = spawn('git', args, {
      cwd,
      env: { ...Object.fromEntries(plain), GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', LC_ALL: 'C', ...env },
      signal,
      windowsHide: true,
    });
    const output: Buffer[] = [];
    let complaint = '';
    child.stdout.on('data', (chunk) => output.push(chunk));
    child.stderr.on('data', (chunk) => {
      complaint = (complaint + chunk).slice(-1000);
    });
    child.on('error', (error) =>
      reject(hasCode(error, 'ENOENT') ? new Problem('git is not installed, or not on the PATH.') : error),
    );
    child.on('close', (code) =>
      code === 0 ? resolve(Buffer.concat(output)) : reject(new Error(`git failed: ${complaint.trim()}`)),
    );
    // If git ends before it has read everything, its exit code says why.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** The contents of the named git objects, in order; null for one that is missing or is not a file. */
export async function readObjects(names: string[], options: GitOptions): Promise<(Buffer | null)[]> {
  if (!names.length) return [];
  const input = names.map((name) => `${name.replace(/[\r\n]/g, '?')}\n`).join('');
  const output = await git(['cat-file', '--batch'], { ...options, input });
  let at = 0;
  return names.map(() => {
    const headerEnd = output.indexOf('\n', at);
    const [, type, size] = /^[0-9a-f]+ (\w+) (\d+)$/.exec(output.toString('latin1', at, headerEnd)) ?? [];
    at = headerEnd + 1;
    if (!size) return null;
    const bytes = output.subarray(at, at + Number(size));
    at += bytes.length + 1;
    return type === 'blob' ? bytes : null;
  });
}
