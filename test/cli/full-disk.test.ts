// The disk really refuses: under a limit on the size of files, and on a tiny tmpfs in a namespace of the test's own.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { words } from '../engine/context/driving';
import { call, calls } from '../support/model-server';
import { scratchFolder } from '../support/project';
import { CLI, setUp } from '../support/tutti';

const NAMESPACE = ['--user', '--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...NAMESPACE, 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;
const MOST_STEPS = 300;

/** Runs a shell script in which "$@" is a `tutti run` that writes one new file after another. */
async function writeUntilFull(program, args, script, contentOf) {
  const world = await setUp();
  const { model, project, env, home } = world;
  model.script = () => {
    const step = model.requests.length;
    return step > MOST_STEPS ? {} : calls(call('write', { file_path: `${step}.txt`, content: contentOf(step) }));
  };
  const child = spawn(program, [...args, '-c', script, 'sh', process.execPath, CLI, 'run', '--yes', 'Write.'], {
    cwd: project.root,
    env: { PATH: process.env.PATH, HOME: home, SPARE: scratchFolder(), ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [[code], stderr] = await Promise.all([once(child, 'close'), child.stderr.toArray()]);
  return { ...world, code, stderr: stderr.join('') };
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
  const script = `
    mount -t tmpfs -o size=300k none "$SPARE" || exit 99
    TUTTI_HOME="$SPARE" "$@"; code=$?
    cp -R "$SPARE/." "$TUTTI_HOME"; exit $code`;
  const result = await writeUntilFull('unshare', [...NAMESPACE, 'sh'], script, (step) => words(9000, step));
  expect(result.stderr).toContain('ENOSPC');
  await expectAllOnRecord(result);
});
