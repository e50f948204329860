import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { call, calls, DUMMY_KEY, startModelServer } from '../support/model-server';
import { scratchFolder } from '../support/project';
import { addressOf } from '../support/provider-addresses';
import { CLI, setUp } from '../support/tutti';

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

/** A server with a certificate that nobody has signed, for 127.0.0.1 and for a name that exists nowhere. */
async function startPrivateServer() {
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(scratchFolder(), name));
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test';
  const names = ['-addext', 'subjectAltName=IP:127.0.0.1,DNS:models.invalid'];
  execFileSync('openssl', [...request.split(' '), ...names, '-keyout', key, '-out', cert], { stdio: 'ignore' });
  const model = await startModelServer(undefined, { tls: { key: fs.readFileSync(key), cert: fs.readFileSync(cert) } });
  onTestFinished(model.close);
  return { model, cert };
}

test('connect tests a provider and saves it, comments kept; models and inspect then show the steps', async () => {
  const { cli, home, model } = await setUp();
  const env = { ANTHROPIC_API_KEY: '', GEMINI_API_KEY: DUMMY_KEY };
  const file = path.join(home, 'config.json');
  fs.writeFileSync(file, '\ufeff{\r\n  // Mine\r\n  "editingMode": "apply",\r\n}\r\n');
  model.listed = { ollama: [{ id: 'qwen3' }] };
  expect((await cli(['connect'], { env })).stdout).toMatch(
    /google +found +GEMINI_API_KEY is set[\s\S]*ollama +found +1 model/,
  );

  expect(await cli(['connect', 'Ollama'], { env })).toMatchObject({
    code: 0,
    stdout: 'Ollama is connected, and qwen3 answers.\n',
  });
  expect(fs.readFileSync(file, 'utf8')).toMatch(/\/\/ Mine\r\n[\s\S]*"ollama": \{\r\n +"model": "qwen3"/);
  const { agents } = JSON.parse((await cli(['inspect', '--json'], { env })).stdout);
  expect(new Set(agents.map((agent) => `${agent.model} ${agent.step}`))).toEqual(new Set(['ollama/qwen3 default']));

  await cli(['connect', 'google'], { env });
  await cli(['disconnect', 'ollama'], { env });
  expect((await cli(['models'], { env })).stdout).toMatch(
    /researcher +google\/gemini-3.5-flash-lite +low +by its chain/,
  );
  expect(await cli(['run', '--effort', 'low', 'Hello'], { env })).toMatchObject({ code: 0, stdout: 'Done.\n' });
  expect(model.requests.at(-1)).toMatchObject({ model: 'gemini-4-argon', effort: 'low' });
});

test('a connection that fails names the cause, and nothing is saved', async () => {
  const { cli, home, model } = await setUp();
  const page = await listen(
    http.createServer((_request, response) => response.writeHead(200, { 'content-type': 'text/html' }).end('<p>')),
  );
  const moved = await listen(
    http.createServer((_request, response) => response.writeHead(307, { location: model.url }).end()),
  );
  const cases = [
    [['openai'], {}, /There is no OpenAI API key. Set OPENAI_API_KEY/],
    [['google'], { GEMINI_API_KEY: 'wrong-key' }, /Google Gemini did not accept the API key/],
    [['ollama'], {}, /Ollama has no model that can call tools/],
    [['work', '--url', page], {}, /answered with a web page.*Check providers.work.baseUrl/],
    [['anthropic'], { ANTHROPIC_BASE_URL: moved }, /answered with a redirect.*Check ANTHROPIC_BASE_URL/],
    [['work', '--url', page, '--key-env', 'sk-123'], {}, /the name of an environment variable, not the key itself/],
  ];
  const ends = await Promise.all(cases.map(([args, env]) => cli(['connect', ...args], { env })));
  expect(ends).toMatchObject(
    cases.map(([, , words], index) => ({ code: index < 5 ? 1 : 2, stderr: expect.stringMatching(words) })),
  );
  expect(fs.existsSync(path.join(home, 'config.json'))).toBe(false);
  expect(model.requests).toEqual([]);
});

test("a server's key comes from the variable that is named, and no command sees it", async () => {
  const script = { Show: [calls(call('bash', { command: 'echo "key=$MY_TOKEN"' }))] };
  const { cli, model, requestsOf } = await setUp({ script });
  const env = { ANTHROPIC_API_KEY: '', MY_TOKEN: DUMMY_KEY };
  await cli(['connect', 'work', '--url', addressOf(model.url, 'work'), '--key-env', 'MY_TOKEN', '--model', 'glm'], {
    env,
  });
  expect(await cli(['run', '--yes', 'Show it'], { env })).toMatchObject({ code: 0 });
  expect(requestsOf('Show')[1].results[0].text).toMatch(/^key=$/m);
});

test("a private authority is refused by name, until it is among the system's certificates", async () => {
  const [{ cli }, { model, cert }] = await Promise.all([setUp(), startPrivateServer()]);
  const env = { ANTHROPIC_BASE_URL: model.url };
  const [refused, trusted] = await Promise.all(
    [env, { ...env, SSL_CERT_FILE: cert }].map((each) => cli(['run', 'Hello'], { env: each })),
  );
  expect(refused).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/certificate of 127.0.0.1:\d+ is not trusted/),
  });
  expect(trusted).toMatchObject({ code: 0, stdout: 'Done.\n' });
});

