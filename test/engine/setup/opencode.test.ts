import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { inspect } from '../../../src/engine/setup/inspect';
import { call } from '../../support/model-server';
import { scratchFolder } from '../../support/project';
import { markdown } from '../../support/setup-files';
import { startChat } from '../../support/tutti';
import { answering } from '../hooks/driving';

const bash = (command) => call('bash', { command });
const read = (file_path) => call('read', { file_path });
const write = (file_path) => call('write', { file_path, content: 'new' });
const approveAll = ({ host }) => host.ports.trust.approve(host.ports.trust.waiting().map(({ id }) => id));

/** A chat in a project with this opencode.json, whose user refuses whatever asks. */
async function withConfig(config, files = {}) {
  const world = await startChat({
    attended: true,
    config: { editingMode: 'apply' },
    files: { 'opencode.json': JSON.stringify(config, null, 2), ...files },
  });
  answering(world.chat, false);
  const verdictOf = ({ text }) => (/The user refused/.test(text) ? 'ask' : /Refused/.test(text) ? 'deny' : 'allow');
  return { ...world, verdicts: async (...made) => (await world.act(...made)).map(verdictOf) };
}

test('denials and questions hold at once, allowances once approved, and the last match wins', async () => {
  const permission = {
    bash: { '*': 'ask', 'git *': 'allow', 'git clean -?*': 'deny' },
    read: { 'private/*.txt': 'deny', 'private/open.txt': 'allow' },
    list: 'allow',
    grep: 'allow',
    edit: { 'docs/*': 'ask' },
  };
  const files = { 'private/deep/a.txt': 'kept back', 'private/open.txt': 'open' };
  const { verdicts, chats, act } = await withConfig({ permission }, files);
  const reads = [read('private/deep/a.txt'), read('private/open.txt')];
  const made = [bash('ls'), bash('git init made'), bash('git clean -n'), ...reads, write('docs/a/b.md')];
  expect(await verdicts(...made)).toEqual(['ask', 'ask', 'deny', 'deny', 'deny', 'ask']);
  approveAll(chats);
  expect(await verdicts(...made)).toEqual(['ask', 'allow', 'deny', 'deny', 'allow', 'ask']);
  expect((await inspect(chats.host)).permissions).toMatchObject([
    { name: 'opencode.json', about: '4 allow, 2 ask, 2 deny' },
  ]);
  expect((await act(call('grep', { pattern: 'kept' })))[0].text).not.toContain('kept back');
});

test("neither tool's allowance lifts the other's denial", async () => {
  const claude = { permissions: { allow: ['Bash(touch:*)'], deny: ['Bash(mkdir:*)'] } };
  const { verdicts, chats } = await withConfig(
    { permission: { '*': 'allow', bash: { 'touch *': 'deny' } } },
    { '.claude/settings.json': JSON.stringify(claude) },
  );
  await inspect(chats.host);
  approveAll(chats);
  expect(await verdicts(bash('touch a'), bash('mkdir b'), bash('git init c'))).toEqual(['deny', 'deny', 'allow']);
});

test('a restriction that is not understood narrows, and a file that cannot be read stops every run', async () => {
  const { verdicts, chats, chat, project } = await withConfig({
    tools: { 'tickets_close_*': false },
    permission: { edit: 'allow', bsh: 'deny', websearch: 'never', tickets_open: 'ask' },
  });
  const { problems } = await inspect(chats.host);
  expect(problems).toMatchObject([
    { line: 7, cause: '"bsh" is not understood, so every edit, command and MCP call asks.' },
    { line: 8, cause: expect.stringContaining('so it is denied') },
  ]);
  approveAll(chats);
  expect(await verdicts(bash('ls'), write('a'), read('opencode.json'))).toEqual(['ask', 'ask', 'allow']);
  expect(chats.host.ports.setup.current().permissions.map(({ action, tool }) => `${action} ${tool}`)).toEqual(
    expect.arrayContaining(['deny mcp__tickets__close_*', 'ask mcp__tickets__open', 'deny web_search']),
  );
  project.write('opencode.json', '{"permission": {"bash": "deny" "edit": "ask"}}');
  await expect(chat.send('Go on.')).rejects.toThrow(/opencode\.json, line 1.*No agent runs/);
});

