import fs from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import { call, calls, DUMMY_KEY } from '../support/model-server';
import { ask, composerOf, cursorAt, edit, expectFile, lensesOf, lines, startAfresh, threeEdits } from './chatting';
import { shareEditor } from './support/editor';

const { contributes } = JSON.parse(fs.readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

const editor = shareEditor({
  files: Object.fromEntries(['hunks', 'a', 'b', 'rest', 'rewound'].map((name) => [`${name}.txt`, lines()])),
  key: 'wrong-key',
});
beforeEach(() => startAfresh(editor));

const notRun = new Set(contributes.commands.map(({ title }) => title));
function run(title) {
  notRun.delete(title);
  return editor.runCommand(`Tutti: ${title}`);
}

const inPanel = (text) => editor.panel.getByText(text).filter({ visible: true }).first();
const expectHunks = (count) => expect.poll(() => lensesOf(editor, 'Accept').count()).toBe(count);

test('a wrong key is explained, and Set API Key carries on from there', async () => {
  const request = await ask(editor, []);
  await inPanel(/API key/).waitFor();
  await editor.screenshot('wrong key');
  expect(editor.model.requests).toEqual([]);
  await run('Set API Key');
  await editor.answerInput('Anthropic API key', DUMMY_KEY);
  await request.finished();
});

test('Open Chat, Select Model, New Chat and Show History', async () => {
  await editor.runCommand('View: Show Explorer');
  await run('Open Chat');
  await expect
    .poll(() => composerOf(editor).evaluate((box) => box.matches(':focus') && document.hasFocus()))
    .toBe(true);

  const id = 'claude-haiku-5-5';
  await run('Select Model');
  await editor.pick(id);
  const request = await ask(editor, []);
  await request.finished();
  expect(editor.requestsOf(request.prompt)[0].body.model).toBe(id);

  await run('New Chat');
  await inPanel(request.prompt).waitFor({ state: 'hidden' });
  await run('Show History');
  await inPanel(request.prompt).click();
  await request.finished();
});

test('Stop ends a reply and a preview, and the chat goes on', async () => {
  await ask(editor, [{ text: 'Thinking aloud', fault: 'stall' }]);
  await inPanel('Thinking aloud').waitFor();
  await run('Stop');
  await expect.poll(() => editor.model.open).toBe(0);

  await ask(editor, [calls(edit('a.txt', 'line 3.', 'never'))]);
  await editor.diff.waitFor();
  await run('Stop');
  await editor.diff.waitFor({ state: 'hidden' });
  await (await ask(editor, [])).finished();
  expect(editor.project.read('a.txt')).toBe(lines());
});

test('the commands for hunks and files, then Review Changes, Revert and Redo', async () => {
  const request = await ask(editor, [calls(...threeEdits('hunks.txt')), calls(edit('hunks.txt', 'line 8.', 'never'))]);
  await expectHunks(3);
  await cursorAt(editor, 3);
  await run('Next Change');
  await cursorAt(editor, 13);
  await run('Accept Hunk');
  await expectFile(editor, 'hunks.txt').toBe(lines({ 13: 'second' }));
  await run('Previous Change');
  await cursorAt(editor, 3);
  await run('Reject Hunk');
  await expectHunks(1);
  await run('Accept');
  await editor.diff.getByText('never').waitFor();
  await run('Reject');
  await editor.answerInput('why', '');
  await request.finished();
  const accepted = lines({ 13: 'second', 23: 'third' });
  expect(editor.project.read('hunks.txt')).toBe(accepted);

  await run('Review Changes');
  await editor.tabs.filter({ hasText: "hunks.txt (Tutti's changes)" }).waitFor();
  await run('Revert');
  await editor.answerDialog('Revert');
  await expectFile(editor, 'hunks.txt').toBe(lines());
  await run('Redo');
  await expectFile(editor, 'hunks.txt').toBe(accepted);
});

test("the commands for an agent's work", async () => {
  const coder = (description) => call('task', { agent: 'coder', description });
  const request = await ask(editor, [calls(coder('ALPHA'), coder('BETA'))], {
    ALPHA: [calls(edit('a.txt', 'line 3.', 'alpha'))],
    BETA: [calls(edit('b.txt', 'line 3.', 'beta'))],
  });
  await editor.diff.waitFor();
  await run("Accept an Agent's Work");
  await editor.pick('BETA');
  await expectFile(editor, 'b.txt').toBe(lines({ 3: 'beta' }));
  await run("Reject an Agent's Work");
  await editor.pick('ALPHA');
  await editor.answerInput('why', '');
  await request.finished();
  expect(editor.project.read('a.txt')).toBe(lines());
});

test('Reject All, Accept All, and Apply the Rest', async () => {
  const words = ['refused', 'taken', 'applied', 'unasked'];
  const request = await ask(
    editor,
    words.map((word, index) => calls(edit('rest.txt', `line ${index + 1}.`, word))),
  );
  await editor.diff.getByText('refused').waitFor();
  await run('Reject All');
  await editor.answerInput('why', '');
  await editor.diff.getByText('taken').waitFor();
  await run('Accept All');
  await editor.diff.getByText('applied').waitFor();
  await run('Apply the Rest and Review Afterwards');
  await request.finished();
  expect(editor.project.read('rest.txt')).toBe(lines({ 2: 'taken', 3: 'applied', 4: 'unasked' }));
});

test('Rewind Chat, Fork Chat and Clean Up Storage', async () => {
  const first = await ask(editor, []);
  await first.finished();
  const second = await ask(editor, [calls(edit('rewound.txt', 'line 3.', 'first'))]);
  await editor.clickEditorAction('Accept');
  await second.finished();

  await run('Rewind Chat');
  await editor.pick(second.prompt);
  await editor.dialog.waitFor();
  await editor.screenshot('rewind dialog');
  await editor.answerDialog('Rewind Chat and Files');
  await editor.answerDialog('Revert');
  await expectFile(editor, 'rewound.txt').toBe(lines());
  await expect.poll(() => composerOf(editor).inputValue()).toBe(second.prompt);

  const stored = (pattern) =>
    fs.readdirSync(editor.home, { recursive: true }).filter((name) => pattern.test(name)).length;
  const chats = stored(/\.jsonl$/);
  await composerOf(editor).fill('');
  await run('Fork Chat');
  await editor.pick(first.prompt);
  await expect.poll(() => composerOf(editor).inputValue()).toBe(first.prompt);
  expect(stored(/\.jsonl$/)).toBe(chats + 1);

  const blobs = stored(/blobs./);
  await run('Clean Up Storage');
  await editor.pick(`Undo data of "${first.prompt}"`);
  await editor.screenshot('clean-up picker');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await editor.answerDialog('Remove');
  await editor.notifications.filter({ hasText: 'Tutti freed' }).waitFor();
  expect(stored(/blobs./)).toBeLessThan(blobs);
});

test('every command of the manifest is run above, or by the test of its own feature', () => {
  const tests = fs.readdirSync(import.meta.dirname).filter((name) => name.endsWith('.test.ts'));
  const sources = tests.map((name) => fs.readFileSync(`${import.meta.dirname}/${name}`, 'utf8')).join('\n');
  expect([...notRun].filter((title) => !sources.includes(`runCommand('Tutti: ${title}')`))).toEqual([]);
});
