import { expect, test } from 'vitest';
import { KNOWN_MODELS } from '../../../src/engine/models/catalogue';
import { teamRoutes } from '../../../src/engine/models/team-routes';
import { call, calls } from '../../support/model-server';
import { withProviders } from './driving';

const task = (agent, rest = {}) => call('task', { agent, description: `For the ${agent}`, ...rest });

async function routesWith(names, config = {}, files = {}) {
  const { host } = (await withProviders(names, { config, files })).chats;
  return Object.fromEntries(teamRoutes(host.models, host.ports.settings()).map((route) => [route.role, route]));
}

test.each(['anthropic', 'openai', 'google', 'deepseek', 'moonshot'])('%s alone serves the whole team', async (name) => {
  const routes = await routesWith([name]);
  const used = Object.values(routes).flatMap(({ model, fallbacks }) => [model, ...fallbacks]);
  expect(Object.keys(routes)).toHaveLength(11);
  expect(used.filter((model) => !model.startsWith(`${name}/`) || !(model in KNOWN_MODELS))).toEqual([]);
  const prices = ['researcher', 'coder', 'commander', 'advisor'].map(
    (role) => KNOWN_MODELS[routes[role].model].price.output,
  );
  expect(prices).toEqual(prices.toSorted((left, right) => left - right));
  expect(prices[0]).toBeLessThan(prices[3]);
});

test("the role's choice goes before its category's model, that before its chain, and that before the default", async () => {
  const routes = await routesWith(['anthropic', 'openai'], {
    roles: {
      librarian: { model: 'openai/gpt-6-astra', effort: 'max' },
      coder: { fallback: ['google/gemini-4-argon', { model: 'openai/gpt-6-luna', effort: 'high' }] },
      worker: { fallback: [] },
    },
    categories: { quick: { model: 'openai/gpt-6-luna' } },
  });
  expect(routes).toMatchObject({
    librarian: { step: 'choice', model: 'openai/gpt-6-astra', effort: 'xhigh' },
    researcher: { step: 'category', model: 'openai/gpt-6-luna', effort: 'low' },
    // Google has no key.
    coder: { step: 'chain', model: 'openai/gpt-6-luna', effort: 'high', fallbacks: [] },
    worker: { step: 'default', model: routes.commander.model, fallbacks: [] },
    commander: {
      step: 'chain',
      model: 'anthropic/claude-opus-5-6',
      fallbacks: ['openai/gpt-6.1-sol', 'anthropic/claude-sonnet-5-6'],
    },
  });
});

test('a key alone connects nothing, and nor does a model that the repository names', async () => {
  const shipped = {
    model: 'openai/gpt-6-astra',
    roles: { coder: { model: 'openai/gpt-6-astra', fallback: ['openai/gpt-6-luna'] } },
    providers: { openai: {} },
  };
  const routes = await routesWith(
    ['anthropic', 'openai'],
    { providers: { anthropic: {} } },
    { '.tutti/config.json': JSON.stringify(shipped) },
  );
  expect(
    Object.values(routes)
      .flatMap(({ model, fallbacks }) => [model, ...fallbacks])
      .join(),
  ).not.toContain('openai');
  expect(routes.coder.chosenBy).toBe('the default, since openai/gpt-6-astra is not connected');
});

test('with two keys and nothing connected, the terminal keeps to one provider', async () => {
  const { play, modelsAsked } = await withProviders(['openai', 'google'], { config: { providers: {} } });
  await play(calls(task('critic')), { status: 402 });
  expect(modelsAsked().filter((model) => !model.startsWith('openai/'))).toEqual([]);
  expect(modelsAsked()).toHaveLength(3);
});

test('with nothing connected, a message is refused and no chat is made', async () => {
  const { chat } = await withProviders([]);
  await expect(chat.send('Hello')).rejects.toMatchObject({
    message: /No model provider is connected/,
    remedy: 'connect',
  });
  expect(chat.isEmpty).toBe(true);
});

test('a chat on a local model stays local, whatever else is connected', async () => {
  const { chat, play, modelsAsked } = await withProviders(['anthropic', 'ollama']);
  await chat.configure({ model: 'ollama/qwen3' });
  const result = await play(
    calls(task('researcher'), task('advisor'), task('critic')),
    {},
    {},
    {},
    ...Array(8).fill({ status: 503 }),
  );
  expect(result.failure.message).toContain('Ollama cannot answer');
  expect(new Set(modelsAsked())).toEqual(new Set(['ollama/qwen3']));
});

test('a local model falls back to a remote one only where the user listed it', async () => {
  const roles = {
    coder: { model: 'ollama/qwen3' },
    worker: { model: 'ollama/qwen3', fallback: ['anthropic/claude-haiku-5-5'] },
  };
  const routes = await routesWith(['anthropic', 'ollama'], { roles });
  expect([routes.coder.fallbacks, routes.worker.fallbacks]).toEqual([[], ['anthropic/claude-haiku-5-5']]);
});

test('the critic is of another family than whoever made the change', async () => {
  const config = { editingMode: 'apply', roles: { coder: { model: 'openai/gpt-6.1-sol' } } };
  const { chat, play, modelsAsked } = await withProviders(['anthropic', 'openai'], { config });
  await play(
    calls(task('critic')),
    {},
    calls(task('coder')),
    calls(call('write', { file_path: 'a.txt', content: 'a' })),
    {},
    calls(task('critic')),
  );
  const critics = chat.log.state.childrenOf(chat.id).filter(({ agent }) => agent === 'critic');
  expect(critics.map((critic) => critic.view())).toMatchObject([
    { model: 'openai/gpt-6.1-sol', chosenBy: expect.stringContaining('another family') },
    { model: 'anthropic/claude-opus-5-6', chosenBy: expect.stringContaining('another family') },
  ]);
  expect(modelsAsked().at(-2)).toBe('anthropic/claude-opus-5-6');
});

test("a task's category picks its model and effort, and a continued task keeps them", async () => {
  const { chat, play, requests } = await withProviders(['openai'], {
    config: { roles: { worker: { model: 'openai/gpt-6-astra' } } },
  });
  await play(calls(call('task', { category: 'quick', description: 'Small' })));
  const [{ id }] = chat.log.state.childrenOf(chat.id);
  await play(calls(call('task', { task_id: id, description: 'More' })));
  expect([requests[1], requests[4]]).toMatchObject(Array(2).fill({ model: 'gpt-6-luna', effort: 'low' }));
});

test('model and effort belong to the chat, and last through a restart', async () => {
  const { chat, chats, play, requests, startEngine } = await withProviders(['anthropic', 'google']);
  await chat.configure({ model: 'google/gemini-3.8-flash', effort: 'low' });
  await play();
  await chats.create().send('Another chat');
  await chats.close();
  const again = await startEngine().open(chat.id);
  await again.send('Again');
  await again.configure({ effort: 'max' });
  await again.send('Harder');
  expect(requests.map(({ model, effort }) => `${model} ${effort}`)).toEqual([
    'gemini-3.8-flash low',
    'claude-opus-5-6 high',
    'gemini-3.8-flash low',
    'gemini-3.8-flash high',
  ]);
  expect(again.offers()).toMatchObject({ effort: 'high', efforts: ['low', 'medium', 'high'] });
  await expect(again.configure({ model: 'gpt-6' })).rejects.toThrow(
    /Write provider\/id, with one of: anthropic, openai/,
  );
});
