// One run in which the provider, the disk, an MCP server and the user all get in the way.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { terminalPorts } from '../../src/cli/terminal-host';
import { Chats } from '../../src/engine/chats';
import { Host } from '../../src/engine/host';
import { uniqueSleep } from '../support/processes';
import { ALL } from '../support/tutti';
import { dice } from './dice';
import { FILES, FROM_CUT_REPLY, LINES, wildModel } from './wild-model';

const SERVER = path.resolve(import.meta.dirname, '../engine/mcp/awkward-server.mjs');
const TEXT = Array.from({ length: LINES }, (_, line) => `line ${line}.\n`).join('');

function reset({ project, home }, editingMode) {
  for (const name of fs.readdirSync(project.root))
    if (name !== '.git') fs.rmSync(project.at(name), { recursive: true });
  for (const name of [...FILES, 'unread.txt']) project.write(name, TEXT);
  const config = {
    editingMode,
    retry: { longestWaitSeconds: 0.01 },
    providers: { anthropic: { idleSeconds: 0.25 } },
    mcpServers: { awkward: { command: process.execPath, args: [SERVER, home] } },
  };
  fs.writeFileSync(path.join(home, 'config.json'), JSON.stringify(config));
}

/** A host, as a new window would start it. It is closed when `use` ends, so that nothing of a run is kept. */
async function withHost({ project, env }, beforeWrite, use) {
  const { ports } = terminalPorts(project.root, env);
  const replace = ports.files.replace.bind(ports.files);
  ports.files.replace = async (...args) => {
    beforeWrite();
    return replace(...args);
  };
  const chats = new Chats(new Host(ports));
  try {
    return await use(chats);
  } finally {
    await chats.close();
    ports.dispose();
  }
}

/** Types, answers and presses Stop at random moments. Gives the lines that were typed, by file. */
function actAsUser(chat, { project }, thrown, met) {
  const typed = [];
  const stopAt = thrown.oneIn(2) ? thrown.below(100) : -1;
  const react = async (event) => {
    if (event.type === 'approval.asked') await chat.approvals.answer(event.approval.id, !thrown.oneIn(8));
    if (event.type === 'preview.opened') await chat.review[thrown.oneIn(5) ? 'reject' : 'accept'](event.id, ALL);
  };
  const stop = chat.log.subscribe((event) => {
    // A preview may have been shelved, or the disk may fail, by the time that the user clicks.
    setImmediate(() => react(event).catch(() => chat.stop()));
    if (event.seq === stopAt) {
      met('Stop');
      setImmediate(() => chat.stop());
    }
    if (event.seq && thrown.oneIn(12)) {
      const [file, line] = [thrown.pick(FILES), `typed ${typed.length}\n`];
      met('user edit');
      fs.appendFileSync(project.at(file), line);
      typed.push({ file, line });
    }
  });
  return { typed, stop };
}

function textsIn({ root }) {
  const files = fs.readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => path.relative(root, path.join(parentPath, name)));
  const own = paths.filter((file) => !file.startsWith('.git/'));
  return Object.fromEntries(own.sort().map((file) => [file, fs.readFileSync(path.join(root, file), 'utf8')]));
}

function expectNoByteLost(texts, typed) {
  for (const file of [...FILES, 'unread.txt']) {
    const usersOwn = TEXT + typed.flatMap((each) => (each.file === file ? each.line : [])).join('');
    expect(texts[file].replace(/^by .*\n/gm, ''), file).toBe(usersOwn);
  }
  expect(Object.values(texts).join('')).not.toContain(`by ${FROM_CUT_REPLY}`);
  expect(Object.keys(texts).filter((file) => file.endsWith('.tmp'))).toEqual([]);
}

async function expectNothingLeft({ home, model }, sleep) {
  const copies = path.join(home, 'copies');
  const left = () => {
    const processes = spawnSync('ps', ['-axo', 'args='], { encoding: 'utf8' }).stdout.split('\n');
    return [
      ...processes.filter((line) => line.includes(sleep) || line.includes(`${SERVER} ${home}`)),
      ...(fs.existsSync(copies) ? fs.readdirSync(copies) : []),
      ...Array(model.open).fill('a request'),
    ];
  };
  await expect.poll(left, { timeout: 10_000 }).toEqual([]);
}

/** `world` comes from `setUp`, and serves any number of runs. `met` is told of each kind of trouble that was caused. */
export async function soak(world, seed, met) {
  const { model, project } = world;
  const thrown = dice(seed);
  const sleep = uniqueSleep().command;
  reset(world, thrown.pick(['preview', 'apply']));
  model.script = wildModel(seed, sleep, met);
  const failAtTimes = () => {
    if (!thrown.oneIn(8)) return;
    met('failed write');
    throw Object.assign(new Error('EIO: i/o error, write'), { code: 'EIO' });
  };

  const { id, typed } = await withHost(world, failAtTimes, async (chats) => {
    const chat = chats.create();
    const user = actAsUser(chat, world, thrown, met);
    await chat.send('AGENT lead;');
    await chat.finished();
    user.stop();
    return { id: chat.id, typed: user.typed };
  });
  await expectNothingLeft(world, sleep);

  model.script = () => ({ text: 'Still here.' });
  await withHost(
    world,
    () => {},
    async (chats) => {
      const before = textsIn(project);
      const chat = await chats.open(id);
      expect(textsIn(project)).toEqual(before);
      expect(chat.log.state.running()).toEqual([]);
      expect(await chat.send('Go on.')).toMatchObject({ outcome: 'completed', report: 'Still here.' });
      await chat.finished();
      expectNoByteLost(textsIn(project), typed);
    },
  );
  expect(model.rejected).toEqual([]);
  model.requests.length = 0;
}
