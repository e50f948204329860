import { test } from 'vitest';
import { setUp } from '../support/tutti';
import { soak } from './soak';

// `npm run bench -- soak` runs 500 seeds.
test.each([1, 2, 3, 4, 5, 6, 7, 8, 9, 10])(
  'a run full of faults loses nothing, and can go on (seed %i)',
  async (seed) => {
    const world = await setUp();
    world.project.commit();
    await soak(world, seed, () => {});
  },
);
