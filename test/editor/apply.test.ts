import { beforeEach, expect, test } from 'vitest';
import { call, calls } from '../support/model-server';
import {
  ask,
  chord,
  clickInPanel,
  cursorAt,
  edit,
  expectFile,
  lensesOf,
  lines,
  startAfresh,
  threeEdits,
} from './chatting';
import { shareEditor } from './support/editor';

const ALL_THREE = lines({ 3: 'first', 13: 'second', 23: 'third' });
const PLAIN = ['mouse', 'keys', 'team', 'saved', 'commit'];

const editor = shareEditor({
  files: {
    ...Object.fromEntries(PLAIN.map((name) => [`${name}.txt`, lines()])),
    'dirty.txt': 'one\r\nold\r\n',
    'conflict.txt': 'old\n',
    'undecodable.txt': Buffer.from('caf\xe9\n', 'latin1'),
  },
  prepare: ({ project }) => project.commit(),
  settings: { 'tutti.editingMode': 'apply' },
});
beforeEach(() => startAfresh(editor));

const expectHunks = (count) => expect.poll(() => lensesOf(editor, 'Keep').count()).toBe(count);

test('agents read, search and edit unsaved text, which is saved before a command', async () => {
  await editor.openFile('dirty.txt');
  await editor.type('unsaved');
  const request = await ask(editor, [
    calls(call('read', { file_path: 'dirty.txt' }), call('grep', { pattern: 'unsaved' })),
    calls(edit('dirty.txt', 'old', 'new')),
    calls(call('bash', { command: 'tee < dirty.txt' })),
  ]);
  await expect.poll(() => editor.editorText()).toBe('one\nnew\nunsaved');
  expect(editor.project.read('dirty.txt')).toBe('one\r\nold\r\n');
  await clickInPanel(editor, 'Allow');

  const [read, found, , printed] = await request.finished();
  expect(read.text).toContain('3\tunsaved');
  expect(found.text).toMatch(/dirty\.txt\W+3\W+unsaved/);
  expect(printed.text).toMatch(/new\s+unsaved/);
  expect(editor.project.read('dirty.txt')).toBe('one\r\nnew\r\nunsaved');
});

test('unsaved text is not saved for a command if that would destroy bytes', async () => {
  await editor.openFile('undecodable.txt');
  await editor.type('unsaved');
  const request = await ask(editor, [calls(call('bash', { command: 'true' }))]);
  expect((await request.finished())[0].text).toContain('undecodable.txt could not be saved');
  expect(editor.project.bytes('undecodable.txt').toString('latin1')).toBe('caf\xe9\n');
});

test('one hunk of three is kept by mouse', async () => {
  await editor.openFile('mouse.txt');
  await (await ask(editor, [calls(...threeEdits('mouse.txt'))])).finished();
  expect(editor.project.read('mouse.txt')).toBe(ALL_THREE);
  await expectHunks(3);
  expect(await lensesOf(editor, 'Keep').first().locator('..').innerText()).toContain('commander');
  await editor.textEditor().getByText('second').hover();
  await editor.page.locator('.monaco-hover').getByText('-line 13.').waitFor();
  await editor.screenshot('hunk marks');
  await editor.page.mouse.move(0, 0);

  await editor.clickCodeLens('Keep', 1);
  await expectHunks(2);
  await editor.clickCodeLens('Revert', 0);
  await expectFile(editor, 'mouse.txt').toBe(lines({ 13: 'second', 23: 'third' }));
  await expectHunks(1);
  await editor.clickEditorAction('Reject');
  await editor.answerDialog('Revert');
  await expectFile(editor, 'mouse.txt').toBe(lines({ 13: 'second' }));
  await expectHunks(0);
});

