import { expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { nextEvent, setUp, startChat } from '../../support/tutti';

const read = (file_path) => call('read', { file_path });
const write = (file_path, content) => call('write', { file_path, content });

test('each kind of bad call gets one clear message, and the chat goes on', async () => {
  const { act } = await startChat({
    files: { 'a.txt': 'fine\n', 'data.bin': Buffer.from([1, 0, 2, 0, 0]), 'huge.log': 'x\n'.repeat(600_000) },
    config: { maxFileMb: 1 },
  });
  const cases = [
    [call('open_file', { path: 'a.txt' }), /no tool named "open_file"\. Your tools are: read, /],
    [call('read', { path: 'a.txt' }), /^Bad arguments for read\. file_path: missing; .*"path"/],
    [call('read', { file_path: 'a.txt', limit: 'all' }), /limit: .*expected number/],
    [{ name: 'read', json: '{"file_path": "a.t' }, /were not a JSON object/],
    [read('A.md'), /^A\.md does not exist\. That folder has: a\.txt/],
    [read('data.bin'), /binary file of 5 bytes/],
    [read('huge.log'), /is 2 MB, past the limit of 1 MB \(maxFileMb\)\. Search it with grep/],
    [call('grep', { pattern: '(unclosed' }), /unclosed group/],
    [call('bash', { command: 'true', cwd: 'a.txt' }), /is not a folder/],
  ];
  const results = await act(...cases.map(([made]) => made), read('a.txt'));
  expect(results).toEqual([
    ...cases.map(([, message]) => ({ text: expect.stringMatching(message), failed: true })),
    { text: '1\tfine', failed: false },
  ]);
});

test('reads run side by side, and edits and commands keep their order', async () => {
  const { act, chat } = await startChat({ files: { 'a.txt': 'a\n', 'b.txt': 'b\n' } });
  const results = await act(
    read('a.txt'),
    read('b.txt'),
    write('c.txt', 'c\n'),
    call('bash', { command: 'cat c.txt > d.txt' }),
    read('d.txt'),
  );
  const order = chat.log.events.flatMap(({ type }) => (type.startsWith('tool.') ? type.slice(5) : []));
  expect(order.slice(0, 4)).toEqual(['started', 'started', 'finished', 'finished']);
  expect(results.at(-1).text).toBe('1\tc');
});

test('a call in a reply that was cut at the output limit changes nothing', async () => {
  const { startEngine, project, requestsOf } = await setUp({
    script: { WRITE: [{ ...calls(write('a.txt', 'half')), stop: 'max_tokens' }] },
  });
  await startEngine({ unattended: 'approve' }).create().send('WRITE');
  expect(project.exists('a.txt')).toBe(false);
  expect(requestsOf('WRITE')[1].newText).toContain('smaller pieces');
});

test('each request extends the one before it, across requests of the user too', async () => {
  const { act, model } = await startChat({ files: { 'a.txt': 'a\n' } });
  await act(read('a.txt'));
  await act(write('a.txt', 'b\n'), call('glob', { pattern: '*' }));
  const blocksOf = ({ body }) =>
    JSON.stringify([body.system, body.tools, ...body.messages.flatMap(({ content }) => content)], (key, value) =>
      key === 'cache_control' ? undefined : value,
    ).slice(0, -1);
  const sent = model.requests.map(blocksOf);
  expect(sent).toHaveLength(4);
  for (const [index, request] of sent.slice(1).entries()) expect(request.startsWith(sent[index])).toBe(true);
});

test.each([
  ['a reply streams', { text: 'Word '.repeat(200), thinking: 'Hm.', pauseMs: 20 }, 'reply.delta'],
  ['a call streams', { ...calls(write('a.txt', 'x'.repeat(2000))), pauseMs: 20 }, 'reply.delta'],
  ['a retry waits', { status: 529, headers: { 'retry-after': '60' } }, 'reply.retried'],
  ['an approval waits', calls(call('bash', { command: 'touch a.txt' }), read('a.txt')), 'approval.asked'],
  ['a preview waits', calls(write('a.txt', 'new')), 'preview.opened'],
  ['a child works', calls(call('task', { agent: 'coder', description: 'SLOW' })), 'reply.delta', 'coder'],
])('Stop while %s leaves a chat that can go on', async (_moment, turn, type, agent = '') => {
  const { startEngine, project, model } = await setUp({
    script: { BEGIN: [turn, { text: 'Went on.' }], SLOW: [{ text: 'Slowly', fault: 'stall' }] },
  });
  const chat = startEngine().create();
  const reached = nextEvent(chat, type, ({ sessionId = '' }) => sessionId.startsWith(agent));
  const first = chat.send('BEGIN');
  await reached;
  await chat.stop();
  expect((await first).outcome).toBe('cancelled');
  await expect.poll(() => model.open).toBe(0);
  expect([chat.log.state.approvals.size, project.exists('a.txt')]).toEqual([0, false]);
  expect(await chat.send('Go on.')).toMatchObject({ outcome: 'completed', report: 'Went on.' });
});

test('a write that is cut every time ends the run, and is not asked for without end', async () => {
  const { chat, model, project } = await startChat();
  model.script = () => ({ ...calls(write('a.txt', 'half')), stop: 'max_tokens' });
  expect(await chat.send('Write it.')).toMatchObject({
    outcome: 'error',
    failure: { message: expect.stringContaining('3 replies in a row ran past the output limit') },
  });
  expect([model.requests.length, project.exists('a.txt')]).toEqual([3, false]);
});
