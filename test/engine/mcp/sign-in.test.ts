// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are variables of the files under test.
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { mcpPort } from '../../../src/adapters/mcp/mcp';
import { Home } from '../../../src/adapters/node/home';
import { calls } from '../../support/model-server';
import { scratchFolder } from '../../support/project';
import { setUp } from '../../support/tutti';
import { startGuardedServer } from './guarded-server';
import { awkward, mcp, setVariables, withServers } from './servers';

const ALLOW_ALL = { permissions: [{ tool: 'mcp__*', action: 'allow' }] };

/** A chat whose user says `agrees` to each question, and whose browser follows the page at once. */
async function withUser(servers, { agrees = true, types = undefined, ...options } = {}) {
  const user = { questions: [], pages: [] };
  const ports = (own) => ({
    mcp: mcpPort(new Home(scratchFolder()), {
      secrets: own.mcp.secrets,
      ask: async () => types,
      browser: {
        reach: async (address) => address,
        async open(page) {
          user.pages.push(page);
          const back = page.searchParams.get('redirect_uri').replace('localhost', '127.0.0.1');
          expect((await fetch(`${back}?code=stray&state=another`)).status).toBe(404);
          await fetch(page);
        },
      },
    }),
  });
  const world = await withServers(servers, { attended: true, config: ALLOW_ALL, ports, ...options });
  world.chat.log.subscribe((event) => {
    if (event.type !== 'approval.asked') return;
    user.questions.push(event.approval);
    queueMicrotask(() => world.chat.approvals.answer(event.approval.id, agrees));
  });
  return { ...world, user };
}

test('the user is asked before signing in, a token is renewed unasked, and none reaches the log', async () => {
  const server = await startGuardedServer();
  const { act, user, chat } = await withUser({ guarded: { url: server.url } });
  const greeted = [{ text: 'You came with Bearer [hidden]', failed: false }];
  expect(await act(mcp('guarded__whoami'))).toEqual(greeted);
  expect(user.questions).toMatchObject([{ kind: 'connect', subject: 'guarded' }]);

  server.valid = 'expired';
  expect(await act(mcp('guarded__whoami'))).toEqual(greeted);
  expect(user.pages).toHaveLength(1);

  server.valid = 'expired';
  server.refusesRefresh = true;
  expect(await act(mcp('guarded__whoami'))).toEqual(greeted);
  expect(server.grants).toEqual(['authorization_code', 'refresh_token', 'authorization_code']);
  expect(user.questions).toHaveLength(2);
  const log = fs.readFileSync(chat.log.store.logFile, 'utf8');
  expect(server.issued.filter((token) => log.includes(token))).toEqual([]);
});

test("calls side by side renew a token once, and the authority never sees the server's headers", async () => {
  const server = await startGuardedServer();
  const { act, user, chats } = await withUser({
    guarded: { url: server.url, headers: { 'X-Api-Key': 'for-the-server' } },
  });
  await act(mcp('guarded__whoami'));
  server.valid = 'expired';
  const { signal } = new AbortController();
  const whoami = () => chats.host.mcp.named('guarded').use(signal, (open) => open.call('whoami', {}, () => {}, signal));
  expect(await Promise.all([whoami(), whoami(), whoami()])).toMatchObject(Array(3).fill({ failed: false }));
  expect([server.grants, user.pages.length]).toEqual([['authorization_code', 'refresh_token'], 1]);
  expect(server.toldAuthority).not.toContain('x-api-key');
});

test('a server behind a redirect is signed in to, and again with more scopes when it wants them', async () => {
  const server = await startGuardedServer();
  server.neededScope = 'write';
  const { act } = await withUser({ guarded: { url: server.url.replace('/mcp', '/moved'), oauth: { scope: 'read' } } });
  expect(await act(mcp('guarded__whoami'))).toMatchObject([{ failed: false }]);
  expect(server.scope).toBe('read write');
});

test('a user who declines is asked once, and is not registered with the server', async () => {
  const server = await startGuardedServer();
  const { act, user } = await withUser({ guarded: { url: server.url } }, { agrees: false });
  const results = await act(mcp('guarded__whoami'), mcp('guarded__whoami'));
  expect(results.map(({ text }) => text)).toEqual(Array(2).fill(expect.stringContaining('The user declined.')));
  expect([user.questions.length, user.pages.length, server.registered]).toEqual([1, 0, 0]);
});

test('a sign-in page that is no web address is not opened', async () => {
  const server = await startGuardedServer({ signInPage: 'some-app://open' });
  const { act, user } = await withUser({ guarded: { url: server.url } });
  expect((await act(mcp('guarded__whoami')))[0].text).toContain('could not sign you in');
  expect(user.pages).toEqual([]);
});

test('a header is filled in from the environment, and a wrong one starts no sign-in', async () => {
  const server = await startGuardedServer();
  server.valid = 'a-fixed-token';
  setVariables({ GUARDED_TOKEN: server.valid });
  const { act, user } = await withUser({
    good: { url: server.url, headers: { Authorization: 'Bearer ${GUARDED_TOKEN}' } },
    bad: { url: server.url, headers: { authorization: 'Bearer wrong' } },
  });
  expect((await act(mcp('good__whoami'), mcp('bad__whoami'))).map(({ text }) => text)).toEqual([
    'You came with Bearer [hidden]',
    'The MCP server "bad" refused access (401). Check its headers.',
  ]);
  expect(user.questions).toEqual([]);
});

test('an input is asked for once, and kept out of the chat', async () => {
  const { act, user, chats } = await withUser(
    { odd: awkward({ API_TOKEN: '${input:token}' }).server },
    { types: 'typed-secret' },
  );
  expect(await act(mcp('odd__leak'))).toMatchObject([{ text: 'the token is [hidden]' }]);
  await chats.host.mcp.named('odd').stop();
  expect(await act(mcp('odd__leak'))).toMatchObject([{ text: 'the token is [hidden]' }]);
  expect(user.questions).toMatchObject([{ reason: 'The MCP server "odd" needs a value from you: token.' }]);
});

test('in the terminal, mcp login takes a value and signs in, a run uses that, and logout forgets it', async () => {
  const server = await startGuardedServer({ guardsOnlyCalls: true });
  const browser = path.join(scratchFolder(), 'browser');
  fs.writeFileSync(browser, `#!${process.execPath}\nfetch(process.argv[2]);`, { mode: 0o755 });
  const { cli, model } = await setUp({
    config: { mcpServers: { guarded: { url: server.url, headers: { 'X-Team': '${input:team}' } } } },
  });
  const whoami = async () => {
    const turns = [calls(mcp('guarded__whoami'))];
    model.script = () => turns.shift();
    await cli(['run', '--yes', 'Who?']);
    return model.requests.at(-1).results[0].text;
  };
  const login = await cli(['mcp', 'login', 'guarded'], { input: 'blue\n', env: { BROWSER: browser } });
  expect(login).toMatchObject({ code: 0, stdout: 'guarded: running, 1 tool, 0 prompts\n' });
  expect(await whoami()).toBe('You came with Bearer [hidden]');
  expect(server.headers.at(-1)['x-team']).toBe('blue');

  expect((await cli(['mcp', 'logout', 'guarded'])).code).toBe(0);
  expect(await whoami()).toContain('Only the user can do that, with: tutti mcp login guarded');
});
