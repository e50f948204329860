import { expect, test } from 'vitest';
import { DiskFiles } from '../../../src/adapters/node/disk';
import { calls } from '../../support/model-server';
import { ALL, nextEvent, startChat } from '../../support/tutti';
import { bash, delegate, edit, lines, ofAgent, ofFile, read, remove, treeOf, write } from './driving';

const ORIGINAL = lines('a b c d e');
const start = (options = {}) => startChat({ files: { f: ORIGINAL, g: 'g\n' }, ...options });

test('a file, a request and the chat are undone in turn, and redone', async () => {
  const { chat, act, project, model } = await start();
  await act(edit('f', 'a', 'A'), edit('g', 'g', 'G'));
  await act(edit('f', 'b', 'B'), write('dir/new', 'n'));
  const changed = treeOf(project.root);
  expect((await chat.undo.plan(ALL)).edits.map(({ label }) => label)).toEqual(['f', 'g', 'dir/new']);
  expect(treeOf(project.root)).toEqual(changed);

  await chat.undo.revert(ofFile(project.at('g')));
  expect([project.read('f'), project.read('g')]).toEqual([lines('A B c d e'), 'g\n']);
  await chat.undo.revert({ kind: 'request', requestId: chat.log.state.requests[0] });
  expect(project.read('f')).toBe(lines('a B c d e'));
  await chat.undo.revert(ALL);
  expect([project.read('f'), project.exists('dir')]).toEqual([ORIGINAL, false]);

  await Promise.all([chat.undo.redo(), chat.undo.redo(), chat.undo.redo()]);
  expect(treeOf(project.root)).toEqual(changed);
  await expect(chat.undo.redo()).rejects.toThrow('nothing to redo');
  await act(read('g'));
  expect(model.requests.at(-2).newText).toContain('The user reverted earlier changes in g.');
});

test("undo keeps the user's work and another chat's, and a double click undoes once", async () => {
  const { chat, chats, act, project, model } = await start();
  await act(edit('f', 'b', 'B'));
  const turns = [calls(edit('f', 'a', 'other'))];
  model.script = () => turns.shift();
  await chats.create().send('Go on.');
  project.write('f', lines('other B mine d e'));
  expect(await Promise.all([chat.undo.revert(ALL), chat.undo.revert(ALL)])).toMatchObject([
    { done: true },
    { done: false },
  ]);
  expect(project.read('f')).toBe(lines('other b mine d e'));
});

test.each([
  [
    'deleted neighbouring lines',
    [
      ['b\n', ''],
      ['c\n', ''],
    ],
    [0, 1],
    'a b c d e',
  ],
  [
    'deleted them from below',
    [
      ['c\n', ''],
      ['b\n', ''],
    ],
    [0, 1],
    'a b c d e',
  ],
  [
    'changed both sides of a deleted line',
    [
      ['c\n', ''],
      ['b', 'B\nB2'],
      ['d', 'D'],
    ],
    [0],
    'a B B2 c D e',
  ],
])('agents that %s are undone alone', async (_name, edits, order, wanted) => {
  const world = await start();
  const agents = [];
  for (const strings of edits) agents.push(await delegate(world, calls(edit('f', ...strings))));
  for (const index of order) expect((await world.chat.undo.revert(ofAgent(agents[index]))).conflicts).toEqual([]);
  expect(world.project.read('f')).toBe(lines(wanted));
});

test('an edit that was undone and made again can be undone again', async () => {
  const { chat, act, project } = await start();
  for (const _time of [1, 2]) {
    await act(edit('f', 'b', 'B'));
    await chat.undo.revert(ALL);
    expect(project.read('f')).toBe(ORIGINAL);
  }
});

test('undo goes through after an editor gave a mixed file one kind of ending', async () => {
  const { chat, act, project } = await startChat({ files: { f: 'a\r\nb\nc\n' } });
  await act(edit('f', 'b', 'B'));
  project.write('f', 'a\r\nB\r\nc\r\n');
  await chat.undo.revert(ALL);
  expect(project.read('f')).toBe('a\r\nb\r\nc\r\n');
});

