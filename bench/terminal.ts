import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { byAgent, call, calls } from '../test/support/model-server';
import { uniqueSleep } from '../test/support/processes';
import { setUp } from '../test/support/tutti';
import { median, millisecondsOf, report } from './support/figures';
import { toolSteps } from './support/steps';
import { fileName, fillProject } from './support/tree';

const task = (description) => call('task', { agent: 'coder', description });

test.each([5000, 50_000])('launch, tools and undo among %i files', async (files) => {
  const { cli, startCli, project, model, requestsOf } = await setUp();
  fillProject(files, project);
  const where = `terminal, ${files.toLocaleString('en')} files`;

  const launches = [];
  for (let run = 0; run < 9; run++) {
    const start = performance.now();
    expect((await cli(['run', 'Hello'])).code).toBe(0);
    launches.push(model.requests.at(-1).arrivedAt - start);
  }
  report(`Launch to first request (${where})`, median(launches));

  const steps = toolSteps(project);
  let status = '';
  const noteMemory = () => {
    if (process.platform === 'linux') status = fs.readFileSync(`/proc/${child.pid}/status`, 'utf8');
  };
  model.script = byAgent({ STEPS: [...steps.turns, noteMemory] });
  const { child, ended } = startCli(['run', '--yes', 'STEPS']);
  expect((await ended).code).toBe(0);
  for (const [tool, gap] of steps.gaps(requestsOf('STEPS'))) report(`Step: ${tool} (${where})`, gap);
  if (status) report(`Peak memory (${where})`, /VmHWM:\s*(\d+)/.exec(status)[1] / 1024, 'MB');

  report(`tutti revert of 30 files (${where})`, await millisecondsOf(() => cli(['revert'])));
  expect(project.git('status', '--porcelain')).toBe('');
});

test.each([100, 1000])('undo of %i files that one command changed', async (files) => {
  const command =
    "find packages -name '*.js' -exec sed -i.old 's/x7 /seven /' {} + && find packages -name '*.old' -delete";
  const { cli, project } = await setUp({ script: { CHANGE: [calls(call('bash', { command }))] } });
  fillProject(files, project);
  await cli(['run', '--yes', 'CHANGE']);
  expect(project.read(fileName(0))).toContain('seven');
  report(`tutti revert of ${files.toLocaleString('en')} files`, await millisecondsOf(() => cli(['revert'])));
  expect(project.git('status', '--porcelain')).toBe('');
});

test.each([4, 40])('fan-out to %i agents', async (agents) => {
  const MODEL_MS = 300;
  const slowly = (turn) => () => sleep(MODEL_MS, turn);
  const { cli, project, model, requestsOf } = await setUp({ config: { concurrency: { default: agents } } });
  fillProject(agents, project);
  const briefs = Array.from({ length: agents }, (_, index) => `Part ${index}.`);
  const children = briefs.map((brief, index) => [
    brief,
    [slowly(calls(call('read', { file_path: fileName(index) }))), slowly({})],
  ]);
  model.script = byAgent({ SPLIT: [calls(...briefs.map(task))], ...Object.fromEntries(children) });
  await cli(['run', '--yes', 'SPLIT']);
  const [first, second] = requestsOf('SPLIT');
  expect(second.results.map(({ failed }) => failed)).toEqual(briefs.map(() => false));
  report(`Fan-out to ${agents} agents, over the model's own time`, second.arrivedAt - first.answeredAt - 2 * MODEL_MS);
});

test('Stop of two streaming agents and two running commands', async () => {
  const command = uniqueSleep();
  const [stalled, running] = [
    [{ text: 'Hm', fault: 'stall' }],
    [calls(call('bash', { command: `${command.command}; touch x` }))],
  ];
  const { startCli, model } = await setUp({
    script: {
      SPLIT: [calls(...['ONE', 'TWO', 'THREE', 'FOUR'].map(task))],
      ONE: stalled,
      TWO: stalled,
      THREE: running,
      FOUR: running,
    },
  });
  const { child, ended } = startCli(['run', '--yes', 'SPLIT']);
  await expect.poll(() => [model.open, command.running()]).toEqual([2, 2]);
  report('Stop, until the host has exited', await millisecondsOf(() => child.kill('SIGINT') && ended));
  expect([model.open, command.running()]).toEqual([0, 0]);
});
