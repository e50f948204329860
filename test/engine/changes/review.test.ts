import { expect, test } from 'vitest';
import { OtherBranch } from '../../../src/engine/changes/branches';
import { bareLines } from '../../../src/engine/changes/lines';
import { calls } from '../../support/model-server';
import { ALL, nextEvent, startChat } from '../../support/tutti';
import { edit, lines, move, ofAgent, ofFile, ofHunk, propose, read, startCoders, write } from './driving';

const ORIGINAL = lines('a b c d e');
const start = () => startChat({ attended: true, files: { f: ORIGINAL, g: 'g\n' } });
const threeEdits = [edit('f', 'a', 'A'), edit('f', 'c', 'C'), edit('f', 'e', 'E')];

async function hunksOf({ chat, project }, id) {
  const { after } = await chat.review.proposal(id, project.at('f'));
  return chat.review.hunks(id, project.at('f'), bareLines(after.bytes.toString()));
}

test('the edits of one reply share a preview, and two clicks on Accept write once', async () => {
  const world = await start();
  const { chat, project } = world;
  const { id, results } = await propose(world, edit('f', 'a\n', 'a\na\n'), write('new', 'n'));
  expect([project.read('f'), project.exists('new')]).toEqual([ORIGINAL, false]);
  await Promise.all([chat.review.accept(id, ALL), chat.review.accept(id, ALL)]);
  expect(await results).toMatchObject([{ failed: false }, { text: 'Created new.' }]);
  expect([project.read('f'), project.read('new')]).toEqual([`a\n${ORIGINAL}`, 'n']);
  expect(chat.pending.files()).toEqual([]);
});

test('one file is accepted, and the other rejected with a reason', async () => {
  const world = await start();
  const { chat, project } = world;
  const { id, results } = await propose(world, edit('f', 'a', 'A'), edit('g', 'g', 'G'));
  await chat.review.reject(id, ofFile(project.at('f')), 'Keep it small.');
  await chat.review.accept(id, ALL);
  expect(await results).toEqual([
    { failed: true, text: 'The user rejected the change to f, so it was not made. Their reason: Keep it small.' },
    { failed: false, text: 'Edited g:\n1\tG' },
  ]);
  expect([project.read('f'), project.read('g')]).toEqual([ORIGINAL, 'G\n']);
});

test('hunks are decided one by one, and the model is shown what was left out', async () => {
  const world = await start();
  const { chat, project } = world;
  const { id, results } = await propose(world, ...threeEdits);
  const [, middle, last] = await hunksOf(world, id);
  await chat.review.accept(id, ofHunk(last));
  await chat.review.reject(id, ofHunk(middle), 'Not c.');
  expect(await hunksOf(world, id)).toMatchObject([{ start: 0, end: 1, removed: ['a'] }]);
  await chat.review.accept(id, ALL);
  expect(project.read('f')).toBe(lines('A b c d E'));
  const [{ text }] = await results;
  expect(text).toMatch(/^Only part.*Their reason: Not c\..*-c\n\+C/s);
  expect(text).not.toMatch(/\+[AE]/);
});

test("one agent's work is accepted and its sibling's rejected, in one file", async () => {
  const world = await start();
  const { chat, project, model } = world;
  const opened = nextEvent(chat, 'preview.opened');
  const finished = startCoders(world, [calls(edit('f', 'a', 'A'))], [calls(edit('f', 'b', 'B'))]);
  const { id } = await opened;
  const [first, second] = await hunksOf(world, id);
  await chat.review.reject(id, ofAgent(first.sessionIds[0]));
  await chat.review.accept(id, ofAgent(second.sessionIds[0]));
  await finished;
  expect(project.read('f')).toBe(lines('a B c d e'));
  expect(model.requests.at(-1).results.map(({ text }) => text.includes('rejected'))).toEqual([true, false]);
});

test("the user's rewrite lands in the file's own endings, and the model is shown it", async () => {
  const world = await startChat({ attended: true, files: { f: '\ufeffa\r\nb\r\n' } });
  const { chat, project } = world;
  const { id, results } = await propose(world, edit('f', 'a', 'A'));
  await chat.review.revise(id, project.at('f'), 'mine\nb\n');
  await chat.review.accept(id, ALL);
  expect(project.read('f')).toBe('\ufeffmine\r\nb\r\n');
  expect((await results)[0].text).toMatch(/rewrote.*-A\n\+mine/s);
  await chat.undo.revert(ALL);
  expect(project.read('f')).toBe('\ufeffa\r\nb\r\n');
});

test.each([
  ['on the next line', 'a b c typed d e', 'a b C typed d e'],
  ['on the same line, where the edit still matches', 'a b c! d e', 'a b C! d e'],
])('typing before Accept, %s, is kept', async (_name, typed, wanted) => {
  const world = await start();
  const { id, results } = await propose(world, edit('f', 'c', 'C'));
  world.project.write('f', lines(typed));
  expect(await world.chat.review.accept(id, ALL)).toEqual([]);
  expect(await results).toMatchObject([{ failed: false }]);
  expect(world.project.read('f')).toBe(lines(wanted));
});

