import { expect, test } from 'vitest';
import { startSmall, windowed } from './driving';
import { CONSTRAINT, FILES, STEPS, stepAt } from './thousand-steps';

test('1,000 steps on a 32,000-token window finish, with the first message still in the last request', async () => {
  const { model, run, project, eventsOf, overflowed } = await startSmall({}, { files: FILES });
  let step = 0;
  model.script = windowed(() => stepAt(++step));
  expect(await run(`Count to a thousand. ${CONSTRAINT}`)).toMatchObject({ outcome: 'completed', report: 'Finished.' });

  expect(project.read('count.txt')).toBe(`at ${STEPS}\n`);
  expect(model.requests.at(-1).userText).toContain(CONSTRAINT);
  expect(overflowed()).toEqual([]);
  const [pruned, compacted] = [eventsOf('context.pruned'), eventsOf('context.compacted')];
  expect(compacted.length).toBeGreaterThan(5);
  expect(pruned.length).toBeGreaterThan(5);
  // Each cut loses the prompt cache, so they must be far apart; and what is restated must not pile up.
  expect(pruned.length + compacted.length).toBeLessThan(STEPS / 10);
  expect(compacted.at(-1).text).toHaveLength(compacted[0].text.length);
}, 180_000);
