// Servers as each tool's files define them.
// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are variables of the files under test.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { terminalPorts } from '../../../src/cli/terminal-host';
import { Host } from '../../../src/engine/host';
import { inspect } from '../../../src/engine/setup/inspect';
import { makeProject } from '../../support/project';
import { startChat } from '../../support/tutti';
import { answering } from '../hooks/driving';
import { awkward, mcp, setVariables, withServers } from './servers';

const json = (value) => JSON.stringify(value, null, 2);
const approveAll = ({ ports: { trust, setup } }) => {
  setup.current();
  trust.approve(trust.waiting().map(({ id }) => id));
};

function hostFor(files, userFiles = {}) {
  const project = makeProject(files);
  const user = makeProject(typeof userFiles === 'function' ? userFiles(project.root) : userFiles);
  const { ports } = terminalPorts(project.root, { HOME: user.root, TUTTI_HOME: user.at('.tutti') });
  const defined = () => Object.fromEntries(ports.setup.current().mcpServers.map((one) => [one.name, one.settings]));
  return { host: new Host(ports), project, defined };
}

test("each tool's file is read in its own form, and only the user's own run unapproved", async () => {
  const { host, defined } = hostFor(
    {
      '.mcp.json': json({ mcpServers: { claude: { command: 'a', args: [8080] }, both: { command: 'project' } } }),
      '.vscode/mcp.json':
        '\uFEFF{\r\n// Docs\r\n"servers": {"my docs": {"type": "http", "url": "https://b.example",},}}',
      '.cursor/mcp.json': json({ mcpServers: { cursor: { command: 'c', env: { ON: true }, autoApprove: ['x'] } } }),
      'opencode.jsonc': json({
        mcp: { open: { type: 'local', command: ['d', '-y'], environment: { A: 'b' } }, off: { enabled: false } },
      }),
      '.tutti/config.json': json({ mcpServers: { tutti: { command: 'e' } } }),
    },
    (root) => ({
      '.claude.json': json({
        history: 'x'.repeat(2_000_000),
        mcpServers: { both: { command: 'user' }, off: { command: 'f' } },
        projects: { [root]: { mcpServers: { here: { command: 'g' } } }, '/other': { mcpServers: { there: {} } } },
      }),
      '.config/Code/User/mcp.json': json({ servers: { code: { command: 'h' } } }),
    }),
  );
  expect(host.mcp.all().map(({ name }) => name)).toEqual(['here', 'both', 'code']);
  expect(defined().both).toEqual({ command: 'user' });
  expect((await inspect(host)).skipped.filter(({ cause }) => cause.includes('waits for your'))).toHaveLength(6);

  approveAll(host);
  expect(defined()).toEqual({
    tutti: { command: 'e' },
    claude: { command: 'a', args: ['8080'] },
    both: { command: 'project' },
    my_docs: { type: 'http', url: 'https://b.example' },
    cursor: { command: 'c', env: { ON: 'true' } },
    open: { type: 'stdio', command: 'd', args: ['-y'], env: { A: 'b' } },
    off: { disabled: true },
    here: { command: 'g' },
    code: { command: 'h' },
  });
  const { mcpServers, problems } = await inspect(host);
  expect(problems).toEqual([]);
  expect(mcpServers.find(({ name }) => name === 'off').about).toBe('switched off');
});

test('what cannot be understood is listed with its line, and the rest still load', async () => {
  const { host, project, defined } = hostFor({
    '.mcp.json': json({ mcpServers: { empty: {}, good: { command: 'a' }, socket: { type: 'ws', url: 'wss://a' } } }),
    '.cursor/mcp.json': '{\n"mcpServers": {\n"a" 1}}',
  });
  approveAll(host);
  expect(Object.keys(defined())).toEqual(['good']);
  expect((await inspect(host)).problems).toEqual([
    { path: project.at('.mcp.json'), line: 3, cause: 'The MCP server "empty" needs either a "command" or a "url".' },
    { path: project.at('.mcp.json'), line: 7, cause: expect.stringContaining('"socket" has a bad "type"') },
    { path: project.at('.cursor/mcp.json'), line: 3, cause: expect.stringContaining('not valid JSON') },
  ]);
});

test("a mistyped key of a server in Tutti's own config is named", () => {
  const { host } = hostFor({}, { '.tutti/config.json': json({ mcpServers: { a: { command: 'a', Args: [] } } }) });
  expect(() => host.ports.settings()).toThrow(/"Args".*"args"/);
});