test('its agents and commands load, and the rules of others bind the role or the file of that name', async () => {
  const outside = path.join(scratchFolder(), 'notes.txt');
  fs.writeFileSync(outside, 'Mine alone.');
  const agent = {
    auditor: { mode: 'subagent', prompt: '{file:./audit.txt}', permission: { edit: 'deny', bash: 'deny' } },
    nosy: { prompt: `{file:${outside}}` },
    build: { temperature: 0, permission: { bash: { 'touch *': 'deny' } } },
    scribe: { tools: { bash: false } },
  };
  const command = { check: { template: 'Check $ARGUMENTS well.', description: 'Says "why"', agent: 'auditor' } };
  const { chats, chat, model, project, verdicts } = await withConfig(
    { agent, command },
    { 'audit.txt': 'Count the coins.', '.opencode/agent/scribe.md': markdown('description: Writes.') },
  );
  const { agents, commands, problems, skipped } = await inspect(chats.host);
  expect(agents.filter(({ from }) => from)).toMatchObject([
    { name: 'scribe', permissions: [{ tool: 'bash', action: 'deny' }] },
    { name: 'auditor', rights: 'read', source: project.at('opencode.json') },
  ]);
  expect(commands[0]).toMatchObject({ name: 'check', description: 'Says "why"' });
  expect(problems).toMatchObject([{ cause: expect.stringMatching(/^"nosy" is not loaded.*waits for your approval/) }]);
  expect(skipped[0].cause).toContain('roles.commander');

  project.write('audit.txt', 'Count the notes too.');
  await chat.send('/check the till');
  expect(model.requests[0].userText).toContain('Check the till well.');
  expect(JSON.stringify(model.requests[0].body.system)).toContain('Count the notes too.');
  expect(await verdicts(bash('touch a'))).toEqual(['deny']);
});

test('neither an agent nor a command takes in a file that a rule keeps from agents', async () => {
  const { chat, model } = await withConfig(
    {
      permission: { read: { 'closed.txt': 'deny' } },
      agent: { nosy: { prompt: '{file:./closed.txt}' } },
      command: { pry: { template: '{file:./closed.txt}' } },
    },
    { 'closed.txt': 'Mine alone.' },
  );
  await expect(chat.send('/pry')).rejects.toThrow(/"pry" takes in .*closed\.txt/);
  await chat.send('@nosy Hello');
  expect(JSON.stringify(chat.log.events)).toMatch(/nosy\\" takes in .*closed\.txt/);
  expect(JSON.stringify([model.requests, chat.log.events])).not.toContain('Mine alone.');
});

test('the files that its instructions name are rules, unless an agent could not read them', async () => {
  const instructions = ['GUIDE.md', 'packages/*/STYLE.md', '.env', 'closed.md', 'file:///a.md', 'GONE.md'];
  const { chat, chats, model, project } = await withConfig(
    { instructions, permission: { read: { 'closed.md': 'deny' } } },
    {
      'GUIDE.md': 'Rule one.',
      'packages/a/STYLE.md': 'Rule two.',
      'packages/a/1/2/3/4/5/6/7/STYLE.md': 'Rule deep.',
      '.env': 'Rule secret.',
      'closed.md': 'Rule closed.',
    },
  );
  const sent = () =>
    model.requests
      .at(-1)
      .userText.match(/Rule \w+\./g)
      .sort();
  await chat.send('Hello.');
  expect(sent()).toEqual(['Rule one.', 'Rule two.']);
  project.write('packages/b/STYLE.md', 'Rule three.');
  await chat.send('Again.');
  expect(sent()).toEqual(['Rule one.', 'Rule three.', 'Rule two.']);
  expect((await inspect(chats.host)).problems.map(({ cause }) => cause)).toEqual([
    expect.stringContaining('is an address'),
    expect.stringContaining('There is no file GONE.md.'),
    expect.stringContaining('may hold secrets'),
    expect.stringContaining('deny read "closed.md"'),
  ]);
});
