import fs from 'node:fs';
import path from 'node:path';
import { expect, test, vi } from 'vitest';
import { call, calls } from '../../support/model-server';
import { uniqueSleep } from '../../support/processes';
import { setUp, startChat } from '../../support/tutti';
import { startGuardedServer } from './guarded-server';
import { awkward, find, mcp, withServers } from './servers';

const until = (check) => vi.waitFor(check, { timeout: 20_000 });

test('a server starts when it is needed, once for all chats, and a later window knows its tools without it', async () => {
  const { server, events } = awkward();
  const { act, chats, model, startEngine } = await withServers({ odd: server });
  await act(call('glob', { pattern: '*' }));
  expect(model.requests[0].userText).toContain('odd: not listed yet');
  expect(events()).toEqual([]);

  await act(mcp('odd__leak'), mcp('odd__settings'));
  const turns = [calls(mcp('odd__leak'))];
  model.script = () => turns.shift();
  await chats.create().send('Again.');
  expect(model.requests.at(-1).results).toMatchObject([{ failed: false }]);
  await chats.close();

  await startEngine().create().send('Later.');
  expect(model.requests.at(-1).userText).toContain('odd: grow(), hang(), die(), leak()');
  expect(events()).toEqual(['started']);
});

test('a changed list is followed, and what was sent before stays as it is', async () => {
  const { act, model } = await withServers({ odd: awkward().server });
  const [early] = await act(mcp('odd__sprout'));
  expect(early.text).toMatch(/^There is no tool mcp__odd__sprout. Its server has: mcp__odd__grow/);
  await act(mcp('odd__grow'));
  expect(model.requests.at(-1).newText).toMatch(/odd: .*sprout/);
  expect(await act(mcp('odd__sprout'))).toEqual([{ text: 'sprout ran', failed: false }]);
  expect(model.requests.at(-1).userText.match(/odd: .*sprout/g)).toHaveLength(1);

  const [first, last] = [model.requests[0].body, model.requests.at(-1).body];
  expect([last.system, last.tools, last.messages[0]]).toEqual([first.system, first.tools, first.messages[0]]);
});

test('200 tools in pages of three add under 2 KB to the first request, and any of them is found', async () => {
  const bare = await startChat();
  await bare.chat.send('Hello.');
  const { act, model, chats } = await withServers({ odd: awkward({ MANY: '200' }).server });
  const [found] = await act(find('forecast the rainfall'));
  expect(found.text).toMatch(/^mcp__odd__manage_widget_number_173: Forecasts rainfall/);
  expect(await act(mcp('odd__manage_widget_number_199'))).toMatchObject([{ failed: false }]);

  await chats.create().send('Hello.');
  expect(model.requests.at(-1).userText).toMatch(/odd: grow, .* and \d+ more/);
  expect(model.requests.at(-1).bytes - bare.model.requests[0].bytes).toBeLessThan(2000);
});

test('Stop cancels a call at the server, which goes on serving', async () => {
  const { server, events } = awkward({ API_TOKEN: 'very-secret' });
  const { act, chat, model } = await withServers({ odd: server });
  const progress = [];
  chat.log.subscribe((event) => event.type === 'tool.output' && progress.push(event.text));
  model.script = () => calls(mcp('odd__hang'));
  const sent = chat.send('Hang.');
  await until(() => expect(progress).toEqual(['using [hidden]\n']));
  await chat.stop();
  expect(await sent).toMatchObject({ outcome: 'cancelled' });
  expect(await act(mcp('odd__leak'))).toMatchObject([{ failed: false }]);
  expect(events()).toEqual(['started', 'hanging', 'cancelled']);
});

test('servers that are missing, silent or dead say why, and hold up no other', async () => {
  const silent = awkward({ MODE: 'silent' });
  const { act, chats } = await withServers({
    odd: awkward({ API_TOKEN: 'very-secret' }).server,
    silent: silent.server,
    brief: awkward({ MODE: 'silent' }, { timeout: 200 }).server,
    missing: { command: 'no-such-program-here' },
  });
  const starting = chats.host.mcp.named('silent').use(new AbortController().signal, async () => {});
  const stopped = expect(starting).rejects.toThrow('The MCP server "silent" was stopped.');
  const results = await act(mcp('missing__x'), mcp('brief__x'), mcp('odd__die'), mcp('odd__leak'));
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringContaining('"missing" could not find a program. Is "no-such-program-here" installed?'),
    'The MCP server "brief" did not start within 0.2 s.',
    'The MCP server "odd" ended with exit code 3. It last said:\nout of cheese, with [hidden]',
    'the token is [hidden]',
  ]);
  await chats.close();
  await stopped;
});

