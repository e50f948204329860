// The disk really refuses: under a limit on the size of files, and on a tiny tmpfs in a namespace of the test's own.
import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { words } from '../engine/context/driving';
import { call, calls } from '../support/model-server';
import { scratchFolder } from '../support/project';
import { CLI, setUp } from '../support/tutti';

const NAMESPACE = ['--user', '--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...NAMESPACE, 'mount', '-t', 'tmpfs', 'none', import.meta.dirname]).status === 0;
const ON_TINY_DISK = `
  mount -t tmpfs -o size=300k none "$SPARE" || exit 99
  TUTTI_HOME="$SPARE" "$@"; code=$?
  cp -R "$SPARE/." "$TUTTI_HOME"; exit $code`;
const MOST_STEPS = 300;

/** Has the model write one new file after another. */
async function writeUntilFull(program, args, script, contentOf) {
  const world = await setUp();
  const { model } = world;
  model.script = () => {
    const step = model.requests.length;
    return step > MOST_STEPS ? {} : calls(call('write', { file_path: `${step}.txt`, content: contentOf(step) }));
  };
  return { ...world, ...(await runIn(world, program, args, script)) };
}

/** Runs a shell script in which "$@" is a `tutti run`. */
async function runIn({ project, env, home }, program, args, script) {
  const child = spawn(program, [...args, '-c', script, 'sh', process.execPath, CLI, 'run', '--yes', 'Write.'], {
    cwd: project.root,
    env: { PATH: process.env.PATH, HOME: home, SPARE: scratchFolder(), ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [[code], stderr] = await Promise.all([once(child, 'close'), child.stderr.toArray()]);
  return { code, stderr: stderr.join('') };
}

async function expectAllOnRecord({ code, stderr, project, model, cli }) {
  expect(stderr).toContain('The chat could not be saved, so its work has stopped');
  expect(code).toBe(1);
  const written = fs.readdirSync(project.root);
  expect(written.length).toBeGreaterThan(0);
  expect(model.requests.length).toBeLessThanOrEqual(written.length + 2);

  // With room again, the chat opens, and all that it wrote can be taken back.
  expect(await cli(['revert'])).toMatchObject({ code: 0 });
  expect(fs.readdirSync(project.root)).toEqual([]);
  model.script = () => ({});
  const [{ id }] = JSON.parse((await cli(['sessions', '--json'])).stdout);
  expect(await cli(['run', '--session', id, 'Carry on.'])).toMatchObject({ code: 0 });
}

// Each limit makes another event of a step the one that does not fit.
test.runIf(process.platform !== 'win32').each([60, 61, 62, 63])(
  'a log that cannot grow past %i blocks stops the run',
  async (blocks) => {
    await expectAllOnRecord(await writeUntilFull('sh', [], `ulimit -f ${blocks}; exec "$@"`, (step) => `${step}\n`));
  },
);

test.runIf(canMount)('a disk that is full stops the run, whether a blob or the log meets its end', async () => {
  const result = await writeUntilFull('unshare', [...NAMESPACE, 'sh'], ON_TINY_DISK, (step) => words(9000, step));
  expect(result.stderr).toContain('ENOSPC');
  await expectAllOnRecord(result);
});

test.runIf(canMount)('a command does not run if there is no room for the snapshot before it', async () => {
  const world = await setUp({
    files: { 'data.txt': randomBytes(1_000_000).toString('hex') },
    script: { Write: [calls(call('bash', { command: 'echo gone > data.txt' }))] },
  });
  const { code, stderr } = await runIn(world, 'unshare', [...NAMESPACE, 'sh'], ON_TINY_DISK);
  expect([code, world.model.requests.length, world.project.read('data.txt').length]).toEqual([1, 1, 2_000_000]);
  expect(stderr).toContain('could not be saved');
});
