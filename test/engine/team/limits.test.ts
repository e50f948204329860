import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { Stopwatch } from '../../../src/engine/team/stopwatch';
import { call, calls } from '../../support/model-server';
import { nextEvent } from '../../support/tutti';
import { bash, edit, read, write } from '../changes/driving';
import { background, latch, startTeam, task, todo, use } from './driving';

const files = { f: 'old\n', g: 'g\n' };
/** Calls that differ, so that they are no loop. */
const reads = (times) => Array.from({ length: times }, (_, index) => calls(read('f', { limit: index + 1 })));

describe.each(['chat', 'agent'])("the %s's budget", (whose) => {
  const tiny = [
    ['steps', 1, '1 step'],
    ['tokens', 100, '100 tokens'],
    ['dollars', 0.0001, '$0.0001'],
    ['minutes', 0.000001, '0.000001 minutes'],
  ];
  const start = (measure, limit, attended) =>
    startTeam({ LEAD: reads(9) }, { files, attended, config: { budgets: { [whose]: { [measure]: limit } } } });

  test.each(tiny)('of %s ends the run before the next request, with nobody to ask', async (measure, limit, said) => {
    const { run, model } = await start(measure, limit, false);
    const { outcome, failure } = await run();
    expect(outcome).toBe('budget');
    expect(failure.message).toContain(`budget of ${said}. Raise budgets.${whose}.${measure}`);
    expect(model.requests).toHaveLength(1);
  });

  test.each(tiny)('of %s pauses and asks, and a yes gives as much again', async (measure, limit) => {
    const { run, chat, model, nextApproval } = await start(measure, limit, true);
    const finished = run();
    for (const [requests, allowed] of [
      [1, true],
      [2, false],
    ]) {
      const { id, kind } = await nextApproval();
      expect([kind, model.requests.length]).toEqual(['budget', requests]);
      void chat.approvals.answer(id, allowed);
    }
    expect(await finished).toMatchObject({ outcome: 'budget' });
    expect(model.requests).toHaveLength(2);
  });
});

describe('a budget', () => {
  const fanOut = { LEAD: [calls(...[1, 2, 3, 4].map((number) => task('researcher', `CHILD ${number}`)))] };

  test('of a chat counts its children, and requests under way, and asks once for all who wait', async () => {
    const { run, chat, model, nextApproval, eventsOf } = await startTeam(fanOut, {
      attended: true,
      config: { budgets: { chat: { steps: 3 } } },
    });
    const finished = run();
    const { id } = await nextApproval();
    await nextEvent(chat, 'task.ended', () => eventsOf('task.ended').length === 2);
    expect(model.requests).toHaveLength(3);
    await chat.approvals.answer(id, true);
    expect(await finished).toMatchObject({ outcome: 'completed' });
    expect(eventsOf('approval.asked')).toHaveLength(1);
  });

  test('of a chat holds in another window too', async () => {
    const { run, chat, model, startEngine } = await startTeam({}, { config: { budgets: { chat: { steps: 1 } } } });
    await run();
    const reopened = await startEngine({ unattended: 'approve' }).open(chat.id);
    expect(await reopened.send('More')).toMatchObject({ outcome: 'budget' });
    expect(model.requests).toHaveLength(1);
  });

  test.each([task, background])('of a child ends the whole run when nobody is watching', async (start) => {
    const { run, children } = await startTeam(
      { LEAD: [calls(start('researcher', 'CHILD'))], CHILD: reads(3) },
      { files, config: { roles: { researcher: { budget: { steps: 2 } } } } },
    );
    expect(await run()).toMatchObject({ outcome: 'budget' });
    expect(children()).toMatchObject([{ status: 'budget' }]);
  });

  test('of time leaves out the wait for the user', async () => {
    const { run, chat, nextApproval } = await startTeam(
      { LEAD: [calls(call('question', { question: 'Well?' }))] },
      { attended: true },
    );
    const finished = run();
    const { id } = await nextApproval();
    await sleep(300);
    await chat.approvals.answer(id, true, 'Yes');
    await finished;
    const [first, last] = [chat.log.events[0], chat.log.events.findLast(({ type }) => type === 'run.ended')];
    expect(last.workedMs).toBeLessThanOrEqual(last.time - first.time - 290);
  });

  test('of time counts overlapping work once, and leaves out sleep', () => {
    let now = 0;
    const watch = new Stopwatch(() => now);
    watch.start();
    watch.start();
    now += 1000;
    expect(watch.elapsedMs()).toBe(1000);
    now += 8 * 3_600_000;
    watch.stop();
    watch.stop();
    now += 1000;
    expect(watch.elapsedMs()).toBeLessThanOrEqual(6000);
  });
});

