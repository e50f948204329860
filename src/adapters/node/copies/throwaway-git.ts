import fs from 'node:fs';
import path from 'node:path';
import { git } from '../git';
import { namesIn } from '../home';

const SHARED = /^(config|packed-refs|refs|reftable|shallow|info)$/;
const OF_THE_WORKTREE = /^(HEAD|index|sharedindex\..*)$/;

/** The last value wins. The index was made for other inodes, but the copy's files have the same sizes and times. */
const SETTINGS = `
[core]
bare = false
worktree = ..
fsmonitor = false
untrackedCache = false
trustctime = false
checkStat = minimal
[gc]
auto = 0
[maintenance]
auto = false
`;

/** Gives a copy the user's history, branches and index, in a git directory that only borrows their objects. */
export async function copyRepository(from: string, to: string, signal: AbortSignal): Promise<void> {
  const answer = await git(['rev-parse', '--git-dir', '--git-common-dir'], { cwd: from, signal });
  const [own = '', common = ''] = answer
    .toString()
    .split('\n')
    .map((line) => path.resolve(from, line));
  const gitDir = path.join(to, '.git');
  fs.mkdirSync(path.join(gitDir, 'objects', 'info'), { recursive: true });
  const copy = (folder: string, wanted: RegExp): Promise<void>[] =>
    namesIn(folder)
      .filter((name) => wanted.test(name))
      .map((name) =>
        fs.promises.cp(path.join(folder, name), path.join(gitDir, name), {
          recursive: true,
          dereference: true,
          preserveTimestamps: true,
          filter: (file) => !file.endsWith('.lock'),
        }),
      );
  await Promise.all([...copy(common, SHARED), ...copy(own, OF_THE_WORKTREE)]);
  fs.writeFileSync(path.join(gitDir, 'objects', 'info', 'alternates'), `${path.join(common, 'objects')}\n`);
  fs.appendFileSync(path.join(gitDir, 'config'), SETTINGS);
}
