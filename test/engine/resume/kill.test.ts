import { test } from 'vitest';
import { killAndResume, killPoints, unbrokenRun } from './killing';

test('a host that is killed at any point resumes to the same files, and repeats only what was in flight', async () => {
  const { tree, points } = await unbrokenRun();
  for (const [index, at] of [...killPoints(points, 3), 'list'].entries())
    await killAndResume(at, index ? 'SIGKILL' : 'SIGTERM', tree);
});