test('requests go through the proxy, with its password, and those to this machine do not', async () => {
  const [{ cli, model: nearby }, { model, cert }] = await Promise.all([setUp(), startPrivateServer()]);
  const tunnels = [];
  // Whatever it is asked for, it leads to the test's own server.
  const proxy = http.createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push(url);
    if (headers['proxy-authorization'] !== `Basic ${btoa('me:secret')}`)
      return void socket.end('HTTP/1.1 407 Who\r\n\r\n');
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    const onward = net.connect(Number(new URL(model.url).port), '127.0.0.1');
    socket
      .on('error', () => {})
      .pipe(onward.on('error', () => {}))
      .pipe(socket);
  });
  const address = await listen(proxy);
  const withPassword = address.replace('//', '//me:secret@');
  const env = {
    OPENAI_BASE_URL: addressOf('https://models.invalid', 'openai'),
    OPENAI_API_KEY: DUMMY_KEY,
    SSL_CERT_FILE: cert,
  };
  const run = (name, proxied) =>
    cli(['run', '--model', name, 'Hello'], { env: { ...env, HTTPS_PROXY: proxied, HTTP_PROXY: proxied } });

  expect(await run('ollama/m', withPassword)).toMatchObject({ code: 0 });
  expect([tunnels, nearby.requests.length]).toEqual([[], 1]);
  const [through, barred] = await Promise.all([
    run('openai/gpt-6-luna', withPassword),
    run('openai/gpt-6-luna', address),
  ]);
  expect(through).toMatchObject({ code: 0, stdout: 'Done.\n' });
  expect(barred).toMatchObject({ code: 1, stderr: expect.stringContaining('The proxy wants a name and a password') });
  expect(new Set(tunnels)).toEqual(new Set(['models.invalid:443']));
});

test("a provider's library is not loaded until that provider is used", async () => {
  const { cli } = await setUp();
  const spy = path.join(scratchFolder(), 'spy.cjs');
  fs.writeFileSync(
    spy,
    `const fs = require('node:fs');
    const read = fs.readFileSync;
    fs.readFileSync = (file, ...rest) => (console.error(file), read(file, ...rest));`,
  );
  const loadedBy = async (...args) => {
    const { stderr } = await cli(args, { env: { NODE_OPTIONS: `--require ${spy}`, DEEPSEEK_API_KEY: DUMMY_KEY } });
    return stderr.match(/(terminal|anthropic|ai-sdk)(?=\.js)/g);
  };
  const runs = [['models'], ['run', 'Hello'], ['run', '--model', 'deepseek/deepseek-v4-pro', 'Hello']];
  expect(await Promise.all(runs.map((args) => loadedBy(...args)))).toEqual([
    ['terminal'],
    ['terminal', 'anthropic'],
    ['terminal', 'ai-sdk'],
  ]);
  for (const host of ['terminal.js', 'editor.js'])
    expect(fs.readFileSync(path.join(CLI, '..', host), 'utf8')).not.toMatch(/anthropic-version|response\.output_item/);
});
