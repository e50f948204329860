import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { retryDelay } from '../../../src/engine/models/retry';
import { ModelProblem } from '../../../src/engine/problem';
import { LiveView } from '../../../src/engine/session/live-view';
import { Settings } from '../../../src/protocol/settings';
import { call, calls } from '../../support/model-server';
import { nextEvent } from '../../support/tutti';
import { AT_ONCE, withProviders } from './driving';

const [OPUS, SONNET, SOL] = ['anthropic/claude-opus-5-6', 'anthropic/claude-sonnet-5-6', 'openai/gpt-6.1-sol'];
const BUSY = { status: 529, message: 'Overloaded' };
const TWICE = { retry: { ...AT_ONCE, times: 2 } };
const PATIENT = { retry: {} };

const rowsOf = (chat) =>
  new LiveView(
    chat.log,
    () => ({}),
    () => {},
  ).snapshot().rows;

test('waits double with jitter, up to the longest wait and the number of retries', () => {
  const delays = (attempt, settings) =>
    Array.from({ length: 50 }, () =>
      retryDelay(new ModelProblem('busy', ''), { attempt, hasAnswered: true }, settings),
    );
  const { retry } = Settings.parse({});
  for (const attempt of [0, 3, 6]) {
    const shares = delays(attempt, retry).map((delay) => delay / (500 * 2 ** attempt));
    expect(shares.every((share) => share >= 0.75 && share <= 1.25)).toBe(true);
    expect(new Set(shares).size).toBeGreaterThan(10);
  }
  expect(new Set(delays(7, retry))).toEqual(new Set([undefined]));
  const most = Settings.parse({ retry: { times: 100, longestWaitSeconds: 2_147_483 } }).retry;
  expect(Math.max(...delays(99, most))).toBeLessThan(2 ** 31);
  expect(Settings.safeParse({ retry: { longestWaitSeconds: 2_147_484 } }).success).toBe(false);
});

test.each([
  [
    'retry-after-ms, before retry-after',
    'openai',
    () => ({ headers: { 'retry-after-ms': '61500', 'retry-after': '5' } }),
    61_500,
    61_500,
  ],
  ['retry-after in seconds', 'anthropic', () => ({ headers: { 'retry-after': '90' } }), 90_000, 90_000],
  [
    'retry-after as a date',
    'deepseek',
    () => ({ headers: { 'retry-after': new Date(Date.now() + 100_000).toUTCString() } }),
    60_000,
    100_000,
  ],
  [
    "Gemini's retryDelay",
    'google',
    () => ({ error: { error: { code: 429, message: 'Slow', details: [{ retryDelay: '37s' }] } } }),
    37_000,
    37_000,
  ],
  ['doubling, where the header is nonsense', 'openai', () => ({ headers: { 'retry-after': 'soon' } }), 375, 625],
])('the wait follows %s, is counted down, and ends on Stop', async (_name, provider, answer, least, most) => {
  const { chat, play, requests } = await withProviders([provider], { config: PATIENT });
  const retried = nextEvent(chat, 'reply.retried');
  const running = play({ status: 429, ...answer() });
  const { waitMs, time } = await retried;
  expect(waitMs).toBeGreaterThanOrEqual(least);
  expect(waitMs).toBeLessThanOrEqual(most);
  expect(rowsOf(chat).at(-1)).toMatchObject({
    text: expect.stringContaining('limits the rate'),
    wait: { until: time + waitMs },
  });
  await chat.stop();
  expect(await running).toMatchObject({ outcome: 'cancelled' });
  expect(requests).toHaveLength(1);
  expect(rowsOf(chat).filter(({ wait }) => wait)).toEqual([]);
});

