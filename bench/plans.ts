// A plan of 50 nodes against its best schedule, and filling a private copy against `git worktree add`.
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { DiskCopies } from '../src/adapters/node/copies/copies';
import { Home } from '../src/adapters/node/home';
import { edit } from '../test/engine/changes/driving';
import { after, plan } from '../test/engine/plans/driving';
import { calls } from '../test/support/model-server';
import { scratchFolder } from '../test/support/project';
import { setUp } from '../test/support/tutti';
import { median, millisecondsOf, report } from './support/figures';
import { fileName, fillProject } from './support/tree';

const NODES = 50;
const SLOTS = 5;
const REQUEST_MS = 500;
const FILLS = 3;

/**
 * Each node makes two requests, and depends only on earlier rounds of five. So a schedule exists that leaves no slot
 * idle, and none can be shorter.
 */
const BEST_MS = (NODES / SLOTS) * 2 * REQUEST_MS;
const TASKS = Array.from({ length: NODES }, (_, index) => {
  const earlier = index - (index % SLOTS);
  return after(
    String(index),
    ...(earlier ? [String((index * 7 + 3) % earlier), String((index * 11 + 1) % earlier)] : []),
  );
});

test.each([5000, 50_000])('plans among %i files', async (files) => {
  const { project, home, model, cli } = await setUp({ config: { concurrency: { default: SLOTS } } });
  fillProject(files, project);
  const size = `${files.toLocaleString('en')} files`;

  const turns = [calls(plan(TASKS.toReversed()))];
  model.script = ({ userText, results }) => {
    const [, index] = /NODE-(\d+)/.exec(userText) ?? [];
    if (!index) return turns.shift();
    return sleep(REQUEST_MS, results.length ? {} : calls(edit(fileName(Number(index)), `value${index}x7 `, 'edited ')));
  };
  expect(await cli(['run', '--yes', 'LEAD'])).toMatchObject({ code: 0 });
  expect(project.git('diff', '--name-only').trim().split('\n')).toHaveLength(NODES);
  expect(model.requests).toHaveLength(2 * NODES + 2);
  const took = model.requests.at(-1).arrivedAt - model.requests[0].answeredAt;
  report(`Plan of 50 nodes, ${size}: against the best schedule`, took / BEST_MS, '×');

  const { signal } = new AbortController();
  const times = { 'git worktree add': [], 'fill a copy': [], 'reuse a copy': [] };
  for (let round = 0; round < FILLS; round++) {
    const worktree = path.join(scratchFolder(), 'tree');
    times['git worktree add'].push(
      await millisecondsOf(() => project.git('worktree', 'add', '-q', '--detach', worktree)),
    );
    const copies = new DiskCopies([project.root], new Home(home), () => 20);
    for (const kind of ['fill a copy', 'reuse a copy']) {
      const started = performance.now();
      const copy = await copies.fill(signal);
      times[kind].push(performance.now() - started);
      expect(fs.readFileSync(path.join(copy.mirrored[0].to, fileName(1)), 'utf8')).toContain('edited ');
      copy.release();
    }
    copies.dispose();
    project.git('worktree', 'remove', worktree);
  }
  for (const [kind, all] of Object.entries(times)) report(`Copies, ${size}: ${kind}`, median(all));
});
