import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { call, calls, DUMMY_KEY } from '../support/model-server';
import { addressOf } from '../support/provider-addresses';
import { ask, clickInPanel, send } from './chatting';
import { shareEditor } from './support/editor';

const MANIFEST = {
  name: 'scripted-model',
  publisher: 'tests',
  version: '1.0.0',
  engines: { vscode: '^1.104.0' },
  main: 'main.js',
  activationEvents: ['*'],
  contributes: { languageModelChatProviders: [{ vendor: 'scripted', displayName: 'Scripted' }] },
};

/** Runs in the editor, as another extension. Its model reads a file and repeats it, fails once, or never ends. */
function activate(vscode) {
  let hasFailed = false;
  vscode.lm.registerLanguageModelChatProvider('scripted', {
    provideLanguageModelChatInformation: () => [
      {
        id: 'echo',
        name: 'Echo',
        family: 'echo',
        version: '1',
        maxInputTokens: 64_000,
        maxOutputTokens: 4000,
        capabilities: { toolCalling: true },
      },
    ],
    provideTokenCount: async () => 1,
    async provideLanguageModelChatResponse(_model, messages, { tools }, progress) {
      const say = (text) => progress.report(new vscode.LanguageModelTextPart(text));
      const [last] = messages.at(-1).content;
      if (last.callId) {
        const isAnswer = messages.at(-2).content.at(-1).callId === last.callId;
        const isBriefed = messages[0].content[0].value.includes('Workspace:');
        return say(isAnswer && isBriefed ? `It says: ${last.content[0].value}` : 'The request was not in order.');
      }
      if (last.value?.includes('Hang')) {
        say('Hanging on');
        return new Promise(() => {});
      }
      if (!tools?.some(({ name }) => name === 'read')) return say('OK');
      if (!hasFailed) {
        hasFailed = true;
        throw new Error('A passing fault');
      }
      say('Looking.');
      progress.report(new vscode.LanguageModelToolCallPart('own-id', 'read', { file_path: 'a.txt' }));
    },
  });
}

/** Serves only requests that treat it as a proxy. The editor sends none for 127.0.0.1 to one, hence its address. */
const proxy = http.createServer((incoming, response) => {
  if (!incoming.url.startsWith(proxied)) return void response.writeHead(400).end('Not through the proxy');
  const { method, headers } = incoming;
  const onward = http.request(incoming.url.replace(proxied, editor.model.url), { method, headers }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
  );
  incoming.pipe(onward);
});
await once(proxy.listen(0, '127.0.0.2'), 'listening');
const proxied = `http://127.0.0.2:${proxy.address().port}`;
afterAll(() => proxy.close().closeAllConnections());

const editor = shareEditor({
  settings: { 'http.proxy': proxied },
  files: { 'a.txt': 'apricot\n' },
  key: false,
  prepare({ env, model }) {
    env.OPENAI_API_KEY = DUMMY_KEY;
    model.listed = {
      ollama: [{ id: 'qwen3' }],
      openai: [{ id: 'gpt-6.1-sol' }, { id: 'gpt-6-luna' }],
      work: [{ id: 'glm' }],
    };
  },
  extension: {
    'package.json': JSON.stringify(MANIFEST),
    'main.js': `exports.activate = () => (${activate})(require('vscode'));`,
  },
});

const inPanel = (text) => editor.panel.getByText(text).filter({ visible: true }).first();
const notified = (text) => editor.notifications.filter({ hasText: text }).waitFor();
const savedConfig = () => fs.readFileSync(path.join(editor.home, 'config.json'), 'utf8');

test("set-up offers what is there, and VS Code's own model works with one click", async () => {
  await editor.openTutti();
  for (const name of ['OpenAI', 'Ollama', 'VS Code']) await inPanel(`Use ${name}`).waitFor();
  await editor.screenshot('provider offers');
  await clickInPanel(editor, 'Use VS Code');
  await notified('VS Code is connected');

  await send(editor, 'What is in a.txt?');
  await inPanel(/It says: .*apricot/).waitFor();
  await inPanel(/price unknown/).waitFor();
  await send(editor, 'Hang');
  await inPanel('Hanging on').waitFor();
  await clickInPanel(editor, 'Stop');
  await inPanel('Stopped.').waitFor();
  expect(editor.model.requests).toEqual([]);
});

test("the palette connects more providers, through the editor's proxy, and names a wrong key", async () => {
  await editor.runCommand('Tutti: Connect a Provider');
  await editor.pick('OpenAI');
  await notified('OpenAI is connected');

  await editor.runCommand('Tutti: Connect a Provider');
  await editor.quickRows.filter({ hasText: 'connected' }).first().waitFor();
  await editor.screenshot('provider picker');
  await editor.answerInput('Connect a model provider', 'Another server');
  await editor.answerInput('address', addressOf(proxied, 'work'));
  await editor.answerInput('A name for it', 'work');
  await editor.answerInput('work API key', 'wrong-key');
  await notified('work did not accept the API key');
  expect(savedConfig()).not.toContain('work');
  await editor.notifications.getByRole('button', { name: 'Enter a Key' }).click();
  await editor.answerInput('work API key', DUMMY_KEY);
  await notified('work is connected, and glm answers');
  expect(Object.keys(JSON.parse(savedConfig()).providers)).toEqual(['vscode', 'openai', 'work']);
  expect(savedConfig()).not.toContain(DUMMY_KEY);
});

test('the chat changes provider and effort, a wait is counted down, and each agent says which step chose', async () => {
  await editor.setSidebarWidth(480);
  await editor.panel.getByRole('button', { name: /^Model:/ }).click();
  await editor.quickRows.filter({ hasText: 'work/glm' }).waitFor();
  await editor.screenshot('model picker');
  await editor.pick('openai/gpt-6.1-sol');
  await editor.panel.getByRole('combobox', { name: 'Effort' }).click();
  await editor.panel.getByRole('option', { name: 'low' }).click();

  await ask(editor, [{ status: 429, headers: { 'retry-after': '100' } }]);
  await editor.panel
    .getByRole('timer')
    .filter({ hasText: /Trying again in 1m \d+s/ })
    .waitFor();
  await editor.screenshot('retry countdown');
  await clickInPanel(editor, 'Stop');
  await editor.panel.getByRole('timer').waitFor({ state: 'hidden' });

  const request = await ask(editor, [calls(call('task', { agent: 'researcher', description: 'Look around' }))]);
  await request.finished();
  expect(editor.requestsOf(request.prompt)[0]).toMatchObject({
    provider: 'openai',
    model: 'gpt-6.1-sol',
    effort: 'low',
  });
  await editor.runCommand('Tutti: Show an Agent');
  await editor.pick('researcher');
  await inPanel('On openai/gpt-6-luna, by its chain.').waitFor();
  await editor.screenshot('route of an agent');
});