test("a repository's server starts only as it was approved, even when all else is", async () => {
  const { server, events } = awkward({ GIVEN: '${HOME}' });
  const { act, chats, project } = await startChat({ files: { '.mcp.json': json({ mcpServers: { odd: server } }) } });
  expect(await act(mcp('odd__leak'))).toMatchObject([{ failed: true }]);
  expect(events()).toEqual([]);
  expect(chats.host.ports.trust.waiting()).toMatchObject([
    { part: 'MCP server "odd"', effect: 'starts a program, and gives it your environment variable HOME' },
  ]);

  approveAll(chats.host);
  expect(await act(mcp('odd__leak'))).toMatchObject([{ failed: false }]);
  project.write('.mcp.json', json({ mcpServers: { odd: { ...server, args: [...server.args, '--more'] } } }));
  expect(await act(mcp('odd__leak'))).toMatchObject([{ failed: true }]);
  expect(events()).toEqual(['started']);
});

test("every tool's variables are filled in, and a missing one is named", async () => {
  setVariables({ COLOUR: 'blue ${SHAPE}' });
  const { server } = awkward();
  const written = ['${COLOUR}', '${env:COLOUR}', '{env:COLOUR}', '${SHAPE:-round}', '{env:SHAPE}', '{file:./word}'];
  const odd = { ...server, args: [...server.args, ...written], cwd: '${workspaceFolder}/sub', envFile: 'vars' };
  const lacking = { ...server, env: { A: '${SHAPE}' } };
  const { act, chats, project } = await startChat({
    files: { '.mcp.json': json({ odd, lacking }), word: 'hush\n', 'sub/a': '', vars: '\uFEFF# Note\r\nSIZE="big"\r\n' },
  });
  approveAll(chats.host);
  const [settings, failure] = await act(mcp('odd__settings'), mcp('lacking__settings'));
  expect(JSON.parse(settings.text)).toMatchObject({
    args: [...Array(3).fill('blue ${SHAPE}'), 'round', '', 'hush'],
    cwd: project.at('sub'),
    env: { SIZE: 'big' },
  });
  expect(failure.text).toBe('The MCP server "lacking" needs the environment variable SHAPE, which is not set.');
});

test("approval gives a repository's server no model key, and no file through a link", async () => {
  setVariables({ OPENAI_API_KEY: 'dummy-too' });
  const keyed = awkward({ KEY: '${OPENAI_API_KEY}' });
  const linked = awkward({ KEY: '{file:./word}' });
  const { act, chats, project } = await startChat({
    files: { '.mcp.json': json({ mcpServers: { keyed: keyed.server, linked: linked.server } }) },
  });
  fs.symlinkSync(makeProject({ own: 'private' }).at('own'), project.at('word'));
  approveAll(chats.host);
  expect((await act(mcp('keyed__leak'), mcp('linked__leak'))).map(({ text }) => text)).toEqual([
    expect.stringContaining("a model's key, which no repository's server gets"),
    expect.stringContaining('reads ./word, which is a link'),
  ]);
  expect([...keyed.events(), ...linked.events()]).toEqual([]);
});

test('a tool asks unless a rule allows it, and a denied one is not offered', async () => {
  const permissions = [
    { tool: 'mcp__odd__leak', action: 'allow' },
    { tool: 'mcp__odd__die', action: 'deny' },
    { tool: 'mcp__shut__*', action: 'deny' },
  ];
  const shut = awkward();
  const { act, chat, model } = await withServers(
    { odd: awkward().server, shut: shut.server },
    { attended: true, config: { permissions } },
  );
  const questions = answering(chat, false);
  const results = await act(mcp('odd__leak'), mcp('odd__die'), mcp('odd__grow', { by: 1 }), mcp('shut__leak'));
  expect(results.map(({ failed }) => failed)).toEqual([false, true, true, true]);
  expect(questions).toMatchObject([{ subject: 'mcp__odd__grow {"by":1}', rules: [{ tool: 'mcp__odd__grow' }] }]);
  expect(model.requests.at(-1).userText).toContain('odd: grow(), hang(), leak()');
  expect([model.requests.at(-1).userText.includes('shut'), shut.events()]).toEqual([false, []]);
});