test('a server whose definition is taken away ends, with its children', async () => {
  const sleep = uniqueSleep();
  const { act, home, model } = await withServers({ odd: awkward({ CHILD: sleep.command }).server });
  await act(mcp('odd__leak'));
  await until(() => expect(sleep.running()).toBe(1));
  fs.writeFileSync(path.join(home, 'config.json'), '{}');
  expect((await act(mcp('odd__leak')))[0].text).toContain('You have no tool named');
  expect(model.requests.at(-1).userText).toContain('You have no MCP tools.');
  await until(() => expect(sleep.running()).toBe(0));
});

test.each(['ends', 'is killed'])('no process is left when the host %s, and none had a key', async (how) => {
  const sleep = uniqueSleep();
  const { startCli, model } = await setUp({
    config: { mcpServers: { odd: awkward({ CHILD: sleep.command }).server } },
    script: {
      Look: [
        calls(mcp('odd__settings')),
        async () => {
          await until(() => expect(sleep.running()).toBe(1));
          if (how === 'is killed') child.kill('SIGKILL');
          return {};
        },
      ],
    },
  });
  const { child, ended } = startCli(['run', '--yes', 'Look'], { env: { OPENAI_API_KEY: 'dummy-too', OWN: 'kept' } });
  expect((await ended).code).toBe(how === 'ends' ? 0 : null);
  const { env } = JSON.parse(model.requests[1].results[0].text);
  expect(env.OWN).toBe('kept');
  expect(JSON.stringify(env)).not.toContain('dummy');
  await until(() => expect(sleep.running()).toBe(0));
});

test('the client is not loaded until a server is started', async () => {
  const tellsReads = `const fs = require('fs'), { readFileSync } = fs;
    fs.readFileSync = (...given) => (console.error(given[0]), readFileSync(...given));`;
  const { cli, project, model } = await setUp({
    files: { 'loaded.cjs': tellsReads },
    config: { mcpServers: { odd: awkward().server } },
  });
  const env = { NODE_OPTIONS: `--require ${project.at('loaded.cjs')}` };
  expect((await cli(['run', 'Hello'], { env })).stderr).not.toContain('mcp.js');
  expect(model.requests).toHaveLength(1);
  expect((await cli(['mcp', 'login', 'odd'], { env })).stderr).toContain('mcp.js');
});

test('a server that is stuck starts afresh, and one with a slow call or a broken list goes on serving', async () => {
  const { server, events } = awkward({ MODE: 'no prompts' }, { timeout: 1500 });
  const [stuck, stalled] = [awkward({}, { timeout: 1500 }), awkward()];
  const { chats } = await withServers({ slow: server, stuck: stuck.server, stalled: stalled.server });
  const { signal } = new AbortController();
  const callsOn = async (name, ...tools) => {
    const outcomes = [];
    for (const tool of tools) {
      const sent = chats.host.mcp.named(name).use(signal, (connection) => connection.call(tool, {}, () => {}, signal));
      outcomes.push(await sent.then(({ failed }) => !failed).catch(({ message }) => message));
    }
    return outcomes;
  };
  const late = expect.stringContaining('did not answer within 1.5 s');
  const all = [
    callsOn('slow', 'hang', 'leak'),
    callsOn('stuck', 'freeze', 'leak'),
    callsOn('stalled', 'stall', 'leak'),
  ];
  expect(await Promise.all(all)).toEqual([
    [late, true],
    [late, true],
    [true, true],
  ]);
  expect([events(), stuck.events()].map((noted) => noted.filter((one) => one === 'started').length)).toEqual([1, 2]);
});

test('keys in an address or in arguments are kept out of results and errors', async () => {
  const { server } = awkward({ DATABASE_URL: 'postgres://me:first-secret@localhost/db' });
  const { url } = await startGuardedServer();
  server.args.push('--api-key', 'second-secret', '--key-file=plain-name');
  const { act } = await withServers({
    odd: server,
    far: { url: `${url.replace('//', '//me:third-secret@')}?token=last-secret` },
  });
  const said = (await act(mcp('odd__settings'), mcp('far__any'))).map(({ text }) => text).join();
  expect(said).toMatch(/plain-name.*me:\[hidden\]@localhost.*"far" failed/s);
  expect(said).not.toContain('-secret');
});
