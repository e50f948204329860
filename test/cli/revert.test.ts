import fs from 'node:fs';
import { expect, test } from 'vitest';
import { delegate, edit, lines, read, treeOf, write } from '../engine/changes/driving';
import { calls } from '../support/model-server';
import { makeProject } from '../support/project';
import { startChat } from '../support/tutti';

async function startChanged() {
  const world = await startChat({ files: { f: lines('a b c'), g: 'g\n' } });
  world.project.commit();
  const coder = await delegate(world, calls(edit('f', 'a', 'A')));
  await world.act(edit('f', 'b', 'B'), edit('g', 'g', 'G'));
  return { ...world, coder, both: () => [world.project.read('f'), world.project.read('g')] };
}

test('revert takes back a session, a file or the chat, and redo the last of those', async () => {
  const { cli, project, coder, both } = await startChanged();
  expect(await cli(['revert', '--dry-run'])).toMatchObject({ code: 0, stdout: 'Would revert f\nWould revert g\n' });
  expect(await cli(['revert', '--session', coder])).toMatchObject({ code: 0, stdout: 'Reverted f\n' });
  expect(both()).toEqual([lines('a B c'), 'G\n']);
  fs.symlinkSync('g', project.at('link'));
  await cli(['revert', '--file', 'link']);
  expect(both()).toEqual([lines('a B c'), 'g\n']);
  await cli(['revert']);
  expect(both()).toEqual([lines('a b c'), 'g\n']);
  expect(await cli(['redo'])).toMatchObject({ code: 0, stdout: 'Brought back f\n' });
  expect(both()).toEqual([lines('a B c'), 'g\n']);
});

test('revert names the later work that it keeps, and the files that it deletes', async () => {
  const { cli, project, coder, act } = await startChanged();
  await act(write('new', 'n'));
  expect((await cli(['changes'])).stdout).toMatch(/ applied.*Of the chat .* only/s);
  project.write('f', lines('A B mine'));
  expect((await cli(['revert', '--session', coder])).stderr).toContain(
    'f was changed later by commander and you. That is kept',
  );
  expect(await cli(['revert', '--file', 'new'])).toMatchObject({ stdout: 'Deleted new\n', stderr: '' });
});

test('a conflict or another branch stops it with no change, until the user says what to do', async () => {
  const { cli, project, both } = await startChanged();
  project.write('f', lines('A mine c'));
  expect(await cli(['revert'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('f was changed meanwhile at line 2'),
  });
  project.git('switch', '-c', 'other');
  for (const more of [[], ['--dry-run']]) {
    expect(await cli(['revert', '--on-conflict', 'skip', ...more])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('--any-branch'),
    });
  }
  expect(both()).toEqual([lines('A mine c'), 'G\n']);
  expect(await cli(['revert', '--on-conflict', 'skip', '--any-branch'])).toMatchObject({ code: 0 });
  expect(both()).toEqual([lines('A mine c'), 'g\n']);
});

/** Has `tutti revert` kill itself right after it has put this file in place. */
function dyingAfter(file) {
  const script = `
    const fs = require('node:fs');
    const rename = fs.renameSync;
    fs.renameSync = (from, to) => {
      rename(from, to);
      if (to === ${JSON.stringify(file)}) process.kill(process.pid, 'SIGKILL');
    };`;
  return { env: { NODE_OPTIONS: `--require ${makeProject({ 'die.cjs': script }).at('die.cjs')}` } };
}

test.each([
  ['f', 'taken back', [lines('A B c typed'), 'G\n']],
  ['g', 'kept', [lines('a b c typed'), 'g\n']],
])('a revert that is killed after writing %s is %s as a whole, and later typing stays', async (name, _fate, wanted) => {
  const { cli, project, act, both, chat, startEngine } = await startChanged();
  expect(await cli(['revert'], dyingAfter(project.at(name)))).toMatchObject({ code: null });
  expect(project.read('f')).toBe(lines('a b c'));
  project.write('f', lines('a b c typed'));
  const left = treeOf(project.root);
  await startEngine().open(chat.id);
  expect(treeOf(project.root)).toEqual(left);

  await act(read('g'));
  expect(both()).toEqual(wanted);
  await cli(['revert']);
  expect(both()).toEqual([lines('a b c typed'), 'g\n']);
});
