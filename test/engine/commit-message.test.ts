import { expect, test } from 'vitest';
import { writeCommitMessage } from '../../src/engine/commit-message';
import { setUp } from '../support/tutti';

const ANSWER = { text: 'Here it is.\n<commit>\nMend the sum\n\nIt was short.\n</commit>' };

async function start() {
  const world = await setUp({ files: { 'a.txt': 'one\n', 'b.txt': 'one\n', 'gone.txt': 'old\n' } });
  world.project.commit();
  const chats = world.startEngine();
  const write = (commit = {}, turn = ANSWER) => {
    world.model.script = () => turn;
    return writeCommitMessage(chats, chats.create(), { staged: false, subjects: [], notes: '', ...commit });
  };
  return { ...world, chats, write };
}

test('it describes just what is staged, in one request, without secrets, and leaves no chat', async () => {
  const { project, model, chats, write } = await start();
  project.write('a.txt', 'staged words\n');
  project.write('.env', 'TOKEN=hunter2\n');
  project.git('rm', 'gone.txt');
  project.git('add', '--force', 'a.txt', '.env');
  project.write('a.txt', 'later words\n');
  project.write('b.txt', 'unstaged words\n');
  const status = project.git('status', '--porcelain');

  const message = await write({ staged: true, subjects: ['fix: earlier'], notes: 'closes 12' });
  expect(message).toBe('Mend the sum\n\nIt was short.');
  const [{ userText }, ...more] = model.requests;
  for (const words of ['+staged words', 'gone.txt (deleted)', '.env (new)', 'fix: earlier', 'closes 12'])
    expect(userText).toContain(words);
  expect(userText).not.toMatch(/later words|b\.txt|hunter2/);
  expect([more, await chats.list(), project.git('status', '--porcelain')]).toEqual([[], [], status]);
});

test('it describes only the repository that is meant', async () => {
  const { project, model, write } = await start();
  project.write('a.txt', 'outer words\n');
  project.write('inner/new.txt', 'inner words\n');
  project.git('init', 'inner');
  await write({ repository: project.at('inner') });
  expect(model.requests[0].userText).toContain('+inner words');
  expect(model.requests[0].userText).not.toContain('outer words');
});

test('a failure or an answer with no message gives none, and its chat stays', async () => {
  const { chats, write } = await start();
  await expect(write({}, { text: 'I cannot tell.' })).rejects.toThrow('no commit message');
  expect(await write({}, { status: 400, message: 'No.' })).toBeUndefined();
  expect(await chats.list()).toHaveLength(2);
});
