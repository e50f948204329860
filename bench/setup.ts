import { expect, test } from 'vitest';
import { manyAgentsAndSkills } from '../test/support/setup-files';
import { setUp } from '../test/support/tutti';
import { median, report } from './support/figures';

test('launch and the first request with 500 agents and 500 skills', async () => {
  const worlds = [await setUp(), await setUp({ files: manyAgentsAndSkills(500) })];
  const launches = [[], []];
  // In turns, so that a change in the machine's load falls on both.
  for (let run = 0; run < 15; run++) {
    for (const [at, { cli, model }] of worlds.entries()) {
      const start = performance.now();
      expect((await cli(['run', 'Hello'])).code).toBe(0);
      launches[at].push(model.requests.at(-1).arrivedAt - start);
    }
  }
  const [bare, full] = worlds.map(({ model }) => model.requests[0]);
  expect(full.userText).toMatch(/all 500 specialists.*all 500 skills/s);
  report('500 agents and 500 skills add to launch', median(launches[1]) - median(launches[0]));
  report('500 agents and 500 skills add to the first request', (full.bytes - bare.bytes) / 1000, 'KB');
});
