import fs from 'node:fs';
import { expect, test } from 'vitest';
import { DiskFiles } from '../../../src/adapters/node/disk';
import { byAgent, calls } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { ALL, startChat } from '../../support/tutti';
import { bash, changedLabels, edit, gitFingerprint, lines, treeOf, warningsOf } from './driving';

const FILES = {
  f: lines('a b c'),
  'dir/x': 'x',
  'dir/deep/y': 'y',
  'image.bin': '\0\x01',
  'crlf.txt': 'a\r\n',
  '.gitattributes': '* text=auto\n',
};

test.each([
  ['creates', 'mkdir -p new/er && echo n > "new/er/é \n*"; touch empty', ['empty', 'new/er/é \n*']],
  ['changes', 'printf "a\\nB\\nc\\n" > f; echo b >> crlf.txt', ['crlf.txt', 'f']],
  ['only touches', 'touch f', []],
  ['deletes', 'rm -r dir secret', ['dir/deep/y', 'dir/x', 'secret']],
  ['renames a file', 'mv f g', ['f', 'g']],
  ['renames a folder', 'mv dir/deep dir/other', ['dir/deep/y', 'dir/other/y']],
  ['changes a binary file', "printf '\\0\\2' > image.bin", ['image.bin']],
  ['changes modes', 'chmod +x f; chmod 755 secret', ['f', 'secret']],
  ['changes links', 'ln -sfn dir link; ln -s nowhere dead; rm f; ln -s crlf.txt f', ['dead', 'f', 'link']],
  ['turns a file into a folder', 'rm f; mkdir f; echo > f/child', ['f', 'f/child']],
  ['turns a folder into a file', 'rm -r dir; echo > dir', ['dir', 'dir/deep/y', 'dir/x']],
  [
    'turns a folder into a link',
    'cp -r dir moved; rm -r dir; ln -s moved dir',
    ['dir', 'dir/deep/y', 'dir/x', 'moved/deep/y', 'moved/x'],
  ],
  ['fails halfway', 'echo > f; exit 3', ['f']],
])('what a command %s is on record, and is undone and redone', async (_name, command, labels) => {
  const { chat, act, project } = await startChat({ files: { ...FILES, secret: 's' } });
  fs.chmodSync(project.at('secret'), 0o600);
  fs.symlinkSync('f', project.at('link'));
  project.commit();
  const [original, git] = [treeOf(project.root), gitFingerprint(project)];
  await act(bash(command));
  const changed = treeOf(project.root);
  expect(changedLabels(chat)).toEqual(labels);
  for (const change of chat.log.state.journal.changes)
    expect(change).toMatchObject({ sessionId: chat.id, source: 'command' });
  expect((await chat.undo.revert(ALL)).conflicts).toEqual([]);
  expect(treeOf(project.root)).toEqual(original);
  if (labels.length) await chat.undo.redo();
  expect(treeOf(project.root)).toEqual(changed);
  expect([gitFingerprint(project), warningsOf(chat)]).toEqual([git, []]);
});

test("with no repository it works too, and the user's edits between commands are not the agent's", async () => {
  const { chat, act, project } = await startChat();
  await act(bash('echo one > f'), bash('echo two >> f'));
  project.write('mine', 'mine');
  await act(bash('echo three >> f'));
  await chat.undo.revert(ALL);
  expect(fs.readdirSync(project.root)).toEqual(['mine']);
});

test('a mode comes back even if its hunks are undone one by one', async () => {
  const { chat, act, project } = await startChat({ files: FILES });
  const original = treeOf(project.root);
  await act(bash('printf "A\\nb\\nC\\n" > f; chmod +x f'));
  const [{ id }] = chat.log.state.journal.changes;
  for (const index of [1, 0]) await chat.undo.revert({ kind: 'parts', parts: [`${id}.${index}`] });
  expect(treeOf(project.root)).toEqual(original);
});

