import { beforeEach, expect, test } from 'vitest';
import { call, calls } from '../support/model-server';
import {
  ask,
  chord,
  clickInPanel,
  cursorAt,
  edit,
  expectFile,
  heldTurn,
  lensesOf,
  lines,
  startAfresh,
  threeEdits,
} from './chatting';
import { shareEditor } from './support/editor';

const latin1 = (text) => Buffer.from(text, 'latin1');
const PLAIN = [
  'typing',
  'saving',
  'mouse',
  'keys',
  'one',
  'two',
  'gone',
  'reload',
  'overlap',
  'left',
  'right',
  'stopped',
];

const editor = shareEditor({
  files: {
    ...Object.fromEntries(PLAIN.map((name) => [`${name}.txt`, lines()])),
    'rewrite.txt': 'spaces stay   \nold\n',
    'latin1.txt': latin1('caf\xe9\nold\n'),
    'crlf.txt': 'one\r\nold\r\nmixed\nend',
  },
  settings: { 'files.trimTrailingWhitespace': true },
});
beforeEach(() => startAfresh(editor));

test('typing goes on in the file while previews come and go, and both changes survive', async () => {
  await editor.openFile('typing.txt');
  const first = heldTurn(calls(edit('typing.txt', 'line 3.', 'first')));
  const second = heldTurn(calls(edit('typing.txt', 'line 13.', 'second')));
  const request = await ask(editor, [first.turn, second.turn]);
  let typed = '';
  const typeUntilShown = async (held, word) => {
    await editor.page.locator('.editor-instance > .monaco-editor[data-uri$="/typing.txt"]').click();
    await editor.page.keyboard.press('Control+End');
    held.release();
    for (let keysAfter = 0; keysAfter < 10; keysAfter += await editor.diff.getByText(word).first().count()) {
      const key = 'abcdefghij'[typed.length % 10];
      await editor.page.keyboard.type(key, { delay: 20 });
      typed += key;
    }
    await editor.page.keyboard.press('Control+S');
  };

  await typeUntilShown(first, 'first');
  await expectFile(editor, 'typing.txt').toBe(lines() + typed);
  await lensesOf(editor, 'Accept').waitFor();
  await editor.screenshot('preview beside typing');
  await editor.runCommand('Tutti: Accept');
  await editor.diff.waitFor({ state: 'hidden' });
  await expect.poll(() => editor.editorText()).toContain('first');

  // This time the preview opens in a group that is already there.
  await editor.runCommand('View: New Editor Group to the Right');
  await typeUntilShown(second, 'second');
  await expectFile(editor, 'typing.txt').toBe(lines({ 3: 'first' }) + typed);
  await editor.page.keyboard.type(' unsaved');
  await editor.runCommand('Tutti: Accept');
  expect(await request.finished()).toMatchObject([{ failed: false }, { failed: false }]);
  await editor.runCommand('File: Save');
  await expectFile(editor, 'typing.txt').toBe(`${lines({ 3: 'first', 13: 'second' })}${typed} unsaved`);
});

test('text that is typed while a save is under way counts as unsaved', async () => {
  await editor.openFile('saving.txt');
  await editor.type('saved');
  const network = await editor.page.context().newCDPSession(editor.page);
  const throttle = (latency, downloadThroughput) =>
    network.send('Network.emulateNetworkConditions', {
      offline: false,
      latency,
      downloadThroughput,
      uploadThroughput: -1,
    });
  await network.send('Network.enable');
  await throttle(400, 1_000_000);
  await editor.page.keyboard.press('Control+S');
  await expect.poll(() => editor.project.read('saving.txt'), { interval: 5 }).toBe(`${lines()}saved`);
  await editor.page.keyboard.insertText(' unsaved');
  await throttle(0, -1);
  await network.detach();

  const [read] = await (await ask(editor, [calls(call('read', { file_path: 'saving.txt' }))])).finished();
  expect(read.text).toContain('saved unsaved');
});

