import v8 from 'node:v8';
import vm from 'node:vm';
import { expect, test } from 'vitest';
import { soak } from '../test/soak/soak';
import { setUp } from '../test/support/tutti';
import { report } from './support/figures';

const RUNS = 500;
/** By then every module is loaded, and every hot function compiled. */
const WARM = 100;

v8.setFlagsFromString('--expose-gc');
const collectGarbage = vm.runInNewContext('gc');

function megabytesInUse() {
  collectGarbage();
  const { heapUsed, external } = process.memoryUsage();
  return (heapUsed + external) / 2 ** 20;
}

test(`${RUNS} runs full of faults`, async () => {
  const world = await setUp();
  world.project.commit();
  const troubles = new Map();
  const met = (kind) => troubles.set(kind, (troubles.get(kind) ?? 0) + 1);
  let whenWarm = 0;
  for (let seed = 1; seed <= RUNS; seed++) {
    await soak(world, seed, met).catch((cause) => Promise.reject(new Error(`Seed ${seed} failed.`, { cause })));
    if (seed === WARM) whenWarm = megabytesInUse();
  }
  const growth = megabytesInUse() - whenWarm;
  for (const [kind, times] of [...troubles].sort()) report(`Soak: ${kind}`, times, 'times');
  report(`Soak: memory gained from run ${WARM} to run ${RUNS}`, growth, 'MB');
  expect(growth).toBeLessThan(10);
});
