import { expect, test } from 'vitest';
import { call, calls } from '../support/model-server';
import { nextEvent, startChat } from '../support/tutti';

const read = calls(call('read', { file_path: 'a.txt' }));

test('a sent message reaches the next step, and queued ones wait for the end, each for its own turn', async () => {
  const meanwhile = async () => {
    await chat.sendLater('SECOND', [{ kind: 'file', path: 'a.txt' }]);
    await chat.sendLater('DROPPED');
    await chat.sendLater('THIRD');
    await chat.queue.remove([...chat.log.state.queued.keys()][1]);
    const posted = nextEvent(chat, 'inbox.posted');
    void chat.send('STEER');
    await posted;
    return read;
  };
  const { chat, model } = await startChat({ files: { 'a.txt': 'one\n' }, script: { FIRST: [meanwhile] } });
  await chat.send('FIRST');
  await expect.poll(() => model.requests.length).toBe(4);
  await chat.finished();
  expect(model.requests.slice(1).map(({ newText }) => newText)).toEqual([
    'STEER',
    '<attached name="a.txt">\n1\tone\n</attached>\nSECOND',
    'THIRD',
  ]);
  expect(chat.log.state.queued.size).toBe(0);
});

test('after a failure the queue waits for the user, and outlasts the window', async () => {
  const fail = async () => {
    await chat.sendLater('SECOND');
    await chat.sendLater('THIRD');
    return { status: 401 };
  };
  const { chat, model, startEngine } = await startChat({ script: { FIRST: [fail] } });
  expect(await chat.send('FIRST')).toMatchObject({ outcome: 'error' });

  const reopened = await startEngine().open(chat.id);
  const { queued } = reopened.log.state;
  expect([...queued.values()].map(({ text }) => text)).toEqual(['SECOND', 'THIRD']);
  await reopened.queue.sendNow([...queued.keys()][0]);
  await expect.poll(() => model.requests.at(-1).newText).toBe('THIRD');
});

test('a message past the twentieth is not queued, and those before it stay', async () => {
  const { chat, model } = await startChat({ script: { FIRST: [{ fault: 'stall' }] } });
  void chat.send('FIRST');
  await expect.poll(() => model.requests.length, { timeout: 30_000 }).toBe(1);
  for (let number = 1; number <= 20; number++) await chat.sendLater(`Message ${number}`);
  await expect(chat.sendLater('One more')).rejects.toThrow('20 messages are queued already. Remove one, or wait.');
  expect(chat.log.state.queued.size).toBe(20);
});