test('one hunk of three is accepted by mouse, and the model is told', async () => {
  const request = await ask(editor, [calls(...threeEdits('mouse.txt'))]);
  await expect.poll(() => lensesOf(editor, 'Accept').count()).toBe(3);
  await editor.screenshot('preview of three hunks');
  await editor.clickCodeLens('Accept', 1);
  await expectFile(editor, 'mouse.txt').toBe(lines({ 13: 'second' }));
  await expect.poll(() => lensesOf(editor, 'Accept').count()).toBe(2);
  await editor.clickCodeLens('Reject', 0);
  await expect.poll(() => editor.editorText()).toBe(lines({ 13: 'second', 23: 'third' }));
  await editor.clickEditorAction('Reject');
  await editor.answerInput('why', 'Only the middle one.');

  const told = (await request.finished()).map(({ text }) => text).join('\n');
  expect(told).toMatch(/Only the middle one\.[\s\S]*\+first[\s\S]*\+third/);
  expect(editor.project.read('mouse.txt')).toBe(lines({ 13: 'second' }));
  await expect.poll(() => editor.tabs.count()).toBe(0);
});

test('one hunk of three is accepted by keyboard, starting from the chat', async () => {
  const request = await ask(editor, [calls(...threeEdits('keys.txt'))]);
  await expect.poll(() => lensesOf(editor, 'Accept').count()).toBe(3);
  await cursorAt(editor, 3);
  expect(await editor.page.locator('[id="status.editor.encoding"]').innerText()).toBe('UTF-8');
  for (const [key, line] of [
    [']', 13],
    [']', 23],
    [']', 3],
    ['[', 23],
    ['[', 13],
  ]) {
    await chord(editor, key);
    await cursorAt(editor, line);
  }
  await chord(editor, 'a');
  await expectFile(editor, 'keys.txt').toBe(lines({ 13: 'second' }));
  await chord(editor, ']');
  await cursorAt(editor, 23);
  await chord(editor, 'x');
  await expect.poll(() => lensesOf(editor, 'Accept').count()).toBe(1);
  await chord(editor, 'Shift+X');
  await editor.answerInput('why', '');
  await request.finished();
  expect(editor.project.read('keys.txt')).toBe(lines({ 13: 'second' }));
});

test('the keyboard alone leads from a file through the previews of two others, and back', async () => {
  const focusIn = (name) => editor.page.locator(`.monaco-editor.focused[data-uri*="/${name}"]`).waitFor();
  await editor.openFile('typing.txt');
  const request = await ask(editor, [
    calls(edit('left.txt', 'line 3.', 'first'), edit('right.txt', 'line 13.', 'second')),
  ]);
  await lensesOf(editor, 'Accept').waitFor();
  await editor.type('', 'start');
  await chord(editor, ']');
  await cursorAt(editor, 3);
  await chord(editor, 'a');
  await focusIn('right.txt');
  await cursorAt(editor, 13);
  await chord(editor, 'a');
  await request.finished();
  expect(['left.txt', 'right.txt'].map(editor.project.read)).toEqual([lines({ 3: 'first' }), lines({ 13: 'second' })]);

  await focusIn('typing.txt');
});

test('what was typed into a proposal is kept when the run is stopped', async () => {
  await ask(editor, [calls(edit('stopped.txt', 'line 3.', 'first'))]);
  await lensesOf(editor, 'Accept').waitFor();
  await editor.type('mine');
  await editor.runCommand('Tutti: Stop');
  await editor.panel.getByText('Not applied').first().click();
  await clickInPanel(editor, 'Reopen');
  await lensesOf(editor, 'Accept').first().waitFor();
  await editor.clickEditorAction('Accept');
  await expectFile(editor, 'stopped.txt').toBe(`${lines({ 3: 'first' })}mine`);
});

test('an edited proposal lands as typed, with nothing from save actions', async () => {
  const request = await ask(editor, [calls(edit('rewrite.txt', 'old', 'new'))]);
  await lensesOf(editor, 'Accept').waitFor();
  await editor.type('mine');
  await editor.clickEditorAction('Accept');
  const [result] = await request.finished();
  expect(editor.project.read('rewrite.txt')).toBe('spaces stay   \nnew\nmine');
  expect(result.text).toMatch(/The user rewrote[\s\S]*\+mine/);
  await expect.poll(() => editor.tabs.count()).toBe(0);
});

