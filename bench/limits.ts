import { expect, test } from 'vitest';
import { approach, LIMITS } from '../test/limits/limits';
import { millisecondsOf, report } from './support/figures';

const LONGEST_MS = 20_000;
/** With the time to set a case up. A run that hangs is ended here. */
const TIME_CAP = { timeout: 180_000 };

test.each(LIMITS)('past $name, in a heap of 256 MB', TIME_CAP, async (limit) => {
  const milliseconds = await millisecondsOf(await approach(limit));
  report(`Launch to exit, past ${limit.name}`, milliseconds);
  expect(milliseconds).toBeLessThan(LONGEST_MS + (limit.waitsMs ?? 0));
});