test('one hunk of three is kept by keyboard, after a reload', async () => {
  await (await ask(editor, [calls(...threeEdits('keys.txt'))])).finished();
  await editor.reload();
  await editor.openFile('keys.txt');
  await expectHunks(3);
  for (const [key, line] of [
    [']', 3],
    [']', 13],
    [']', 23],
    ['[', 13],
  ]) {
    await chord(editor, key);
    await cursorAt(editor, line);
  }
  await chord(editor, 'a');
  await expectHunks(2);
  for (const [key, line, left] of [
    ['[', 3, 1],
    [']', 23, 0],
  ]) {
    await chord(editor, key);
    await cursorAt(editor, line);
    await chord(editor, 'x');
    await expectHunks(left);
  }
  await expectFile(editor, 'keys.txt').toBe(lines({ 13: 'second' }));
});

test('one agent is reverted after the user typed in the same file', async () => {
  const coder = (description) => call('task', { agent: 'coder', description });
  const [first, second] = threeEdits('team.txt');
  const children = { UPPER: [calls(first)], LOWER: [calls(second)] };
  await (await ask(editor, [calls(coder('UPPER part'), coder('LOWER part'))], children)).finished();
  await editor.openFile('team.txt');
  await editor.type('mine\n', 'start');
  await editor.textEditor().getByText('coder 2, +1').waitFor();
  await editor.runCommand("Tutti: Reject an Agent's Work");
  await editor.quickRows.filter({ hasText: 'UPPER' }).waitFor();
  await editor.screenshot('agent picker');
  await editor.pick('UPPER');
  await editor.dialog.waitFor();
  await editor.screenshot('revert dialog');
  expect(await editor.panel.getByText('Why this agent').count()).toBe(0);
  expect(await editor.answerDialog('Revert')).toContain('team.txt');
  await expect.poll(() => editor.editorText()).toBe(`mine\n${lines({ 13: 'second' })}`);
  await editor.runCommand('File: Save');
  await expectFile(editor, 'team.txt').toBe(`mine\n${lines({ 13: 'second' })}`);
});

test('a revert in conflict changes nothing until the user has seen the snapshot', async () => {
  await (await ask(editor, [calls(edit('conflict.txt', 'old', 'new'))])).finished();
  await editor.openFile('conflict.txt');
  await editor.type('mine\n', 'all');
  await editor.runCommand('File: Save');
  await expectFile(editor, 'conflict.txt').toBe('mine\n');
  await editor.runCommand('Tutti: Revert');
  await editor.dialog.waitFor();
  await editor.screenshot('conflict dialog');
  expect(await editor.answerDialog('Preview the Snapshot')).toContain('conflict.txt');
  await editor.diff.waitFor();
  await expect.poll(() => editor.diff.innerText()).toMatch(/old[\s\S]*mine|mine[\s\S]*old/);
  await editor.screenshot('snapshot preview');
  expect(editor.project.read('conflict.txt')).toBe('mine\n');

  await editor.notifications.getByRole('button', { name: 'Restore the Snapshot' }).click();
  await expectFile(editor, 'conflict.txt').toBe('old\n');
  await editor.runCommand('Tutti: Redo');
  await expectFile(editor, 'conflict.txt').toBe('mine\n');
});

test("what the user saves during a command is not the command's change", async () => {
  const command = 'echo made > made.txt; until grep -q mine saved.txt; do sleep 0.05; done';
  await editor.openFile('saved.txt');
  const request = await ask(editor, [calls(call('bash', { command }))]);
  await clickInPanel(editor, 'Allow');
  await expectFile(editor, 'made.txt').toBe('made\n');
  await editor.type('mine');
  await editor.page.keyboard.press('Control+S');
  await request.finished();

  await editor.runCommand('Tutti: Reject All');
  expect(await editor.answerDialog('Revert')).not.toContain('saved.txt');
  await expectFile(editor, 'made.txt').toBe(false);
  expect(editor.project.read('saved.txt')).toBe(`${lines()}mine`);
});

test('a commit ends the hunks that are in it', async () => {
  await editor.openFile('commit.txt');
  await (await ask(editor, [calls(...threeEdits('commit.txt'))])).finished();
  await expectHunks(3);
  editor.project.write('commit.txt', lines({ 3: 'first' }));
  editor.project.git('add', 'commit.txt');
  editor.project.write('commit.txt', ALL_THREE);
  editor.project.git('commit', '-m', 'The first hunk');
  await expectHunks(2);
});
