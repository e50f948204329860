// The real engine on real files, talking to the scripted server through the real SDK.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { terminalPorts } from '../../src/cli/terminal-host';
import { Chats } from '../../src/engine/chats';
import { Host } from '../../src/engine/host';
import { byAgent, calls, DUMMY_KEY, startModelServer } from './model-server';
import { makeProject, scratchFolder } from './project';
import { providerAddresses } from './provider-addresses';

export const CLI = path.resolve(import.meta.dirname, '../../dist/cli.js');
export const ALL = { kind: 'all' } as const;

/** A project, a scratch home and a model server. The test fails if the server had to reject a request. */
export async function setUp({ files = {}, config = undefined, script = {} } = {}) {
  const project = makeProject(files);
  const home = scratchFolder();
  if (config) fs.writeFileSync(path.join(home, 'config.json'), JSON.stringify(config));
  const model = await startModelServer(byAgent(script));
  const env = { TUTTI_HOME: home, ANTHROPIC_API_KEY: DUMMY_KEY, ...providerAddresses(model.url) };
  onTestFinished(() => {
    model.close();
    expect(model.rejected).toEqual([]);
  });

  /** Starts the built `tutti` command. */
  const startCli = (args, { input = '', env: extra = {} } = {}) => {
    const child = spawn(process.execPath, [CLI, ...args], {
      cwd: project.root,
      env: { PATH: process.env.PATH, HOME: home, ...env, ...extra },
    });
    child.stdin.end(input);
    onTestFinished(() => void child.kill('SIGKILL'));
    const text = async (stream) => Buffer.concat(await stream.toArray()).toString();
    const ended = Promise.all([once(child, 'close'), text(child.stdout), text(child.stderr)]);
    return { child, ended: ended.then(([[code], stdout, stderr]) => ({ code, stdout, stderr })) };
  };

  return {
    project,
    home,
    model,
    env,
    startCli,
    cli: (args, options = {}) => startCli(args, options).ended,
    /** The requests of one of the script's agents. */
    requestsOf: (agent) => model.requests.filter((request) => request.agent === agent),
    /** An engine in this process, as a new window would start it. `ports` replaces some of the terminal's. */
    startEngine({ unattended = undefined, ports: replace = (_ports) => ({}) } = {}) {
      const { ports } = terminalPorts(project.root, env);
      const chats = new Chats(new Host({ ...ports, ...replace(ports) }, unattended));
      onTestFinished(async () => {
        await chats.close();
        ports.dispose();
      });
      return chats;
    },
  };
}

/**
 * One chat to drive call by call. `act(a, b)` sends a request whose reply makes those calls, and gives their results.
 * Everything is approved, unless the test is `attended` and answers for itself.
 */
export async function startChat({ attended = false, ports = undefined, ...options } = {}) {
  const world = await setUp(options);
  const chats = world.startEngine({ unattended: attended ? undefined : 'approve', ports });
  const chat = chats.create();
  const act = async (...made) => {
    const turns = [calls(...made)];
    world.model.script = () => turns.shift();
    expect(await chat.send('Go on.')).toMatchObject({ outcome: 'completed' });
    return world.model.requests.at(-1).results;
  };
  return { ...world, chats, chat, act };
}

/** The chat's next event of this type. Call it before whatever causes the event. */
export function nextEvent(chat, type, matches = (_event) => true) {
  return chat.log.next((event) => event.type === type && matches(event) && event, new AbortController().signal);
}
