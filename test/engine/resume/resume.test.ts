import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { planView } from '../../../src/engine/plans/plan-views';
import { Transcript } from '../../../src/engine/session/transcript';
import { calls } from '../../support/model-server';
import { ALL, nextEvent } from '../../support/tutti';
import { bash, edit, treeOf, write } from '../changes/driving';
import { changing, never, node, startPlan } from '../plans/driving';
import { background, latch, startTeam } from '../team/driving';

const files = { f: 'old\n' };

/** Closes the window once `reached` has happened, and opens the chat in another. */
async function interrupt(world, reached, unattended = undefined) {
  const sent = world.chat.send('LEAD');
  await reached;
  await world.chats.close();
  await sent;
  return world.startEngine({ unattended }).open(world.chat.id);
}

function offersResume({ id, log }) {
  const transcript = new Transcript(id, () => {});
  for (const event of log.events) transcript.apply(event);
  return [...transcript.rows.values()].some(({ remedy }) => remedy === 'resume');
}

test.each([
  ['is still open', async (_chat, _id) => {}, 'new\n', 'Edited'],
  ['was accepted meanwhile', (chat, id) => chat.review.accept(id, ALL), 'new\n', 'Edited'],
  ['was rejected meanwhile', (chat, id) => chat.review.reject(id, ALL, 'Not so.'), 'old\n', 'Not so.'],
])('an agent gets the decision on a preview that %s', async (_, decide, text, told) => {
  const world = await startTeam({ LEAD: [calls(edit('f', 'old', 'new'))] }, { files, attended: true });
  const chat = await interrupt(world, nextEvent(world.chat, 'preview.opened'));
  const [{ id }] = chat.log.state.previews.open();
  expect([offersResume(chat), world.project.read('f')]).toEqual([true, 'old\n']);
  await decide(chat, id);
  const resumed = chat.resume();
  await nextEvent(chat, 'run.started');
  await chat.review.accept(id, ALL);
  expect(await resumed).toMatchObject({ outcome: 'completed' });
  expect([world.project.read('f'), chat.log.state.previews.all.size, offersResume(chat)]).toEqual([text, 1, false]);
  expect(world.resultsOf('LEAD')).toEqual([expect.stringContaining(told)]);
  await expect(chat.resume()).rejects.toThrow('no interrupted run');
});

test("a background writer's open preview is not opened twice, and its result wakes the lead", async () => {
  const script = { LEAD: [calls(background('coder', 'CHILD'))], CHILD: [calls(edit('f', 'old', 'new'))] };
  const world = await startTeam(script, { files, attended: true });
  const reached = [
    nextEvent(world.chat, 'preview.opened'),
    nextEvent(world.chat, 'run.ended', ({ sessionId }) => sessionId === world.chat.id),
  ];
  const chat = await interrupt(world, Promise.all(reached), 'approve');
  expect(offersResume(chat)).toBe(true);
  await chat.resume();
  expect([world.project.read('f'), chat.log.state.previews.all.size]).toEqual(['new\n', 1]);
  expect([world.requestsOf('CHILD').length, world.requestsOf('LEAD').length]).toEqual([2, 3]);
});

test('a command that had begun is reported as unknown, and the next one of its reply runs', async () => {
  const world = await startTeam({ LEAD: [calls(bash('echo ran | tee -a tally; sleep 60'), bash('touch next'))] });
  const chat = await interrupt(world, nextEvent(world.chat, 'tool.output'), 'approve');
  await chat.resume();
  expect(world.resultsOf('LEAD')).toEqual([expect.stringContaining('The outcome is unknown'), 'Exit code 0.']);
  expect([world.project.read('tally'), world.project.exists('next')]).toEqual(['ran\n', true]);
});

