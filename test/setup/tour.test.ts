import path from 'node:path';
import { expect, test } from 'vitest';
import { copySample } from '../../scripts/tour/copy-sample';
import { nextBeat } from '../../scripts/tour/player';
import { TOUR } from '../../scripts/tour/script';
import { ALL, nextEvent, setUp } from '../support/tutti';

/** The tour, with a user who answers as `user` says at the time. */
async function startTour({ sampleIsElsewhere = false } = {}) {
  const { project, model, startEngine } = await setUp();
  copySample(project.root);
  const sample = sampleIsElsewhere ? path.join(project.root, 'other') : project.root;
  model.script = (request) => {
    const { say, calls } = nextBeat(TOUR, sample, request);
    return { text: say, calls };
  };
  const chat = startEngine().create();
  const user = { edit: 'accept', allows: true };
  chat.log.subscribe((event) => {
    if (event.type === 'preview.opened' && user.edit) setImmediate(() => chat.review[user.edit](event.id, ALL));
    if (event.type === 'approval.asked') setImmediate(() => chat.approvals.answer(event.approval.id, user.allows));
  });
  const send = async (text) => (await chat.send(text)).report;
  return { project, chat, user, send, changed: () => project.git('status', '--porcelain').trim() };
}

test('it fixes the test whatever is typed, then runs its plan, notices that it has, and plays again after a revert', async () => {
  const { chat, send, changed } = await startTour();
  expect(await send('What is the weather like?')).toContain('the tests pass');
  expect(changed()).toBe('M src/bill.js');
  expect(await send('More')).toContain('passed the tests as a whole');
  expect(changed().split(/\n */)).toEqual([
    'M src/bill.js',
    'M src/receipt.js',
    '?? src/money.js',
    '?? test/receipt.test.js',
  ]);
  expect(await send('Thanks')).toContain('all its changes already');
  await chat.undo.revert(ALL);
  expect(changed()).toBe('');
  expect(await send('Again')).toContain('the tests pass');
});

test('it claims no fix after a rejected edit, and no check after a refused command', async () => {
  const { user, send, changed } = await startTour();
  user.edit = 'reject';
  expect(await send('Go')).toContain('You rejected the edit');
  expect(changed()).toBe('');
  Object.assign(user, { edit: 'accept', allows: false });
  expect(await send('Go')).toContain('it is untested');
});

test('it claims nothing for a plan that was refused or rejected', async () => {
  const { user, send, changed } = await startTour();
  await send('Go');
  user.allows = false;
  expect(await send('More')).toContain('the plan did not run');
  Object.assign(user, { edit: 'reject', allows: true });
  expect(await send('More')).toContain('You rejected work of the plan');
  expect(changed()).toBe('M src/bill.js');
});

test('it says so when the tests still fail', async () => {
  const { project, send } = await startTour();
  project.write('test/other.test.js', 'throw new Error("broken");');
  expect(await send('Go')).toContain('the tests still fail');
});

test('it starts afresh after Stop', async () => {
  const { chat, user, send } = await startTour();
  user.edit = undefined;
  const opened = nextEvent(chat, 'preview.opened');
  const stopped = send('Go');
  await opened;
  await Promise.all([chat.stop(), stopped]);
  user.edit = 'accept';
  expect(await send('Go on')).toContain('the tests pass');
});

test('it calls no tool that the lead lacks', async () => {
  const { chat, send } = await startTour();
  await chat.configure({ lead: 'coder' });
  expect(await send('Go')).toBe(TOUR.offScript.say);
});

test('it leaves any other project alone, even one with the same files', async () => {
  const { send, changed } = await startTour({ sampleIsElsewhere: true });
  expect(await send('Go')).toContain('only in its sample project');
  expect(changed()).toBe('');
});