test("one 429 holds back that provider's other requests, and no other's", async () => {
  const { chat, chats, play, modelsAsked } = await withProviders(['anthropic', 'openai'], { config: PATIENT });
  const retried = nextEvent(chat, 'reply.retried');
  const running = play({ status: 429, headers: { 'retry-after': '100' } });
  await retried;
  const [same, other] = [chats.create(), chats.create()];
  await Promise.all([same.configure({ model: SONNET }), other.configure({ model: SOL })]);
  const queued = nextEvent(same, 'request.queued');
  const waiting = same.send('Me too');
  await Promise.all([queued, other.send('And me')]);
  expect(modelsAsked()).toEqual([OPUS, SOL]);
  await chat.stop();
  await running;
  expect(await waiting).toMatchObject({ outcome: 'completed' });
});

test('when retries run out the run goes down its chain, says so, and is soon back', async () => {
  const { chat, play, modelsAsked, eventsOf } = await withProviders(['anthropic', 'openai'], {
    config: TWICE,
    files: { 'a.txt': 'a' },
  });
  const result = await play({ thinking: 'Hm.', calls: [call('read', { file_path: 'a.txt' })] }, BUSY, BUSY, BUSY, {
    text: 'From GPT.',
  });
  expect(result).toEqual({ outcome: 'completed', report: 'From GPT.' });
  expect(modelsAsked()).toEqual([OPUS, OPUS, OPUS, OPUS, SOL]);
  const notices = rowsOf(chat).filter(({ kind }) => kind === 'notice');
  expect(notices.map(({ text }) => text)).toEqual([
    `Anthropic cannot answer just now: Overloaded. Going on with ${SOL} in place of ${OPUS}.`,
  ]);
  expect(chat.log.state.session(chat.id).view()).toMatchObject({
    model: SOL,
    chosenBy: `its chain, after ${OPUS} failed`,
  });

  // A model that was given up a moment ago gets one try, and no retries.
  await play(BUSY);
  await play();
  expect(modelsAsked().slice(5)).toEqual([OPUS, SOL, OPUS]);
  expect(eventsOf('reply.retried')).toHaveLength(2);
});

test.each([
  [
    'an empty quota leaves the provider at once',
    { status: 400, message: 'Your credit balance is too low' },
    [OPUS, SOL],
  ],
  ['a wait that is too long is not sat out', { status: 429, headers: { 'retry-after': '99999999999' } }, [OPUS, SOL]],
  ['a retired model of the chain is passed over', { status: 404, message: 'model: claude-opus-5-6' }, [OPUS, SOL]],
  ['a wrong key is for the user to mend', { status: 401 }, [OPUS]],
])('%s', async (_name, failure, asked) => {
  const { play, modelsAsked } = await withProviders(['anthropic', 'openai'], { config: PATIENT });
  expect((await play(failure)).outcome).toBe(asked.length > 1 ? 'completed' : 'error');
  expect(modelsAsked()).toEqual(asked);
});

test('a mistyped model is pointed out, and a cheap one never leads to a dear one', async () => {
  const { chat, play, modelsAsked } = await withProviders(['anthropic'], { config: { retry: { times: 0 } } });
  await chat.configure({ model: 'anthropic/claude-opsu' });
  expect((await play({ status: 404, message: 'model: claude-opsu' })).failure.remedy).toBe('selectModel');
  await chat.configure({ model: 'anthropic/claude-haiku-5-5' });
  expect((await play(BUSY)).failure.remedy).toBe('retry');
  expect(modelsAsked()).toEqual(['anthropic/claude-opsu', 'anthropic/claude-haiku-5-5']);
});

test('a fallback with a smaller window gets a request that fits it', async () => {
  const config = { retry: { times: 0 }, roles: { commander: { model: OPUS, fallback: ['ollama/small'] } } };
  const files = Object.fromEntries([1, 2, 3, 4].map((n) => [`${n}.txt`, `${n} lines of some length\n`.repeat(1500)]));
  const { play, requests } = await withProviders(['anthropic', 'ollama'], {
    config,
    files,
    listed: { ollama: [{ id: 'small', window: 32_768 }] },
  });
  const result = await play(...Object.keys(files).map((file_path) => calls(call('read', { file_path }))), BUSY);
  expect(result).toMatchObject({ outcome: 'completed' });
  const local = requests.filter(({ provider }) => provider === 'ollama');
  expect(requests[4].bytes / 4).toBeGreaterThan(32_768);
  expect(Math.max(...local.map(({ bytes }) => bytes / 4))).toBeLessThan(32_768);
});

