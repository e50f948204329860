import fs from 'node:fs';
import path from 'node:path';
import type { Git, WorkKind } from '../../engine/ports/git';
import { Problem } from '../../engine/problem';
import { statOf } from './disk';
import { git, readObjects } from './git';
import { gitFolderAt, startsPrograms } from './git-folder';

const MOST_MOVES = 200;
/** To list the files of a whole long history is not worth the wait. */
const LONGEST_LISTING_MS = 2000;

const OTHERS = ['ls-files', '--others', '--exclude-standard', '--directory', '--no-empty-directory'];
const LISTINGS: Record<WorkKind, (targets: readonly string[]) => string[]> = {
  unstaged: (paths) => ['diff-files', '--numstat', '--', ...paths],
  uncommitted: (paths) => ['diff-index', '--numstat', 'HEAD', '--', ...paths],
  untracked: (paths) => [...OTHERS, '--', ...paths],
  ignored: (paths) => [...OTHERS, '--ignored', '--', ...paths],
  stashes: () => ['stash', 'list'],
  commits: (branches) => [
    ...['log', '--format=%h %s', '--ignore-missing', ...branches.map((name) => `refs/heads/${name}`), '--not'],
    ...[...branches.map((name) => `--exclude=${name}`), '--branches', '--remotes', '--tags', '--'],
  ],
};

export function topOfRepository(folder: string): string | undefined {
  if (statOf(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : topOfRepository(path.dirname(folder));
}

function headFileOf(inside: string): string | undefined {
  const folder = topOfRepository(inside);
  if (!folder) return undefined;
  const real = gitFolderAt(folder);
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

  async uncommitted(root, onlyStaged): Promise<string[] | undefined> {
    const top = topOfRepository(root);
    if (!top) return undefined;
    const args = ['-c', 'core.fsmonitor=false', 'status', '--porcelain', '-z', '--no-renames', '-uall', '--', '.'];
    const entries = (await git(args, { cwd: root })).toString().split('\0');
    return entries
      .filter((entry) => (onlyStaged ? /^[^ ?]/.test(entry) : entry))
      .map((entry) => path.join(top, entry.slice('XY '.length)));
  },

  startsPrograms,

  async workAt(folder, kind, targets): Promise<string[]> {
    // Even to list changes would then run what the user has not yet approved.
    if (startsPrograms(folder)) throw new Problem("The repository's settings start programs.");
    const listing = await ask(folder, '-c', 'core.quotePath=false', ...LISTINGS[kind](targets));
    // Unlike a list of names, one of line counts leaves out files that were only touched, without writing the index.
    const lines = listing
      .replace(/^[\d-]+\t[\d-]+\t/gm, '')
      .split('\n')
      .filter(Boolean);
    return kind === 'stashes' && targets.length
      ? lines.filter((line) => targets.includes(line.split(': ')[0] ?? ''))
      : lines;
  },

  async tracked(folder, pathspecs): Promise<string[]> {
    const listing = await ask(folder, '-c', 'core.fsmonitor=false', 'ls-files', '-z', '--', ...pathspecs);
    return listing.split('\0').filter(Boolean);
  },

  async filesInPatch(folder, words): Promise<string[] | undefined> {
    const rest = words.filter((word) => word !== '--check' && word !== '--exit-code');
    const name = rest.splice(0, rest[0] === 'stash' || rest[0] === 'reflog' ? 2 : 1);
    // With the index left as it is, only a look at the text leaves out files that were just touched.
    const options = ['--name-status', '-z', '--format=', ...(name[0] === 'diff' ? ['--text', '-G^'] : [])];
    const settings = ['diff.autoRefreshIndex', 'diff.relative', 'log.showSignature'].flatMap((key) => [
      '-c',
      `${key}=false`,
    ]);
    const signal = AbortSignal.timeout(LONGEST_LISTING_MS);
    const listing = await git([...settings, ...name, ...options, ...rest], { cwd: folder, signal }).then(
      String,
      () => undefined,
    );
    // Other options may have made it print something else, or names from another folder.
    const isList = listing === '' || (listing?.includes('\0') && !listing.includes('\n@@'));
    if (listing === undefined || !isList || rest.some((word) => word.startsWith('--relative'))) return undefined;
    const entries = listing.matchAll(/(?<=^|\W)(?:[RC]\d+\0([^\0]+)|[A-Z]+\d*)\0([^\0]+)/g);
    const top = topOfRepository(folder) ?? folder;
    return [...new Set([...entries].flatMap(([, from, to = '']) => (from ? [from, to] : to)))].map((file) =>
      path.join(top, file),
    );
  },

  async committedAt(root): Promise<number | undefined> {
    const seconds = await ask(root, 'log', '--max-count=1', '--format=%ct');
    return seconds ? Number(seconds) * 1000 : undefined;
  },
};
