import fs from 'node:fs';
import path from 'node:path';
import type { Git } from '../../engine/ports';
import { statOf } from './disk';
import { git, readObjects } from './programs';

const MOST_MOVES = 200;

export function topOfRepository(folder: string): string | undefined {
  if (statOf(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : topOfRepository(path.dirname(folder));
}

function headFileOf(inside: string): string | undefined {
  const folder = topOfRepository(inside);
  if (!folder) return undefined;
  const entry = path.join(folder, '.git');
  // In a worktree or a submodule, `.git` is a file that names the real folder.
  const real = statOf(entry)?.isFile()
    ? path.resolve(
        folder,
        fs
          .readFileSync(entry, 'utf8')
          .replace(/^gitdir:/, '')
          .trim(),
      )
    : entry;
  return statOf(path.join(real, 'HEAD')) && path.join(real, 'HEAD');
}

export function isInRepository(folder: string): boolean {
  return headFileOf(folder) !== undefined;
}

/** Nothing where git has no answer: outside a repository, or before its first commit. */
async function ask(root: string, ...args: string[]): Promise<string> {
  if (!headFileOf(root)) return '';
  return git(['-c', 'log.showSignature=false', ...args], { cwd: root }).then(
    (output) => output.toString().trim(),
    () => '',
  );
}

/** The user's own repositories, read and never written. */
export const repositories: Git = {
  topOf: topOfRepository,

  /** Every write asks this, so it reads a file where it can, and starts no process. */
  async branchOf(root): Promise<string | undefined> {
    const file = headFileOf(root);
    if (!file) return undefined;
    let [, branch] = /^ref: refs\/heads\/(.*)/.exec(fs.readFileSync(file, 'utf8')) ?? [];
    // A repository that keeps its references in a reftable leaves this stand-in there.
    if (branch === '.invalid') branch = await ask(root, 'branch', '--show-current');
    return branch || 'a detached HEAD';
  },

  async movesSince(root, time): Promise<{ from: string; to: string }[]> {
    const log = await ask(
      root,
      'reflog',
      `--max-count=${MOST_MOVES}`,
      '--date=unix',
      '--format=%H %gd %gs',
      'HEAD',
      '--',
    );
    const entries = log.split('\n').map((line) => /^(\w+) HEAD@\{(\d+)\} (.*)/.exec(line) ?? []);
    const moves: { from: string; to: string }[] = [];
    for (const [index, [, to = '', seconds, action = '']] of entries.entries()) {
      const from = entries[index + 1]?.[1];
      if (!from || Number(seconds) < Math.floor(time / 1000)) break;
      // A commit moves HEAD to the files; everything else moves the files to HEAD.
      if (/^commit(?! \(merge\))/.test(action)) continue;
      // Each by itself: the log counts in seconds, so the first of them may be from before `time`.
      moves.unshift({ from, to });
    }
    return moves.filter(({ from, to }) => from !== to);
  },

  contentsAt(root, commit, files): Promise<(Buffer | null)[]> {
    const names = files.map((file) => `${commit}:./${path.relative(root, file).replaceAll(path.sep, '/')}`);
    return readObjects(names, { cwd: root });
  },

  async uncommitted(root): Promise<string[] | undefined> {
    const top = topOfRepository(root);
    if (!top) return undefined;
    const args = ['-c', 'core.fsmonitor=false', 'status', '--porcelain', '-z', '--no-renames', '-uall', '--', '.'];
    const entries = (await git(args, { cwd: root })).toString().split('\0');
    return entries.filter(Boolean).map((entry) => path.join(top, entry.slice('XY '.length)));
  },

  async committedAt(root): Promise<number | undefined> {
    const seconds = await ask(root, 'log', '--max-count=1', '--format=%ct');
    return seconds ? Number(seconds) * 1000 : undefined;
  },
};
