// What is particular to one provider.
import { expect, test } from 'vitest';
import { findOffers, listModels } from '../../../src/engine/models/setup';
import { withProviders } from '../../engine/models/driving';
import { call, calls, DUMMY_KEY } from '../../support/model-server';
import { addressOf } from '../../support/provider-addresses';
import { UNSIGNED } from '../../support/wires/gemini';

const LOOK = call('glob', { pattern: '*' });

test("OpenAI gets each message's phase back", async () => {
  const { play, requests } = await withProviders(['openai']);
  await play({ thinking: 'Hm.', text: 'Looking.', calls: [LOOK] });
  await play();
  expect(requests[2].body.input.flatMap(({ phase }) => phase ?? [])).toEqual(['commentary', 'final_answer']);
});

test('DeepSeek gets its reasoning back with each call, and an empty one where it had none', async () => {
  const { play, requests } = await withProviders(['deepseek']);
  await play({ thinking: 'Look first.', calls: [LOOK] }, calls(call('glob', { pattern: 'a' })));
  const replies = requests[2].body.messages.filter(({ role }) => role === 'assistant');
  expect(replies.map(({ reasoning_content }) => reasoning_content)).toEqual(['Look first.', '']);
});

test('Kimi takes a call that came without reasoning', async () => {
  const { play, requests } = await withProviders(['moonshot']);
  expect(await play(calls(LOOK))).toMatchObject({ outcome: 'completed' });
  expect(requests[1].body.messages[2].reasoning_content).toBe(' ');
});

test.each([
  ['azure', 'gpt-5', [/max_completion_tokens/]],
  ['groq', 'moonshotai/kimi-k2', [/8192/, /reasoning_content/]],
  ['mistral', 'devstral', [/length of 9/, /after role 'tool'/]],
])('each rule of %s costs one refused request, and is then kept', async (name, id, refusals) => {
  const config = (url) => ({
    providers: { [name]: { baseUrl: addressOf(url, name), apiKeyEnv: 'OWN_KEY', model: id } },
  });
  const { play, model, requests } = await withProviders([], { config, env: { OWN_KEY: DUMMY_KEY } });
  // The warning about a loop is a user's message after a result.
  expect(await play(calls(LOOK), calls(LOOK), calls(LOOK))).toMatchObject({ outcome: 'completed' });
  expect(await play(calls(LOOK))).toMatchObject({ outcome: 'completed' });
  expect(requests).toHaveLength(6);
  expect(model.rejected.splice(0)).toEqual(refusals.map((words) => expect.stringMatching(words)));
});

test('an organisation that OpenAI has not verified goes without summaries of reasoning', async () => {
  const { play, requests } = await withProviders(['openai']);
  const unverified = { status: 400, message: 'Your organization must be verified to generate reasoning summaries.' };
  expect(await play(unverified, calls(LOOK))).toMatchObject({ outcome: 'completed' });
  expect(requests.map(({ body }) => body.reasoning)).toEqual([
    { effort: 'high', summary: 'auto' },
    { effort: 'high' },
    { effort: 'high' },
  ]);
  expect((await play(unverified)).failure.message).toContain('must be verified');
});

test.each([
  ['anthropic', 'messages.1.content.0: Invalid `signature` in `thinking` block'],
  ['anthropic', 'messages.1: The final block in an assistant message cannot be `thinking`.'],
  ['openai', 'The encrypted content gAAA could not be verified.'],
])('a chat goes on without the thinking that %s no longer accepts', async (name, message) => {
  const { play, requests } = await withProviders([name]);
  await play({ thinking: 'Signed for another account.', calls: [LOOK] });
  const refusal = { status: 400, message };
  expect(await play(refusal)).toMatchObject({ outcome: 'completed' });
  expect(requests.slice(2).map(({ body }) => JSON.stringify(body).includes('Signed for'))).toEqual([true, false]);
  expect((await play(refusal)).failure.message).toContain(message);
});

test('Gemini gets stand-ins for the signatures that it has refused, and later ones as they are', async () => {
  const { play, requests } = await withProviders(['google']);
  const refusal = { status: 400, message: 'Corrupted thought signature.' };
  expect((await play(refusal)).failure.message).toContain('Corrupted');
  expect(await play(calls(LOOK), refusal, calls(call('glob', { pattern: 'a' })))).toMatchObject({
    outcome: 'completed',
  });
  const parts = requests.at(-1).body.contents.flatMap((content) => content.parts);
  expect(parts.filter((part) => part.functionCall).map((part) => part.thoughtSignature === UNSIGNED)).toEqual([
    true,
    false,
  ]);
});

test('llama.cpp without vision is not asked again with the same image', async () => {
  const files = { 'a.png': Buffer.from('\x89PNG\r\n\x1a\n\0\0', 'latin1') };
  const { play, requests } = await withProviders(['llamacpp'], { config: { model: 'llamacpp/m' }, files });
  const refusal = { status: 500, message: 'image input is not supported - hint: provide the mmproj' };
  expect(await play(calls(call('read', { file_path: 'a.png' })), refusal)).toMatchObject({ outcome: 'completed' });
  expect(requests.map(({ files }) => files)).toEqual([[], ['image/png'], []]);
});