test('the first token and the silence after it have limits of their own', async () => {
  const providers = { ollama: { model: 'qwen3', firstTokenSeconds: 0.2, idleSeconds: 600 } };
  const { chat, play, requests } = await withProviders(['ollama'], { config: { providers } });
  const never = new Promise(() => {});
  const { failure } = await play(never, never, never);
  expect(failure.message).toBe(
    'ollama/qwen3 did not begin to answer within 0.2 s (providers.ollama.firstTokenSeconds).',
  );
  expect(requests).toHaveLength(3);
  expect(await play({ text: 'Slow, and steady.', pauseMs: 250 })).toMatchObject({ outcome: 'completed' });
  expect(chat.log.events.filter(({ type }) => type === 'reply.retried')).toHaveLength(2);
});

test.each([
  ['in its words', { text: '<tool_call>write<arg_key>file_path</arg_key><arg_value>x.txt</arg_value></tool_call>' }],
  [
    'in its reasoning',
    {
      text: '',
      thinking: 'So: <tool_call>{"name":"write","arguments":{"file_path":"x.txt","content":""}}</tool_call>',
    },
  ],
])('a call that a model leaks %s is never run, and is asked for again twice', async (_where, leak) => {
  const { play, requests, project } = await withProviders(['llamacpp'], {
    config: { model: 'llamacpp/glm', editingMode: 'apply' },
  });
  expect((await play(leak, leak, leak)).failure.message).toContain('keeps writing its tool calls as text');
  expect(requests).toHaveLength(3);
  expect(requests[1].newText).toContain('Make it again as a real tool call');
  expect(project.exists('x.txt')).toBe(false);
  expect(await play(leak, calls(call('write', { file_path: 'x.txt', content: 'x' })))).toMatchObject({
    outcome: 'completed',
  });
  expect(project.read('x.txt')).toBe('x');
  const text = 'The format is `<tool_call>write</tool_call>`.';
  expect(await play({ text: `<think>Explain.</think>\n${text}` })).toEqual({ outcome: 'completed', report: text });
});

test.each([
  ['a long call', 'anthropic', { pauseMs: 50, ...calls(call('glob', { pattern: 'x'.repeat(500) })) }],
  ['a local model that is slow to begin', 'ollama', () => sleep(1300, {})],
])('%s is not taken for a stall in a plan', async (_name, provider, turn) => {
  const config = { model: `${provider}/m`, team: { stallSeconds: 1 } };
  const plan = calls(call('parallel_tasks', { tasks: [{ description: 'SLOW' }] }));
  const { chat } = await withProviders([provider], { config, script: { LEAD: [plan], SLOW: [turn] } });
  await chat.send('LEAD');
  expect(chat.log.state.childrenOf(chat.id).map(({ status }) => status)).toEqual(['completed']);
});

test('a local model may take minutes to begin, and the panel shows the wait meanwhile', async () => {
  const { chat, model } = await withProviders(['ollama'], { config: { model: 'ollama/m' } });
  const [arrived, loaded] = [{}, {}].map((gate) =>
    Object.assign(new Promise((open) => Object.assign(gate, { open })), gate),
  );
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const view = new LiveView(
    chat.log,
    () => ({}),
    () => {},
  );
  model.script = () => {
    arrived.open();
    return loaded;
  };
  const running = chat.send('Hello');
  await arrived;
  vi.advanceTimersByTime(599_000);
  expect(view.snapshot().rows.at(-1)).toMatchObject({
    text: 'Waiting for ollama/m to answer.',
    wait: { next: 'Giving up' },
  });
  loaded.open({ text: 'Here.' });
  expect(await running).toEqual({ outcome: 'completed', report: 'Here.' });
  expect(view.snapshot().rows.filter(({ wait }) => wait)).toEqual([]);
});
