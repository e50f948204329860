import { once } from 'node:events';
import http from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { read, treeOf, write } from '../changes/driving';
import { latch } from '../team/driving';
import { after, FAILS, never, node, plan, startPlan } from './driving';

const agentsOf = (world) => world.children().map(({ agent, status }) => `${agent} ${status}`);
const OTHER_MODEL = { roles: { worker: { model: 'anthropic/claude-opus-5-6' } } };

test('a passing fault is retried by the same agent', async () => {
  const busy = { status: 529, headers: { 'retry-after-ms': '1' } };
  const world = await startPlan([node('a'), after('b', 'a')], { a: [busy, calls(write('a.txt', ''))] });
  await world.run();
  expect(agentsOf(world)).toEqual(['coder completed', 'coder completed']);
});

test('a node whose agent fails goes to the next match, which starts clean, and matching then passes over the first', async () => {
  const needs = ['implement'];
  const world = await startPlan(
    [node('a', { needs })],
    { a: [calls(write('half.txt', '')), FAILS, calls(read('half.txt'), write('a.txt', ''))] },
    { later: [calls(plan([node('later', { needs })]))] },
  );
  await world.run();
  const [first, second, third] = world.children();
  expect([first.agent, first.status, second.status]).toEqual(['coder', 'error', 'completed']);
  expect([second.agent, third.agent]).not.toContain('coder');
  expect(world.outputsOf('a')[1]).toContain('does not exist');
  expect(Object.keys(treeOf(world.project.root))).toEqual(['a.txt']);
  expect(world.requestsOf('LEAD')[1].newText).toContain(`went to ${second.agent}, since coder`);
});

test('a node whose model stalls is matched again', async () => {
  const world = await startPlan(
    [node('a', { needs: ['implement'] })],
    { a: [never, calls(write('a.txt', ''))] },
    { config: { team: { stallSeconds: 0.5 } } },
  );
  await world.run();
  expect(world.children().at(-1).why).toContain('said nothing');
  expect(world.project.exists('a.txt')).toBe(true);
});

test('a node that waits too long for a slot goes to a match that has one', async () => {
  const moved = latch();
  const world = await startPlan(
    [node('holds', { agent: 'researcher', category: 'standard' }), node('waits', { needs: ['implement'] })],
    { holds: [moved.before()], waits: [moved.opening()] },
    { config: { ...OTHER_MODEL, team: { stallSeconds: 0.5 }, concurrency: { default: 1 } } },
  );
  await world.run();
  expect(world.children().at(-1)).toMatchObject({ status: 'completed', why: expect.stringContaining('for a slot') });
});

test('a new attempt reuses what the last one fetched, and a site that is down points to another skill', async () => {
  const hits = [];
  const site = http.createServer((request, response) => {
    hits.push(request.url);
    if (request.url === '/down') response.destroy();
    else response.end('The manual');
  });
  await once(site.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => site.close().closeAllConnections());
  const host = `127.0.0.1:${site.address().port}`;
  const fetching = (page) => calls(call('web_fetch', { url: `http://${host}/${page}` }));
  const fetcher = { tools: ['web_fetch', 'skill_query'], capabilities: { produces: ['fetch page'] } };
  const world = await startPlan(
    [node('a', { agent: 'librarian', needs: ['fetch page'] })],
    { a: [fetching('manual'), FAILS, fetching('manual'), fetching('down')] },
    { config: { web: { privateHosts: [host] }, roles: { advisor: fetcher } } },
  );
  await world.run();
  expect(agentsOf(world)).toEqual(['librarian error', 'advisor completed']);
  expect(hits).toEqual(['/manual', '/down']);
  expect(world.outputsOf('a').slice(1)).toEqual([
    expect.stringContaining('The manual'),
    expect.stringContaining('skill_query'),
  ]);
});