test('typing over the change is a conflict, which can be reopened', async () => {
  const world = await start();
  const { chat, project, act, model } = world;
  const { id, results } = await propose(world, read('f'), write('f', lines('a b C d e')));
  project.write('f', lines('0 a b mine d e'));
  expect(await chat.review.accept(id, ALL)).toMatchObject([{ label: 'f', line: 4 }]);
  expect((await results)[1]).toEqual({
    failed: true,
    text: 'Not applied: f was changed meanwhile at line 4. Read it again, and redo the change.',
  });
  expect(project.read('f')).toBe(lines('0 a b mine d e'));

  project.write('f', ORIGINAL);
  await chat.review.reopen(id);
  await chat.review.accept(id, ALL);
  expect(project.read('f')).toBe(lines('a b C d e'));
  await act(read('g'));
  expect(model.requests.at(-2).newText).toContain('The user accepted the change to f.');
});

test('a move whose new name was taken meanwhile leaves the file where it is', async () => {
  const world = await start();
  const { id, results } = await propose(world, move('f', 'moved'));
  world.project.write('moved', 'mine');
  await world.chat.review.accept(id, ALL);
  expect(await results).toMatchObject([{ failed: true }]);
  expect([world.project.read('f'), world.project.read('moved')]).toEqual([ORIGINAL, 'mine']);
});

test.each([
  ['interrupted', 1],
  ['cancelled', 0],
])('a preview of a run that was %s can be accepted after a restart', async (outcome, stillOpen) => {
  const world = await start();
  const { chat, project, startEngine } = world;
  const opened = nextEvent(chat, 'preview.opened');
  const finished = startCoders(world, [calls(...threeEdits)]);
  const { id } = await opened;
  await chat.stop(outcome);
  await finished;
  project.write('f', lines('a typed c d e'));

  const reopened = await startEngine().open(chat.id);
  expect(reopened.log.state.previews.open()).toHaveLength(stillOpen);
  expect(project.read('f')).toBe(lines('a typed c d e'));
  await reopened.review.reopen(id);
  await reopened.review.accept(id, ALL);
  expect(project.read('f')).toBe(lines('A typed C d E'));
});

test('after a switch of branch nothing lands without asking, in Apply mode too', async () => {
  const world = await start();
  const { chat, project } = world;
  project.commit();
  await chat.configure({ mode: 'apply' });
  const opened = nextEvent(chat, 'preview.opened');
  const finished = startCoders(world, [
    () => {
      project.git('switch', '-c', 'other');
      return calls(edit('f', 'a', 'A'));
    },
  ]);
  const { id } = await opened;
  await expect(chat.review.accept(id, ALL)).rejects.toThrow(OtherBranch);
  expect(project.read('f')).toBe(ORIGINAL);
  await chat.review.accept(id, ALL, { onOtherBranch: true });
  await finished;
  expect(project.read('f')).toBe(lines('A b c d e'));
});

async function startPending() {
  const world = await start();
  world.project.commit();
  await world.chat.configure({ mode: 'apply' });
  await world.act(...threeEdits);
  return { ...world, hunks: () => world.chat.pending.hunks(world.project.at('f'), bareLines(world.project.read('f'))) };
}

test('pending hunks follow typing, and are kept or reverted one by one', async () => {
  const { chat, project, hunks, startEngine } = await startPending();
  project.write('f', lines('typed A b C d E'));
  const [first, second] = await hunks();
  expect(second).toMatchObject({ start: 3, end: 4, removed: ['c'], sessionIds: [chat.id] });
  await chat.pending.keep(ofHunk(first));
  await chat.undo.revert(ofHunk(second));
  expect(project.read('f')).toBe(lines('typed A b c d E'));
  expect(await hunks()).toMatchObject([{ start: 5 }]);
  await chat.undo.redo();
  expect(await hunks()).toMatchObject([{ start: 3 }, { start: 5 }]);

  const reopened = await startEngine().open(chat.id);
  expect(reopened.pending.files()).toEqual([project.at('f')]);
  await reopened.pending.keep(ALL);
  expect(reopened.pending.files()).toEqual([]);
});

test('committed hunks stop being pending, and the others go on', async () => {
  const { chat, project, hunks } = await startPending();
  await chat.pending.keepCommitted();
  expect(await hunks()).toHaveLength(3);
  project.write('f', lines('A b c d E'));
  project.commit();
  project.write('f', lines('A b C d E'));
  await chat.pending.keepCommitted();
  expect(await hunks()).toMatchObject([{ removed: ['c'] }]);
  project.commit();
  await chat.pending.keepCommitted();
  expect(chat.pending.files()).toEqual([]);
});
