// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are variables of the files under test.
import { expect, test } from 'vitest';
import { EVERYTHING, mcp } from '../engine/mcp/servers';
import { calls } from '../support/model-server';
import { ask, clickInPanel } from './chatting';
import { shareEditor } from './support/editor';

const WEATHER = {
  'package.json': JSON.stringify({
    name: 'weather',
    publisher: 'test',
    version: '1.0.0',
    engines: { vscode: '^1.95.0' },
    main: 'main.js',
    contributes: {
      languageModelTools: [
        {
          name: 'forecast',
          displayName: 'Forecast',
          modelDescription: 'Gives the weather.',
          inputSchema: { type: 'object', properties: { town: { type: 'string' } } },
        },
      ],
    },
  }),
  'main.js': `const { lm, LanguageModelToolResult, LanguageModelTextPart } = require('vscode');
    const invoke = ({ input }) => new LanguageModelToolResult([new LanguageModelTextPart('Rain in ' + input.town)]);
    exports.activate = () => lm.registerTool('forecast', { invoke });`,
};

const editor = shareEditor({
  extension: WEATHER,
  config: {
    mcpServers: { all: { ...EVERYTHING, env: { TEAM: '${input:team}' } } },
    permissions: [{ tool: 'mcp__all__*', action: 'allow' }],
  },
});

test("another extension's tool is offered, and runs once it is approved", async () => {
  const request = await ask(editor, [calls(mcp('vscode__forecast', { town: 'Leeds' }))]);
  await editor.panel.getByRole('button', { name: 'Allow', exact: true }).waitFor();
  await editor.screenshot('mcp approval');
  await clickInPanel(editor, 'Allow');
  expect(await request.finished()).toEqual([{ text: 'Rain in Leeds', failed: false }]);
  expect(editor.requestsOf(request.prompt)[0].userText).toContain('vscode: forecast(town?)');
});

test("a server's input is asked for in the editor, and Manage MCP Servers forgets it", async () => {
  const request = await ask(editor, [calls(mcp('all__get-env'))]);
  await editor.panel.getByText('needs a value from you').waitFor();
  await editor.screenshot('mcp input');
  await clickInPanel(editor, 'Allow');
  await editor.answerInput('MCP server "all"', 'blue');
  const [{ text }] = await request.finished();
  expect(JSON.parse(text).TEAM).toBe('blue');
  expect(text).not.toContain('dummy');

  await editor.runCommand('Tutti: Manage MCP Servers');
  await editor.quickRows.filter({ hasText: 'running' }).waitFor();
  await editor.screenshot('mcp servers');
  await editor.pick('running');
  await editor.pick('Sign Out');
  await editor.runCommand('Tutti: Manage MCP Servers');
  await editor.pick('starts when needed');
  await editor.pick('Start');
  await editor.answerInput('MCP server "all"', 'red');
  await editor.notifications.filter({ hasText: 'all: running' }).waitFor();
});