test('ignored files are not covered, and one that stops being ignored is not taken for new', async () => {
  const files = {
    '.gitignore': '*.log\nbuild/\n',
    'logs/old.log': 'old',
    'src/old.log': 'old',
    'src/code': '',
    'build/out': 'out',
  };
  const { chat, act, project } = await startChat({ files });
  await act(
    bash(
      'echo > new.log; mkdir node_modules; echo > node_modules/x; echo > logs/notes; rm .gitignore; echo er >> logs/old.log',
    ),
  );
  expect(changedLabels(chat)).toEqual(['.gitignore', 'logs/notes', 'new.log']);
  await chat.undo.revert(ALL);
  expect(['logs/old.log', 'src/old.log', 'build/out'].map(project.read)).toEqual(['older\n', 'old', 'out']);
});

test('nor is a file that was ignored only between two commands of one reply', async () => {
  const { chat, act } = await startChat({ files: { '.gitignore': '*.log\n' } });
  await act(bash('echo > first.log'), bash('rm .gitignore; echo > second.log'));
  expect(changedLabels(chat)).toEqual(['.gitignore', 'second.log']);
});

test.each([
  ['changes a file in', 'echo > sub/x; echo > sub/new', ['sub/new', 'sub/x']],
  ['deletes', 'rm -rf sub', ['sub/x']],
  ['dissolves', 'rm -rf sub/.git', []],
])('a command that %s a nested repository can be undone', async (_name, command, labels) => {
  const { chat, act, project } = await startChat({ files: FILES });
  project.commit();
  const nested = makeProject({ x: 'x' }, project.at('sub')).commit();
  const [original, git] = [treeOf(project.root), gitFingerprint(nested)];
  await act(bash(command), bash('true'));
  expect([changedLabels(chat), warningsOf(chat)]).toEqual([labels, []]);
  await chat.undo.revert(ALL);
  expect(treeOf(project.root)).toEqual(original);
  if (nested.exists('.git')) expect(gitFingerprint(nested)).toBe(git);
});

test.each([
  ['makes a repository', 'git init -q sub; echo > sub/x', 'sub had no snapshot'],
  ['changes a large file', 'echo >> large', 'changed large. Past 1 MB'],
  ['shrinks one', 'echo > large', 'changed large. Past 1 MB'],
  ['deletes one', 'rm large', 'changed large. Past 1 MB'],
  ['makes one', 'cat large >> f', 'changed f. Past 1 MB'],
])('the user is told what cannot be undone when a command %s', async (_name, command, warning) => {
  const { chat, act } = await startChat({ files: { f: '', large: 'x'.repeat(1_100_000) }, config: { maxFileMb: 1 } });
  await act(bash('true'), bash(command));
  expect([changedLabels(chat), warningsOf(chat)]).toEqual([[], [expect.stringContaining(warning)]]);
});

/** Starts a command that does `first`, waits, and does `last` when told to finish. */
async function startHeld({ model, chat }, first, last) {
  const signals = makeProject();
  const wait = `touch ${signals.at('started')}; until [ -e ${signals.at('go')} ]; do sleep 0.02; done`;
  const script = { HELD: [calls(bash(`${first}; ${wait}; ${last}`))], OTHER: [] };
  model.script = byAgent(script);
  const finished = chat.send('HELD');
  await expect.poll(() => signals.exists('started'), { timeout: 30_000 }).toBe(true);
  return {
    meanwhile: (other, ...made) => script.OTHER.push(calls(...made)) && other.send('OTHER'),
    finish: () => signals.write('go', '') ?? finished,
  };
}

test('what changes while commands overlap has no author', async () => {
  const world = await startChat();
  const { meanwhile, finish } = await startHeld(world, 'echo > early', 'echo > late');
  await meanwhile(world.chats.create(), bash('echo > both'));
  await finish();
  const authors = world.chat.log.state.journal.changes.map(({ label, sessionId }) => [label, sessionId]);
  expect(authors).toEqual([
    ['early', world.chat.id],
    ['both', null],
    ['late', world.chat.id],
  ]);
});

