import path from 'node:path';
import { expect, test } from 'vitest';
import { WorkspacePaths } from '../../../src/engine/work-area/paths';

const pathsOf = (platform, ...roots) =>
  new WorkspacePaths(
    roots.map((root) => ({ name: platform.basename(root), path: root })),
    async (file) => file,
    platform,
  );

const windows = pathsOf(path.win32, 'C:\\code\\app');
const twoDrives = pathsOf(path.win32, 'C:\\code\\app', 'D:\\lib', '\\\\server\\share\\docs');
const posix = pathsOf(path.posix, '/code/app');
const nested = pathsOf(path.posix, '/code/app', '/code/app/lib', '/other/app');

test.each([
  ['src/a.ts', 'C:\\code\\app\\src\\a.ts', 'src/a.ts', windows],
  ['src\\a.ts', 'C:\\code\\app\\src\\a.ts', 'src/a.ts', windows],
  ['c:/CODE/app/a.ts', 'c:\\CODE\\app\\a.ts', 'a.ts', windows],
  ['.', 'C:\\code\\app', '.', windows],
  ['lib\\a.ts', 'D:\\lib\\a.ts', 'lib/a.ts', twoDrives],
  ['docs/a.md', '\\\\server\\share\\docs\\a.md', 'docs/a.md', twoDrives],
  ['a.ts', 'C:\\code\\app\\a.ts', 'app/a.ts', twoDrives],
  ['..a', '/code/app/..a', '..a', posix],
  ['app/a', '/code/app/app/a', 'app/a', posix],
  ['app/lib/a', '/code/app/lib/a', 'lib/a', nested],
  ['/other/app/a', '/other/app/a', '/other/app/a', nested],
])('%s is %s, and its label leads back to it', async (written, file, label, paths) => {
  expect(await paths.resolve(written)).toEqual({ file, label, root: expect.anything() });
  expect((await paths.resolve(label)).file.toLowerCase()).toBe(file.toLowerCase());
});

test.each([
  ['..\\app2\\a', windows],
  ['D:\\code\\app\\a', windows],
  ['\\\\server\\share\\a', windows],
  ['lib/../a', twoDrives],
  ['/code/app2/a', posix],
  ['a/../../b', posix],
])('%s is outside the workspace', async (written, paths) => {
  expect((await paths.resolve(written)).root).toBeUndefined();
});

test('the folders above a file stop short of its root', () => {
  expect(windows.foldersAbove('C:\\code\\app\\a\\b\\c')).toEqual(['C:\\code\\app\\a\\b', 'C:\\code\\app\\a']);
  expect(windows.foldersAbove('D:\\a\\b')).toEqual([]);
});
