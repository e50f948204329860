import { test } from 'vitest';
import { approach, LIMITS } from './limits';

test.each(LIMITS.filter(({ isHeavy }) => !isHeavy))('past $name, tutti names the limit', async (limit) => {
  const pass = await approach(limit);
  await pass();
});