test.each([
  ['an edited line', edit('f', 'c', 'C'), 'f', lines('a b mine d e'), 'at line 3'],
  ['a new file', write('n', 'new\n'), 'n', 'new\nmine\n', 'would be deleted'],
  ['a deleted file', remove('f'), 'f', 'mine', 'was created meanwhile'],
  ['a binary file', bash("printf '\\0' > f"), 'f', '\0mine', 'cannot be merged by line'],
  [
    'converted endings',
    bash("printf 'a\\r\\nb\\r\\nc\\r\\nd\\r\\ne\\r\\n' > f"),
    'f',
    'a\r\nb\r\nmine\r\nd\r\ne\r\n',
    'at line 3',
  ],
])(
  'later work on %s is a conflict: nothing changes, or it is skipped or restored',
  async (_name, made, name, mine, message) => {
    const { chat, act, project } = await start();
    const original = treeOf(project.root);
    await act(edit('g', 'g', 'G'), made);
    project.write(name, mine);
    expect(await chat.undo.revert(ALL)).toMatchObject({
      done: false,
      conflicts: [{ message: expect.stringContaining(message) }],
    });
    expect([project.read(name), project.read('g')]).toEqual([mine, 'G\n']);
    await chat.undo.revert(ALL, { onConflict: 'skip' });
    expect([project.read(name), project.read('g')]).toEqual([mine, 'g\n']);
    await chat.undo.revert(ALL, { onConflict: 'restore' });
    expect(treeOf(project.root)).toEqual(original);
    await chat.undo.redo();
    expect(project.read(name)).toBe(mine);
  },
);

test('nothing is undone on another branch without asking', async () => {
  const { chat, act, project } = await start();
  project.commit();
  await act(edit('g', 'g', 'G'));
  project.git('switch', '-c', 'other');
  expect(await chat.undo.revert(ALL)).toMatchObject({ done: false, otherBranch: { madeOn: 'main', present: 'other' } });
  expect(project.read('g')).toBe('G\n');
  await chat.undo.revert(ALL, { onOtherBranch: true });
  expect(project.read('g')).toBe('g\n');
});

test.each([false, true])('a rewind forgets a request and what followed; with files: %s', async (withFiles) => {
  const { chat, act, project, model } = await start();
  for (const letter of 'abc') await act(edit('f', letter, `new-${letter}`));
  const requestId = chat.log.state.requests[1];
  if (withFiles) await chat.undo.revert({ kind: 'since', requestId });
  await chat.rewind(requestId);
  expect(project.read('f')).toBe(lines(withFiles ? 'new-a b c d e' : 'new-a new-b new-c d e'));
  await act(read('g'));
  expect(new Set(JSON.stringify(model.requests.at(-1).body.messages).match(/new-\w/g))).toEqual(new Set(['new-a']));
  await chat.undo.revert(ALL);
  expect(project.read('f')).toBe(ORIGINAL);
});

test('a fork can undo what came before it, and leaves what came after', async () => {
  const world = await start();
  const { chat, chats, project } = world;
  await delegate(world, calls(edit('f', 'a', 'A')));
  await world.act(edit('f', 'b', 'B'));
  const fork = await chats.fork(chat, chat.log.state.requests[1]);
  await fork.undo.revert(ofAgent([...fork.log.state.sessions.keys()][1]));
  expect(project.read('f')).toBe(lines('a B c d e'));
});

/** The real disk, with something happening just before each write. */
async function startWatched() {
  const disk = { beforeWrite: (_file) => {} };
  class Watched extends DiskFiles {
    replace(file, expected, next) {
      disk.beforeWrite(file);
      return super.replace(file, expected, next);
    }
  }
  const world = await start({ ports: () => ({ files: new Watched(() => 'utf8') }) });
  await world.act(edit('f', 'a', 'A'), edit('g', 'g', 'G'));
  return { ...world, disk };
}

test('a write that fails halfway leaves every file as it was', async () => {
  const { chat, project, disk } = await startWatched();
  const before = treeOf(project.root);
  disk.beforeWrite = (file) => {
    if (file === project.at('g')) throw new Error('The disk is full.');
  };
  await expect(chat.undo.revert(ALL)).rejects.toThrow(
    'g could not be written, so nothing was changed: The disk is full.',
  );
  expect(treeOf(project.root)).toEqual(before);
  disk.beforeWrite = () => {};
  await chat.undo.revert(ALL);
  expect([project.read('f'), project.read('g')]).toEqual([ORIGINAL, 'g\n']);
});

test('typing between the reading of a file and its writing is kept', async () => {
  const { chat, project, disk } = await startWatched();
  disk.beforeWrite = (file) => {
    if (file !== project.at('g')) return;
    project.write('g', 'G\ntyped\n');
    disk.beforeWrite = () => {};
  };
  await chat.undo.revert(ALL);
  expect([project.read('f'), project.read('g')]).toEqual([ORIGINAL, 'g\ntyped\n']);
});

test('a host that closes finishes the undo that is under way', async () => {
  const { chat, chats, act, project } = await start();
  await act(edit('f', 'a', 'A'), edit('g', 'g', 'G'));
  const begun = nextEvent(chat, 'writer.changed');
  void chat.undo.revert(ALL);
  await begun;
  await chats.close();
  expect([project.read('f'), project.read('g'), chat.log.store.isLocked()]).toEqual([ORIGINAL, 'g\n', false]);
});
