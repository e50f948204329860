// Kills the host at 100 seeded points of one run, and resumes it each time.
import { expect, test } from 'vitest';
import { killAndResume, killPoints, unbrokenRun } from '../test/engine/resume/killing';
import { report } from './support/figures';

test.each([
  ['SIGKILL', 100],
  ['SIGTERM', 20],
])('resume after %s', async (signal, times) => {
  const { tree, points } = await unbrokenRun();
  const repeats = [];
  for (const at of killPoints(points, times)) {
    await killAndResume(at, signal, tree).then(
      (repeated) => repeats.push(repeated),
      (error) => expect.soft(`${error.message}\n${JSON.stringify(error.actual)}`).toBe(''),
    );
  }
  report(`Resume after ${signal}: reached the same files, of ${times}`, repeats.length, 'runs');
  report(`Resume after ${signal}: most requests repeated`, Math.max(...repeats), 'requests');
});
