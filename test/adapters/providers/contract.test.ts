// What every provider must do, against a server that refuses what the real one would.
import { describe, expect, test } from 'vitest';
import { listModels } from '../../../src/engine/models/setup';
import { AT_ONCE, withProviders } from '../../engine/models/driving';
import { call, calls, DUMMY_KEY } from '../../support/model-server';
import { addressOf } from '../../support/provider-addresses';
import { nextEvent } from '../../support/tutti';
import { UNSIGNED } from '../../support/wires/gemini';

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
);
const FILES = { 'a.txt': 'ay\n', 'b.txt': 'bee\n', 'dot.png': PNG };
const read = (file_path) => call('read', { file_path });
const WRITE = call('write', { file_path: 'new.txt', content: 'new' });

/** Each with the sentence in which it refuses a request that is too long. */
const PROVIDERS = [
  ['anthropic', 'claude-opus-5-6', 'prompt is too long: 1000001 tokens > 1000000 maximum'],
  ['openai', 'gpt-6.1-sol', 'Your input exceeds the context window of this model.'],
  [
    'google',
    'gemini-3.8-flash',
    'The input token count (1200000) exceeds the maximum number of tokens allowed (1048576).',
  ],
  ['openrouter', 'anthropic/claude-sonnet-5.6', "This endpoint's maximum context length is 200000 tokens."],
  ['deepseek', 'deepseek-v4-pro', "This model's maximum context length is 131072 tokens."],
  ['moonshot', 'kimi-k3', 'Invalid request: Your request exceeded model token limit: 262144'],
  ['llamacpp', 'qwen3', 'the request exceeds the available context size, try increasing it'],
  ['work', 'glm-5', 'Please reduce the length of the messages or completion.'],
  ['ollama', 'qwen3:8b', 'the input length exceeds the context length'],
];

function worldOf(provider, id, own = {}) {
  const config = (url) => ({
    model: `${provider}/${id}`,
    editingMode: 'apply',
    roles: { commander: { fallback: [] } },
    retry: { ...AT_ONCE, times: 5 },
    providers: {
      [provider]: { ...own, ...(provider === 'work' && { baseUrl: addressOf(url, 'work'), apiKeyEnv: 'WORK_KEY' }) },
    },
  });
  return withProviders([provider], {
    files: FILES,
    config,
    listed: { [provider]: [{ id }] },
    env: { WORK_KEY: DUMMY_KEY },
  });
}

