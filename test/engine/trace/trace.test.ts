import { expect, test } from 'vitest';
import { Trace } from '../../../src/engine/trace/trace';
import { call, calls } from '../../support/model-server';
import { background, latch, startTeam, task, use } from '../team/driving';

const USAGE = { input: 1, output: 1, cacheRead: 0, cacheWrite: 0 };

/** A log written as `[time, type, fields]`, by default of the lead. */
function traceOf(...entries) {
  const events = entries.map(([time, type, fields], seq) => ({
    seq,
    time,
    type,
    ...(!/^(approval|inbox\.posted)/.test(type) && { sessionId: 'lead' }),
    ...fields,
  }));
  return new Trace('lead', events).take();
}

const reply = (sentAt, more = {}) => ({ sentAt, blocks: [], usage: USAGE, stop: 'complete', ...more });
const started = (callId) => ({ callId, name: 'bash', subject: 'ls' });
const finished = (callId) => ({ callId, status: 'done', text: '' });

test('each moment counts once: as queue, model, approval, tool, or waiting for other agents', () => {
  const child = { sessionId: 'child' };
  const { lanes, length } = traceOf(
    [0, 'run.started'],
    [0, 'request.queued'],
    [30, 'request.admitted'],
    [130, 'reply', reply(30)],
    [130, 'tool.started', started('a')],
    [130, 'tool.started', started('b')],
    [140, 'approval.asked', { approval: { id: 'ask', sessionId: 'lead', kind: 'command', subject: 'ls', reason: '' } }],
    [540, 'approval.answered', { id: 'ask', allowed: true }],
    [545, 'tool.finished', finished('a')],
    [550, 'tool.finished', finished('b')],
    [570, 'reply.retried', { message: 'Overloaded.', waitMs: 1000 }],
    [1600, 'reply', reply(1570)],
    [1600, 'tool.started', started('a')],
    [1600, 'session.started', { ...child, parentId: 'lead' }],
    [1600, 'task.started', { ...child, callId: 'a', why: 'named' }],
    [1800, 'reply', reply(1600, child)],
    [1800, 'task.ended', { ...child, outcome: 'completed', receipt: '' }],
    [1800, 'tool.finished', finished('a')],
    [1800, 'run.ended', { outcome: 'completed' }],
  );
  expect(length).toBe(1800);
  expect(lanes.map(({ times }) => times)).toEqual([
    { queue: 1030, model: 150, approval: 400, tool: 20, agents: 200 },
    { queue: 0, model: 200, approval: 0, tool: 0, agents: 0 },
  ]);
});

test('the clock stands still between requests, and from a crash until it is noticed', () => {
  const day = 86_400_000;
  const { length, lanes, steps, runningSince } = traceOf(
    [0, 'run.started'],
    [100, 'reply', reply(0)],
    [100, 'run.ended', { outcome: 'completed' }],
    [day, 'run.started'],
    [day + 50, 'reply', reply(day)],
    [day + 50, 'tool.started', started('a')],
    [2 * day, 'run.ended', { outcome: 'interrupted' }],
  );
  expect([length, runningSince]).toEqual([150, null]);
  expect(lanes[0].runs).toEqual([
    { start: 0, end: 100 },
    { start: 100, end: 150 },
  ]);
  expect(steps.find(({ kind }) => kind === 'tool')).toMatchObject({ failed: true, span: { start: 150, end: 150 } });
});

test('a real run: messages have their cause and readers, updates add up to the whole, and the terminal prints the same', async () => {
  const following = latch();
  const posted = latch();
  const waitForPost = () => {
    following.open();
    return posted.opened.then(() => calls(call('glob', { pattern: '*' })));
  };
  const { chat, run, cli, model } = await startTeam({
    LEAD: [calls(background('coder', 'POSTER'), task('researcher', 'FOLLOWER'))],
    FOLLOWER: [calls(use('follow', { channel: 'bugs' })), waitForPost],
    POSTER: [
      following.before(calls(use('post', { channel: 'bugs', text: 'It is \u001b[2Jin a.txt' }))),
      posted.opening(),
    ],
  });
  const live = new Trace(chat.id, []);
  const updated = [];
  chat.log.subscribe((event) => {
    if (!('seq' in event)) return;
    live.apply(event);
    for (const step of live.take().steps) updated[step.number - 1] = structuredClone(step);
  });
  await run();

  const { steps, lanes } = new Trace(chat.id, chat.log.events).take();
  expect(updated).toEqual(steps);
  const idOf = (role) => lanes.find(({ sessionId }) => chat.log.state.session(sessionId).agent === role).sessionId;
  const messageOf = (intent) => steps.find(({ message }) => message?.intent === intent).message;
  const finding = messageOf('finding');
  expect(finding).toMatchObject({ from: idOf('coder'), channel: 'bugs' });
  expect(finding.readers).toEqual([{ sessionId: idOf('researcher'), readAt: expect.any(Number) }]);
  expect(steps[finding.cause - 1].title).toBe('post bugs');
  const result = messageOf('result');
  expect([steps[result.cause - 1].title, steps[result.replyTo - 1].title]).toEqual(['task POSTER', 'POSTER']);

  const requests = model.requests.length;
  expect(JSON.parse((await cli(['trace', '--json'])).stdout).steps).toEqual(steps);
  const { stdout, code } = await cli(['trace', '--session', idOf('coder')]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^AGENT +MODEL +TOOL +APPROVAL +QUEUE/);
  expect(stdout).toContain(`finding from coder on #bugs, caused by step ${finding.cause}, read by researcher at`);
  expect(stdout).not.toContain('\u001b');
  expect(model.requests.length).toBe(requests);
});
