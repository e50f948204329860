// Real tasks on a real model, which cost money: `npm run test:live`. Nothing else runs this file.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { makeProject, scratchFolder } from '../support/project';
import { CLI } from '../support/tutti';

const run = promisify(execFile);

const CONFIG = {
  model: process.env.TUTTI_LIVE_MODEL || undefined,
  budgets: { chat: { dollars: 1, steps: 60, minutes: 8 } },
};

const FILES = {
  'sum.js': 'exports.sum = (numbers) => numbers.slice(1).reduce((total, number) => total + number, 0);\n',
  'check.js': "require('node:assert').equal(require('./sum').sum([1, 2, 3]), 6);\n",
  'docs/release.md': 'The next release is called Marzipan.\n',
};

/** A project and a home of its own, with the keys and addresses of the person who runs this. */
function start() {
  const project = makeProject(FILES);
  const home = scratchFolder();
  fs.writeFileSync(path.join(home, 'config.json'), JSON.stringify(CONFIG));
  const options = { cwd: project.root, env: { ...process.env, TUTTI_HOME: home, HOME: home, USERPROFILE: home } };
  const node = async (...args) => {
    const running = run(process.execPath, args, options);
    running.child.stdin.end();
    return (await running).stdout;
  };
  const tutti = (...args) => node(CLI, ...args);
  return { project, node, tutti, sessions: async () => JSON.parse(await tutti('sessions', '--json')) };
}

test('finds an answer in the files, and still has it in the next message', async () => {
  const { tutti, sessions } = start();
  expect(await tutti('run', 'What is the next release called?')).toContain('Marzipan');
  const [{ id, usage }] = await sessions();
  expect(usage.output).toBeGreaterThan(0);
  expect(await tutti('run', '--session', id, 'Write that name in capital letters.')).toContain('MARZIPAN');
});

test('mends a failing check, and the change can be reverted', async () => {
  const { project, node, tutti } = start();
  await tutti('run', '--yes', '`node check.js` fails. Mend the cause, and leave the check as it is.');
  await node('check.js');
  expect(project.read('check.js')).toBe(FILES['check.js']);
  await tutti('revert');
  expect(project.read('sum.js')).toBe(FILES['sum.js']);
});

test('gives two tasks to coders side by side', async () => {
  const { node, tutti, sessions } = start();
  const work = 'min.js exporting min(numbers), and max.js exporting max(numbers), both as named CommonJS exports';
  await tutti('run', '--yes', `Have two coders write, side by side, one file each: ${work}.`);
  expect(await node('-p', "[require('./min').min([2, 1]), require('./max').max([2, 1])].join()")).toBe('1,2\n');
  expect((await sessions()).filter(({ agent }) => agent === 'coder').length).toBeGreaterThanOrEqual(2);
});
