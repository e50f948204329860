import { expect, test } from 'vitest';
import { familyOf, spending, spendingInFull } from '../../../src/protocol/spending';
import { call, calls } from '../../support/model-server';
import { withProviders } from './driving';

const usage = { input: 10_000, cached: 90_000, output: 1000 };
const viewsOf = (chat) => [...chat.log.state.sessions.values()].map((session) => session.view());

test('each request has its cost, and an agent and the chat count their children', async () => {
  const { chat, play, eventsOf, cli } = await withProviders(['openai']);
  await play({ usage, calls: [call('task', { agent: 'researcher', description: 'Look' })] }, { usage }, { usage });
  // 10,000 in at $2, 90,000 from the cache at $0.10 and 1,000 out at $10, a million; the researcher's model is cheaper.
  expect(eventsOf('reply').map(({ cost }) => cost)).toEqual(
    [0.039, 0.0024, 0.039].map((cost) => expect.closeTo(cost, 8)),
  );
  const views = viewsOf(chat);
  expect(spendingInFull(familyOf(views, chat.id))).toBe('300,000 tokens in (90% cached), 3,000 out, $0.080');
  expect(spending(familyOf(views, views[1].id))).toBe('101K tokens · <$0.01');
  expect((await cli(['trace', '--json'])).stdout).toContain('100,000 tokens in (90% cached), 1,000 out, $0.039');
});

test.each([
  [
    "the user's price",
    'openai/gpt-6.1-sol',
    { models: { 'openai/gpt-6.1-sol': { price: { input: 10, output: 100 } } } },
    '$1.10',
  ],
  ["the provider's own list", 'openrouter/maker/paid', {}, '$0.39'],
  ['a free model', 'openrouter/maker/gift:free', {}, 'free'],
  ['a local model', 'ollama/qwen3', {}, 'free'],
  ['an unknown price', 'openai/gpt-9', {}, 'price unknown'],
])('%s is shown as such', async (_name, model, config, shown) => {
  const pricing = { prompt: '0.00002', completion: '0.0001', input_cache_read: '0.000001' };
  const openrouter = [
    { id: 'maker/paid', pricing },
    { id: 'maker/gift:free', pricing: { prompt: '0', completion: '0' } },
  ];
  const listed = { openrouter, ollama: [{ id: 'qwen3' }] };
  const { chat, play } = await withProviders([model.split('/')[0]], { config: { model, ...config }, listed });
  await play({ usage });
  expect(spending(viewsOf(chat))).toBe(`101K tokens · ${shown}`);
});

test('a reply that breaks off counts toward the budget, and a refused request does not', async () => {
  const config = { budgets: { chat: { dollars: 0.25 } } };
  const { play, requests, eventsOf } = await withProviders(['anthropic'], { config });
  // About 10,000 tokens, at $20 a million.
  const cut = { text: 'word '.repeat(7000), fault: 'end' };
  expect(await play({ status: 529 }, cut, cut, cut)).toMatchObject({ outcome: 'budget' });
  expect(requests).toHaveLength(3);
  expect(eventsOf('usage.added').map(({ cost }) => cost)).toEqual(Array(2).fill(expect.closeTo(0.21, 1)));
});

test('a long prompt costs the higher rate', async () => {
  const { play, eventsOf } = await withProviders(['openai']);
  await play({ usage: { input: 300_000, cached: 0, output: 1000 } });
  expect(eventsOf('reply')[0].cost).toBeCloseTo(0.3 * 4 + 0.001 * 15);
});

test('a token budget holds where the price is unknown and the server counts nothing', async () => {
  const config = { model: 'openrouter/maker/new', budgets: { chat: { tokens: 4000 } } };
  const { play, requests } = await withProviders(['openrouter'], { config });
  const turns = [1, 2, 3, 4, 5].map((n) => ({ ...calls(call('glob', { pattern: `${n}` })), usage: null }));
  expect(await play(...turns)).toMatchObject({ outcome: 'budget' });
  expect(requests).toHaveLength(2);
});
