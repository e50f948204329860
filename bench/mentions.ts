// How long `@` takes to answer in a large workspace.
import { expect, test } from 'vitest';
import { setUp } from '../test/support/tutti';
import { median, millisecondsOf, report } from './support/figures';
import { fileName } from './support/tree';

const FILES = 50_000;

test('@ in 50,000 files', async () => {
  const { project, startEngine } = await setUp();
  for (let index = 0; index < FILES; index++) project.write(fileName(index), '');
  const { finder } = startEngine().host;
  report('@ in 50,000 files: the first list, made once', await millisecondsOf(() => finder.find('')));

  const times = [];
  for (const query of ['module49999', 'p7/d12/mod12', 'pkgsrc499', 'nothinglikeit']) {
    for (let length = 1; length <= query.length; length++)
      times.push(await millisecondsOf(() => finder.find(query.slice(0, length))));
  }
  expect((await finder.find('module49999'))[0].path).toBe(fileName(49_999));
  report('@ in 50,000 files: a keystroke, median (target 50)', median(times));
  report('@ in 50,000 files: a keystroke, slowest (target 50)', Math.max(...times));
});
