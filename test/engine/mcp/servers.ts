// Definitions of the servers that the tests run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { call } from '../../support/model-server';
import { scratchFolder } from '../../support/project';
import { startChat } from '../../support/tutti';

const reference = (name) =>
  path.resolve(import.meta.dirname, `../../../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);

export const EVERYTHING = { command: process.execPath, args: [reference('everything')] };
export const FILESYSTEM = { command: process.execPath, args: [reference('filesystem'), '.'] };

/** The reference server would listen on every interface. */
const ON_LOOPBACK = `data:text/javascript,import { Server } from 'node:net';
  const { listen } = Server.prototype;
  Server.prototype.listen = function (port, ready) { return listen.call(this, port, '127.0.0.1', ready); };`;

/** The reference server over `streamableHttp` or `sse`. */
export async function everythingOver(transport, wantedPort = 0) {
  const probe = net.createServer().listen(wantedPort, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  const child = spawn(process.execPath, ['--import', ON_LOOPBACK, reference('everything'), transport], {
    env: { PORT: port },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await new Promise((resolve) => child.stderr.on('data', (text) => String(text).includes(port) && resolve(true)));
  return {
    server: { url: `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}` },
    restart: () => child.kill('SIGKILL') && once(child, 'close').then(() => everythingOver(transport, port)),
  };
}

export function awkward(env = {}, more = {}) {
  const file = path.join(scratchFolder(), 'events');
  const args = [path.join(import.meta.dirname, 'awkward-server.mjs')];
  return {
    server: { command: process.execPath, args, env: { EVENTS: file, ...env }, ...more },
    events: () => (fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim().split('\n') : []),
  };
}

/** A call of an MCP tool, named as `server__tool`. */
export const mcp = (name, input = {}) => call('use_tool', { name: `mcp__${name}`, input });
export const find = (query) => call('find_tools', { query });

/** A chat in which these are the user's own servers. */
export function withServers(mcpServers, { config = {}, ...options } = {}) {
  return startChat({ config: { mcpServers, ...config }, ...options });
}

/** Sets variables of this process, which is the host, for one test. */
export function setVariables(variables) {
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}