describe('a loop', () => {
  const cycle = (made, times) => Array.from({ length: times }, (_, index) => calls(made[index % made.length]));

  test.each([
    ['one call', [read('f')], 3],
    ['a failing call', [edit('f', 'absent', 'new')], 3],
    ['a command', [bash('exit 1')], 3],
    ['a cycle', [read('f'), read('g')], 6],
    ['one task', [task('researcher', 'Look')], 3],
    ['one post', [use('post', { channel: 'news', text: 'Again' })], 3],
    ['one plan', [call('parallel_tasks', { tasks: [{ description: 'Look', agent: 'researcher' }] })], 3],
  ])('of %s gets one warning, then a last turn in which no call runs', async (_what, made, steps) => {
    const { run, requestsOf, project } = await startTeam(
      { LEAD: [...cycle(made, steps + 1), { text: 'I know this much.', ...calls(write('late', '')) }] },
      { files },
    );
    expect(await run()).toMatchObject({ outcome: 'loop', report: 'I know this much.' });
    const notes = requestsOf('LEAD').map(({ newText }) => /three times|Call no more/.exec(newText)?.[0]);
    expect(notes).toEqual([...Array(steps).fill(undefined), 'three times', 'Call no more']);
    expect(project.exists('late')).toBe(false);
  });

  test('is also one reply of many calls, again and again', async () => {
    const wide = calls(...[1, 2, 3, 4, 5, 6].map((limit) => read('f', { limit })));
    const { run, requestsOf } = await startTeam({ LEAD: Array(9).fill(wide) }, { files });
    expect(await run()).toMatchObject({ outcome: 'loop' });
    expect(requestsOf('LEAD')).toHaveLength(5);
  });

  test('is not a call whose result changes, nor one that the agent leaves when warned', async () => {
    const counting = cycle([bash('echo x >> n; wc -l < n')], 5);
    const { run, requestsOf } = await startTeam(
      { LEAD: [...counting, ...cycle([read('f')], 3), ...reads(2)] },
      { files },
    );
    expect(await run()).toMatchObject({ outcome: 'completed' });
    expect(requestsOf('LEAD').findIndex(({ newText }) => newText.includes('three times'))).toBe(8);
  });
});

describe('an open to-do', () => {
  const nudges = ({ requestsOf }) => requestsOf('LEAD').filter(({ newText }) => newText.includes('Still open')).length;

  test('is nudged while there is progress', async () => {
    const list = (A, B) => calls(todo({ A, B }));
    const world = await startTeam({
      LEAD: [list('active', 'pending'), {}, list('done', 'active'), {}, list('done', 'done')],
    });
    expect(await world.run()).toMatchObject({ outcome: 'completed' });
    expect(nudges(world)).toBe(2);
  });

  test('is nudged ten times at most, even with progress', async () => {
    const doneUpTo = (last) =>
      calls(todo(Object.fromEntries([...'ABCDEFGHIJKLM'].map((item, at) => [item, at < last ? 'done' : 'pending']))));
    const world = await startTeam({ LEAD: Array.from({ length: 13 }, (_, at) => [doneUpTo(at), {}]).flat() });
    expect(await world.run()).toMatchObject({ outcome: 'blocked' });
    expect(nudges(world)).toBe(10);
  });

  test('with no progress ends the run as blocked, and does not trouble the next request', async () => {
    const world = await startTeam({ LEAD: [calls(todo({ 'Get the password': 'pending' }))] });
    expect(await world.run()).toMatchObject({ outcome: 'blocked' });
    expect(await world.run('What is two and two?')).toMatchObject({ outcome: 'completed' });
    expect(nudges(world)).toBe(1);
  });

  test('is not nudged after a failure', async () => {
    const world = await startTeam({ LEAD: [calls(todo({ A: 'active' })), { status: 400 }] });
    expect(await world.run()).toMatchObject({ outcome: 'error' });
    expect(nudges(world)).toBe(0);
  });

  test('waits for a background task, and still counts when its result wakes the lead', async () => {
    const resting = latch();
    const world = await startTeam({
      LEAD: [calls(todo({ A: 'active', B: 'pending' }), background('researcher', 'CHILD'))],
      CHILD: [resting.before()],
    });
    await world.chat.send('LEAD');
    expect(nudges(world)).toBe(0);
    resting.open();
    expect(await world.chat.finished()).toMatchObject({ outcome: 'blocked' });
    expect(nudges(world)).toBe(1);
  });
});
