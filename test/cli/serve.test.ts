import { spawn } from 'node:child_process';
import { once } from 'node:events';
import http from 'node:http';
import readline from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { bash, edit } from '../engine/changes/driving';
import { calls } from '../support/model-server';
import { ALL, CLI, setUp } from '../support/tutti';

async function startServing(options = {}, args = []) {
  const world = await setUp(options);
  const env = { PATH: process.env.PATH, HOME: world.home, ...world.env };
  const child = spawn(process.execPath, [CLI, 'serve', ...args], { cwd: world.project.root, env });
  onTestFinished(() => void child.kill());
  const { url, token } = JSON.parse((await once(readline.createInterface(child.stdout), 'line'))[0]);

  const open = async (method, path, body, headers = {}) => {
    const request = http.request(url + path, { method, headers: { authorization: `Bearer ${token}`, ...headers } });
    return (await once(request.end(body), 'response'))[0];
  };
  const post = async (request, headers = {}) => {
    const body = typeof request === 'string' ? request : JSON.stringify(request);
    const response = await open('POST', '/requests', body, headers);
    return { status: response.statusCode, ...JSON.parse(Buffer.concat(await response.toArray()).toString()) };
  };
  /** Gives a function that reads on until `find` gives something for a message. */
  const listen = async () => {
    const reader = readline.createInterface(await open('GET', '/events')).on('error', () => {});
    const lines = reader[Symbol.asyncIterator]();
    let number = 0;
    return async (find) => {
      for (;;) {
        const { value } = await lines.next();
        if (!value) continue;
        const message = JSON.parse(value.slice('data: '.length));
        if ('number' in message) expect(message.number).toBe(++number);
        const found = find(message);
        if (found) return found;
      }
    };
  };
  return { ...world, child, url, token, open, post, listen };
}

const statusIn = ({ patches = [] }) => patches.find(({ type }) => type === 'status')?.status ?? {};

test('a front end sends, approves, accepts and reverts with the requests and messages of the panel', async () => {
  const { post, listen, project, child, token, model } = await startServing({
    files: { f: 'old\n' },
    script: { GO: [calls(bash('env; touch made')), calls(edit('f', 'old', 'new')), { text: 'Changed.' }] },
  });
  const next = await listen();
  expect(await next((message) => message)).toMatchObject({ type: 'snapshot', chat: { rows: [] } });
  await post({ type: 'setLead', lead: 'coder' });
  expect((await next(({ chat }) => chat)).status.lead).toBe('coder');

  const answered = post({ type: 'send', text: 'GO' });
  const approval = await next((message) => statusIn(message).approvals?.[0]);
  await post({ type: 'answer', approvalId: approval.id, allowed: true });
  const preview = await next((message) => statusIn(message).previews?.[0]);
  expect(await post({ type: 'accept', previewId: preview.id, scope: ALL })).toEqual({ status: 200, conflicts: [] });
  expect(await answered).toEqual({ status: 200, outcome: 'completed', report: 'Changed.' });
  expect(project.read('f')).toBe('new\n');
  expect(JSON.stringify(model.requests)).not.toContain(token);

  const { chats } = await post({ type: 'showHistory' });
  await post({ type: 'newChat' });
  await post({ type: 'openChat', chatId: chats[0].id });
  const { rows } = await (await listen())(({ chat }) => chat);
  await post({ type: 'loadOutput', rowId: rows.find(({ name }) => name === 'bash').id });
  expect(await next(({ text }) => text)).toContain('HOME=');
  expect((await post({ type: 'revert', scope: ALL })).files.sort()).toEqual(['f', 'made']);
  expect(project.read('f')).toBe('old\n');
  child.kill('SIGINT');
  await once(child, 'exit');
});

test('it answers only its own token, origin and host, and says what is wrong with a request', async () => {
  const { post, open, url, model, cli } = await startServing();
  const send = { type: 'send', text: 'Hello' };
  const { port, hostname } = new URL(url);
  expect(hostname).toBe('127.0.0.1');
  for (const [headers, status] of [
    [{ authorization: '' }, 401],
    [{ authorization: 'Bearer wrong' }, 401],
    [{ origin: 'https://example.invalid' }, 403],
    [{ origin: 'null' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ host: `example.invalid:${port}` }, 403],
  ]) {
    expect(await post(send, headers)).toMatchObject({ status });
    expect((await open('GET', '/events', undefined, headers)).statusCode).toBe(status);
  }
  expect(model.requests).toEqual([]);

  expect(await post('{')).toMatchObject({ status: 400, error: expect.stringContaining('not JSON') });
  expect(await post({ type: 'send' })).toMatchObject({ status: 400, error: expect.stringContaining('text') });
  expect(await post(' '.repeat(9 * 1024 * 1024))).toMatchObject({ status: 413 });
  expect(await post({ type: 'startPlan' })).toMatchObject({ status: 409, error: expect.stringContaining('no plan') });
  expect(await post({ type: 'openChat', chatId: '../..' })).toMatchObject({ status: 409 });
  expect(await post({ type: 'openFolder' })).toMatchObject({ status: 501 });
  expect((await open('GET', '/')).statusCode).toBe(404);
  expect(await post(`\ufeff${JSON.stringify(send)}`, { origin: url })).toMatchObject({ outcome: 'completed' });

  expect(await cli(['serve', '--port', port])).toMatchObject({ code: 1, stderr: expect.stringContaining('in use') });
  expect(await cli(['serve', '--port', '70000'])).toMatchObject({ code: 2 });
});