describe.each(PROVIDERS)('%s', (provider, id, tooLong) => {
  const start = (own = {}) => worldOf(provider, id, own);

  test('streams words and calls, gets their results, and has its reasoning sent back whole', async () => {
    const { chat, play, requests, eventsOf } = await start();
    const streamed = { text: '', thinking: '', call: '' };
    chat.log.subscribe((event) => {
      if (event.type === 'reply.delta') streamed[event.kind] += event.text;
    });
    const result = await play(
      { thinking: 'Both files matter.', text: 'Läse 📖. ', calls: [read('a.txt'), read('none.txt')] },
      calls(read('b.txt')),
      { text: 'Read.', usage: { input: 700, cached: 300, output: 40 } },
    );

    expect(result).toEqual({ outcome: 'completed', report: 'Read.' });
    expect(streamed).toEqual({ thinking: 'Both files matter.', text: 'Läse 📖. Read.', call: 'readreadread' });
    expect(requests[0]).toMatchObject({ provider, model: id, system: expect.stringContaining('Workspace:') });
    expect(requests[0].tools).toEqual(expect.arrayContaining(['read', 'edit', 'parallel_tasks']));
    expect(requests[1].results).toMatchObject([
      { text: expect.stringContaining('ay'), failed: false },
      { failed: true },
    ]);
    // Gemini's reasoning goes back as a signature alone, which the server checks.
    if (provider !== 'google') expect(JSON.stringify(requests[2].body)).toContain('Both files matter.');
    expect(JSON.stringify(requests[2].body)).not.toContain(UNSIGNED);
    const { usage } = eventsOf('reply').at(-1);
    const cacheRead = provider === 'ollama' ? 0 : 300;
    expect(usage).toEqual({ input: 1000 - cacheRead, cacheRead, cacheWrite: 0, output: 40 });
  });

  test('has each request extend the last, also after a restart, and goes on in a new epoch', async () => {
    const { chat, chats, play, requests, startEngine, model } = await start();
    const turn = { thinking: 'First this.', text: 'Reading.', calls: [read('a.txt')] };
    await play(turn, { thinking: 'That is all.', text: 'Read.' });
    await chats.close();
    const again = await startEngine({ unattended: 'approve' }).open(chat.id);
    await again.send('And now?');
    const historyOf = ({ body }) => JSON.stringify(body.messages ?? body.input ?? body.contents).slice(0, -1);
    for (const [index, request] of requests.slice(1).entries())
      expect(historyOf(request).startsWith(historyOf(requests[index]))).toBe(true);

    await again.configure({ lead: 'foreman' });
    expect(await again.send('Take over.')).toMatchObject({ outcome: 'completed' });
    expect(model.rejected).toEqual([]);
    expect(historyOf(requests.at(-1))).not.toContain('First this.');
    expect(historyOf(requests.at(-1))).toContain('Reading.');
  });

  test('shows an image to a model that can see, and tells any other', async () => {
    const { play, requests } = await start();
    await play(calls(read('dot.png')));
    if (provider === 'deepseek') expect(requests[1].results[0].text).toContain('cannot read image/png');
    expect(requests[1].files).toEqual(provider === 'deepseek' ? [] : ['image/png']);
  });

  test('runs no call of a reply that broke off, fell silent or hit the limit', async () => {
    const { play, project, eventsOf, requests } = await start({ idleSeconds: 0.3 });
    const broken = ['stall', 'drop', 'end', 'overloaded'].map((fault) => ({ fault, calls: [WRITE] }));
    const result = await play(...broken, { status: 503 }, { stop: 'max_tokens', calls: [WRITE] });

    expect(result).toMatchObject({ outcome: 'completed' });
    expect(eventsOf('reply.retried').map(({ message }) => message)).toEqual(
      [
        /fell silent for 0.3 s/,
        /connection dropped/,
        /connection dropped/,
        /cannot answer just now: Overloaded/,
        /just now: Scripted/,
      ].map((words) => expect.stringMatching(words)),
    );
    expect(requests).toHaveLength(7);
    expect(requests[6].results).toMatchObject([{ text: expect.stringContaining('Not run'), failed: true }]);
    expect(project.exists('new.txt')).toBe(false);
  });

  test('names a final failure after one request, and never repeats the key', async () => {
    const { play, requests } = await start();
    const failures = [
      [
        { status: 401, message: `Incorrect key ${provider === 'ollama' || provider === 'llamacpp' ? '' : DUMMY_KEY}` },
        /did not accept the API key/,
        'setKey',
      ],
      [{ status: 402, message: 'Insufficient Balance' }, /quota has run out/, 'retry'],
      [{ status: 404, message: `model '${id}' not found` }, /was not found/, 'selectModel'],
      [{ status: 400, message: 'Something odd' }, /refused the request \(400\): Something odd/, undefined],
      [{ status: 400, message: tooLong }, /no longer fits/, 'newChat'],
    ];
    for (const [index, [turn, words, remedy]] of failures.entries()) {
      const { failure } = await play(turn);
      expect(failure).toEqual({ message: expect.stringMatching(words), remedy });
      expect(failure.message).not.toContain(DUMMY_KEY);
      if (remedy !== 'newChat') expect(requests).toHaveLength(index + 1);
    }
  });

  test('ends its request on Stop', async () => {
    const { chat, play, model } = await start();
    const begun = nextEvent(chat, 'reply.delta');
    const running = play({ text: 'So far', fault: 'stall' });
    await begun;
    await chat.stop();
    expect(await running).toMatchObject({ outcome: 'cancelled' });
    await expect.poll(() => model.open).toBe(0);
  });

  test('lists its models', async () => {
    const { chats } = await start();
    expect(await listModels(chats.host.models.provider(`${provider}/${id}`))).toMatchObject([{ id }]);
  });
});

test('one chat goes through every provider and back, and none is sent what another thought', async () => {
  const named = PROVIDERS.filter(([provider]) => provider !== 'work');
  const { chat, play, requests } = await withProviders(
    named.map(([provider]) => provider),
    { files: FILES },
  );
  for (const [turn, [provider, id]] of [...named, ...named.toReversed().slice(1)].entries()) {
    await chat.configure({ model: `${provider}/${id}` });
    const result = await play(
      { thinking: `Thought ${turn}.`, text: `Words ${turn}.`, calls: [read('a.txt'), read('b.txt')] },
      { text: `End ${turn}` },
    );
    expect(result).toMatchObject({ outcome: 'completed' });
    const sent = JSON.stringify(requests.at(-1).body);
    expect(requests.at(-1).provider).toBe(provider);
    expect([...new Set(sent.match(/Thought \d+/g))]).toEqual(provider === 'google' ? [] : [`Thought ${turn}`]);
    expect(sent.match(/Words \d+/g)).toHaveLength(turn + 1);
  }
});