test('a line that the user rewrote meanwhile is kept', async () => {
  const request = await ask(editor, [calls(edit('overlap.txt', 'line 1.', 'theirs'))]);
  await editor.diff.waitFor();
  await editor.openFile('overlap.txt');
  await editor.type('mine', 'all');
  await editor.runCommand('Tutti: Accept All');
  await editor.notifications.filter({ hasText: 'overlap.txt' }).waitFor();
  await editor.screenshot('conflict at accept');
  expect(await request.finished()).toMatchObject([{ failed: true }]);
  expect(await editor.editorText()).toBe('mine');
  await editor.runCommand('Notifications: Clear All Notifications');
});

test('one multi-file diff shows a whole preview, and then the whole request', async () => {
  const entries = editor.page.locator('.multiDiffEntry').filter({ visible: true });
  const request = await ask(editor, [
    calls(
      edit('one.txt', 'line 3.', 'first'),
      call('write', { file_path: 'made/new.txt', content: 'fresh\n' }),
      edit('two.txt', 'line 13.', 'second'),
    ),
    calls(call('delete', { file_path: 'gone.txt' })),
  ]);
  await editor.diff.waitFor();
  await editor.runCommand('Tutti: Review Changes');
  await expect.poll(() => entries.count()).toBe(3);
  await expect.poll(() => lensesOf(editor, 'Accept').count()).toBe(3);
  await editor.screenshot('multi-file preview');
  await entries.filter({ hasText: 'one.txt' }).locator('.codelens-decoration a', { hasText: 'Accept' }).click();
  await expectFile(editor, 'one.txt').toBe(lines({ 3: 'first' }));
  await editor.runCommand('Tutti: Accept All');

  await expect.poll(() => editor.tabs.allInnerTexts()).toEqual([expect.stringContaining('gone.txt')]);
  await editor.screenshot('preview of a deletion');
  await editor.clickEditorAction('Accept');
  await request.finished();
  expect(editor.project.exists('gone.txt')).toBe(false);
  expect(editor.project.read('made/new.txt')).toBe('fresh\n');

  await editor.runCommand('Tutti: Review Changes');
  await editor.tabs.filter({ hasText: '4 files' }).waitFor();
  await entries.filter({ hasText: 'one.txt' }).getByText('first').waitFor();
  await expect
    .poll(async () => (await entries.locator('.status').allInnerTexts()).filter(Boolean).sort())
    .toEqual(['A', 'D']);
  await editor.screenshot('multi-file changes');
});

test('Latin-1, mixed line endings and a missing final newline keep their bytes', async () => {
  const before = ['latin1.txt', 'crlf.txt'].map((name) => editor.project.bytes(name));
  await editor.openFile('latin1.txt');
  const request = await ask(editor, [calls(edit('latin1.txt', 'old', 'new'), edit('crlf.txt', 'old', 'new'))]);
  for (const name of ['latin1.txt', 'crlf.txt']) {
    await editor.page.locator(`.monaco-diff-editor .modified [data-uri*="/${name}"]`).click();
    await editor.type('typed ', 'end');
    await editor.clickEditorAction('Accept');
  }
  await request.finished();
  expect(editor.project.bytes('latin1.txt')).toEqual(latin1('caf\xe9\nnew\ntyped '));
  expect(editor.project.read('crlf.txt')).toBe('one\r\nnew\r\nmixed\nendtyped ');

  await editor.runCommand('View: Close All Editors');
  await editor.runCommand('Tutti: Revert');
  await editor.pick('The whole chat');
  await editor.answerDialog('Revert');
  await expect.poll(() => ['latin1.txt', 'crlf.txt'].map((name) => editor.project.bytes(name))).toEqual(before);
});

test('an open preview survives a reload, and the run is resumed', async () => {
  const { finished } = await ask(editor, [calls(...threeEdits('reload.txt'))]);
  await expect.poll(() => lensesOf(editor, 'Accept').count()).toBe(3);
  await editor.reload();
  await expect.poll(() => lensesOf(editor, 'Accept').count()).toBe(3);
  expect(await editor.tabs.count()).toBe(1);
  expect(editor.project.read('reload.txt')).toBe(lines());
  await editor.clickEditorAction('Accept');
  await expectFile(editor, 'reload.txt').toBe(lines({ 3: 'first', 13: 'second', 23: 'third' }));
  await editor.panel.getByRole('button', { name: 'Resume', exact: true }).waitFor();
  await editor.runCommand('Tutti: Resume Interrupted Run');
  expect((await finished()).map(({ failed }) => failed)).toEqual([false, false, false]);
});