test('a command that waited for approval asks again', async () => {
  const world = await startTeam({ LEAD: [calls(bash('node -p 42'))] }, { attended: true });
  const chat = await interrupt(world, world.nextApproval());
  const [asked, resumed] = [nextEvent(chat, 'approval.asked'), chat.resume()];
  await chat.approvals.answer((await asked).approval.id, true);
  await resumed;
  expect(world.resultsOf('LEAD')[0]).toContain('42');
});

/** A plan that is interrupted with one node merged and the other half done. */
async function halfDonePlan(later = []) {
  const stalled = latch();
  const turns = {
    a: [calls(write('a', ''))],
    b: [calls(write('half', 'done')), () => never(stalled.open()), calls(write('b', ''))],
  };
  const world = await startPlan([node('a'), node('b')], turns, { later });
  const merged = nextEvent(world.chat, 'plan.node', ({ state }) => state === 'completed');
  return { world, chat: await interrupt(world, Promise.all([stalled.opened, merged]), 'approve') };
}

test('a new message in place of a resume keeps the private work, and the lead can go on with the plan', async () => {
  const { world, chat } = await halfDonePlan([changing({ retry: ['b'] })]);
  const { state } = chat.log;
  await chat.send('Something else');
  const { nodes } = planView(state, [...state.plans.all.values()][0]);
  expect(nodes.map(({ state }) => state)).toEqual(['completed', 'completed']);
  expect(Object.keys(treeOf(world.project.root))).toEqual(['a', 'b']);
  expect([...state.shelf.values()].map((id) => state.previews.all.get(id).changes[0].label)).toEqual(['half']);
  expect([state.wasInterrupted, offersResume(chat)]).toEqual([false, false]);
});

test('an interrupted chat whose private work was cleaned away takes a new message', async () => {
  const { world, chat } = await halfDonePlan();
  await world.cli(['storage', '--clean', '--older-than', '0', '--yes']);
  expect(await chat.send('Something else')).toMatchObject({ outcome: 'completed' });
  expect([chat.log.state.shelf.size, chat.log.state.wasInterrupted]).toEqual([0, false]);
});

test('a resume without a key says so, and leaves the run as it was', async () => {
  const { world } = await halfDonePlan();
  const keyless = await world.cli(['resume', '--yes'], { env: { ANTHROPIC_API_KEY: '' } });
  expect(keyless).toMatchObject({ code: 1, stderr: expect.stringContaining('ANTHROPIC_API_KEY') });
  expect(await world.cli(['resume', '--yes'])).toMatchObject({ code: 0 });
  expect(Object.keys(treeOf(world.project.root))).toEqual(['a', 'b', 'half']);
  expect((await world.cli(['trace'])).stdout).toMatch(/ended: interrupted.*task b: completed/s);
});

test('a node that the user cancels while its plan is interrupted is not resumed', async () => {
  const { world, chat } = await halfDonePlan();
  await chat.cancelNode(world.view().id, 'b');
  await chat.resume();
  expect([Object.keys(treeOf(world.project.root)), world.asked('b').length]).toEqual([['a'], 2]);
});

test('an export carries the results of a resumed run, and nothing to resume', async () => {
  const { world, chat } = await halfDonePlan();
  const imported = async () => {
    const file = path.join(world.home, 'chat.jsonl');
    fs.writeFileSync(file, await world.startEngine().export(chat.id, file));
    return world.startEngine().import(file);
  };
  const early = await imported();
  expect([early.log.state.wasInterrupted, offersResume(early)]).toEqual([false, false]);
  await chat.resume();
  expect(Object.keys(treeOf(world.project.root))).toEqual(['a', 'b', 'half']);
  await early.send('Go on');
  await (await imported()).send('Go on');
  expect(JSON.stringify(world.model.requests.at(-1).body)).toContain('b: completed');
});

test('`tutti resume` says so when there is nothing to resume', async () => {
  const world = await startTeam({});
  await world.run();
  expect(await world.cli(['resume'])).toMatchObject({ code: 1, stderr: 'This folder has no interrupted chat.\n' });
});