test("Tutti's own writes and the user's saves meanwhile are not the command's", async () => {
  const listeners = new Set();
  const files = Object.assign(new DiskFiles(() => 'utf8'), {
    onSaved: (listener) => listeners.add(listener) && (() => listeners.delete(listener)),
  });
  const world = await startChat({ files: { f: lines('a b c'), saved: 'old\n' }, ports: () => ({ files }) });
  const { chat, chats, project } = world;
  const hostsOwn = listeners.size;
  const { meanwhile, finish } = await startHeld(world, 'printf "A\\nb\\nc\\n" > f', 'echo d >> f');
  await meanwhile(chats.create(), edit('f', 'b', 'other'));
  project.write('saved', 'mine\n');
  for (const listener of listeners) listener(project.at('saved'), project.bytes('saved'));
  await finish();
  await chat.undo.revert(ALL);
  expect([project.read('f'), project.read('saved'), listeners.size]).toEqual([lines('a other c'), 'mine\n', hostsOwn]);
});

async function startWithBranches() {
  const world = await startChat({ files: { f: lines('a b c'), g: 'g\n' } });
  const { project } = world;
  project.commit().git('switch', '-c', 'other');
  project.write('f', lines('a b other'));
  project.write('added', 'added');
  project.commit().git('switch', 'main');
  return world;
}

test.each([
  ['a checkout', ['git checkout other']],
  ['two checkouts in a row', ['git checkout other', 'git checkout main']],
  ['a pull', ['git pull --ff-only . other']],
  ['a merge', ['git merge --no-ff --no-edit other']],
  ['a rebase', ['git commit --allow-empty -m Empty && git rebase other']],
  ['a hard reset', ['git reset --hard other']],
])('what %s brings belongs to no agent', async (_name, commands) => {
  const { chat, act } = await startWithBranches();
  for (const { failed } of await act(...commands.map(bash))) expect(failed).toBe(false);
  expect(changedLabels(chat)).toEqual([]);
});

test.each([
  ['git checkout other && echo d >> f', 'a b other'],
  ['git checkout other && git reset --soft main && echo d >> f', 'a b other'],
  ['echo d >> f && git commit -am Work', 'a b c'],
])('of `%s`, only the edit is undone', async (command, wanted) => {
  const { chat, act, project } = await startWithBranches();
  await act(bash(command));
  await chat.undo.revert(ALL);
  expect(project.read('f')).toBe(lines(wanted));
});

test.each([
  ['git reset --hard && git clean -f', 'mine b c'],
  ['git stash --include-untracked', 'mine b c'],
  ['git reset --hard other && rm untracked', 'mine b other'],
])('uncommitted work that `%s` discards can be had back', async (command, wanted) => {
  const { chat, act, project } = await startWithBranches();
  project.write('f', lines('mine b c'));
  project.write('untracked', 'mine');
  await act(bash(command));
  expect(changedLabels(chat)).toEqual(['f', 'untracked']);
  await chat.undo.revert(ALL);
  expect([project.read('f'), project.read('untracked')]).toEqual([lines(wanted), 'mine']);
});

test('a request that only edits scans nothing and commits nothing, whatever is staged', async () => {
  let scans = 0;
  const counting = ({ snapshots }) => ({
    snapshots: {
      take: (signal) => ++scans && snapshots.take(signal),
      compare: () => snapshots.compare(),
      noteIgnored: (signal) => snapshots.noteIgnored(signal),
    },
  });
  const { chat, act, project } = await startChat({ files: FILES, ports: counting });
  project.commit();
  project.write('dir/x', 'staged');
  project.git('add', 'dir/x');
  const git = gitFingerprint(project);
  await act(edit('f', 'b', 'B'));
  expect([project.read('f'), scans, gitFingerprint(project)]).toEqual([lines('a B c'), 0, git]);
  await chat.undo.revert(ALL);
  expect([project.read('f'), scans, gitFingerprint(project)]).toEqual([FILES.f, 0, git]);
  await act(bash('touch made'));
  expect(scans).toBe(1);
});
