import { spawn } from 'node:child_process';
import readline from 'node:readline';
import { Writable } from 'node:stream';
import type { McpHostParts } from '../adapters/mcp/mcp';
import { childEnvironment } from '../adapters/node/environment';
import type { Home } from '../adapters/node/home';
import { secretFiles } from '../adapters/node/secret-files';
import type { Host } from '../engine/host';
import { statusOf } from '../engine/mcp/server';
import { Problem } from '../engine/problem';
import type { McpInput } from '../protocol/mcp';
import { print, printTable, tell } from './output';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Only `tutti mcp login` reads values. A chat would echo them, and keep them in its history of lines. */
let typed: AsyncIterator<string> | undefined;

export function terminalMcp(home: Home, env: NodeJS.ProcessEnv): McpHostParts {
  return {
    secrets: secretFiles(home),
    ask: askFor,
    browser: {
      reach: async (address) => address,
      async open({ href }): Promise<void> {
        tell(`To sign in, open this page: ${href}`);
        const [opener = 'xdg-open', ...args] = env.BROWSER ? [env.BROWSER] : (OPENERS[process.platform] ?? []);
        spawn(opener, [...args, href], { env: childEnvironment(), stdio: 'ignore', detached: true })
          .on('error', () => {})
          .unref();
      },
    },
  };
}

async function askFor(server: string, input: McpInput): Promise<string | undefined> {
  const { id, description = id, options, default: usual } = input;
  if (!typed) throw new Problem(`needs a value. Give it in another terminal, with: tutti mcp login ${server}`);
  const hints = [options && `one of ${options.join(', ')}`, usual && `Enter for ${usual}`, 'not shown as you type'];
  tell(`${description} (${hints.filter(Boolean).join('; ')}):`);
  const { value, done } = await typed.next();
  return done ? undefined : value.trim() || usual;
}

/** `tutti mcp` and `/mcp`. `readsInput` is false where a chat owns the keyboard. */
export async function manageServers({ mcp }: Host, words: string, readsInput = false): Promise<number> {
  const [action = '', name = ''] = words.trim().split(/\s+/);
  if (!action) {
    const rows = mcp.all().map((server) => [server.name, statusOf(server)]);
    printTable(rows.length ? rows : [['No MCP server is defined and approved here.']]);
    return 0;
  }
  if (!['login', 'logout', 'restart'].includes(action) || !name)
    throw new Problem('After "mcp", write nothing, or login, logout or restart and the name of a server.');
  const server = mcp.named(name);
  if (action === 'logout') {
    await server.signOut();
    print(`Forgot your tokens and values for ${name}.`);
    return 0;
  }
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = readsInput
    ? readline.createInterface({ input: process.stdin, output: unseen, terminal: process.stdin.isTTY })
    : undefined;
  const controller = new AbortController();
  lines?.on('SIGINT', () => {
    controller.abort(new Problem('Stopped.'));
    lines.close();
  });
  typed = lines?.[Symbol.asyncIterator]();
  try {
    await server.stop();
    await server.signIn(controller.signal, undefined, { evenForCalls: true });
  } finally {
    typed = undefined;
    lines?.close();
  }
  print(`${name}: ${statusOf(server)}`);
  return 0;
}