test("a request above the account's tokens a minute is made smaller, and never waited for", async () => {
  const files = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, `${name} is a line of text\n`.repeat(1500)]));
  const { play, requests, eventsOf } = await withProviders(['openai'], { files });
  const refusal = { status: 429, message: 'Request too large for gpt on tokens per min (TPM): Limit 30000.' };
  expect((await play(refusal)).failure.message).toMatch(/Limit 30000.*Raise that limit/);
  const reads = Object.keys(files).map((file_path) => calls(call('read', { file_path })));
  expect(await play(...reads, refusal)).toMatchObject({ outcome: 'completed' });
  expect(requests.at(-1).bytes).toBeLessThan(requests[4].bytes / 2);
  expect(eventsOf('reply.retried')).toEqual([]);
});

test("OpenRouter gets Claude's signature back, and is asked to cache", async () => {
  const listed = {
    openrouter: [{ id: 'anthropic/claude', supported_parameters: ['tools', 'reasoning'], context_length: 500_000 }],
  };
  const { play, requests, eventsOf } = await withProviders(['openrouter'], {
    config: { model: 'openrouter/anthropic/claude' },
    listed,
  });
  await play({ thinking: 'Look first.', calls: [LOOK] });
  expect(requests[1].body).toMatchObject({ reasoning: { effort: 'high' }, cache_control: { type: 'ephemeral' } });
  expect(requests[1].body.messages[2].reasoning_details).toMatchObject([
    { text: 'Look first.', signature: expect.any(String) },
  ]);
  expect(eventsOf('context.sized')).toMatchObject([{ window: 500_000 }]);
});

test.each(['anthropic', 'openai', 'deepseek'])(
  'arguments that are not JSON go back to %s as an error',
  async (name) => {
    const { play, requests } = await withProviders([name]);
    expect(await play(calls({ name: 'read', json: '{"file_path": "a' }))).toMatchObject({ outcome: 'completed' });
    expect(requests[1].results).toMatchObject([{ failed: true, text: expect.stringContaining('JSON') }]);
  },
);

test.each([
  ['a long model gets 65,536 tokens', {}, undefined, 65_536],
  ['a short one gets its own length', { window: 16_384 }, undefined, 16_384],
  ["a Modelfile's length holds", { parameters: 'stop "x"\nnum_ctx      100000' }, undefined, 100_000],
  ["the user's setting holds", {}, 200_000, 200_000],
])('in Ollama, %s', async (_name, facts, contextWindow, expected) => {
  const config = { model: 'ollama/m', models: { 'ollama/m': { contextWindow } } };
  const { play, requests } = await withProviders(['ollama'], { config, listed: { ollama: [{ id: 'm', ...facts }] } });
  await play();
  expect(requests[0].body).toMatchObject({ options: { num_ctx: expected }, truncate: false });
});

test.each(['ollama', 'llamacpp', 'lmstudio'])(
  'a window of %s that cannot hold the prompt is refused unsent',
  async (name) => {
    const options = { config: { model: `${name}/m` }, listed: { [name]: [{ id: 'm', window: 4096 }] } };
    const { play, requests } = await withProviders([name], options);
    expect((await play()).failure.message).toMatch(/takes 4,096 tokens.*Give it a larger window/);
    expect(requests).toEqual([]);
  },
);

test('Ollama lists only models that call tools, and its cloud models are not local', async () => {
  const ollama = [{ id: 'coder' }, { id: 'embedder', capabilities: ['embedding'] }, { id: 'big:cloud' }];
  const { models } = (await withProviders(['ollama'], { listed: { ollama } })).chats.host;
  const listed = await listModels(models.provider('ollama/coder'));
  expect(listed.map(({ id, price }) => [id, price?.input, models.isLocal(`ollama/${id}`)])).toEqual([
    ['coder', 0, true],
    ['big:cloud', undefined, false],
  ]);
});

test('looking for providers asks only Ollama, and sends no key anywhere', async () => {
  const { chats, model } = await withProviders(['openai'], {
    config: { providers: {} },
    listed: { ollama: [{ id: 'm' }] },
  });
  expect(await findOffers(chats.host.ports)).toEqual([
    { name: 'openai', label: 'OpenAI', found: 'OPENAI_API_KEY is set' },
    { name: 'ollama', label: 'Ollama', found: '1 model, no key needed' },
  ]);
  expect(model.lookUps).toEqual(['ollama /api/tags', 'ollama /api/show']);
});

test.each([
  ['anthropic', 'claude-opus-5-6', (url) => `${url}/v1/`],
  ['ollama', 'm', (url) => `${url}/ollama/v1`],
  ['keyless', 'm', (url) => `${addressOf(url, 'keyless')}/chat/completions`],
])('the address of %s may be written as people do', async (name, model, write) => {
  const config = (url) => ({ providers: { [name]: { baseUrl: write(url), model } } });
  const { play, modelsAsked } = await withProviders([name], {
    config,
    env: { ANTHROPIC_API_KEY: ` ${DUMMY_KEY}\r\n` },
  });
  expect(await play()).toMatchObject({ outcome: 'completed' });
  expect(modelsAsked()).toEqual([`${name}/${model}`]);
});
