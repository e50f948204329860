// The context meter, compaction, memory and the history, in one editor.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test } from 'vitest';
import { smallWindow, talk, windowed } from '../engine/context/driving';
import { use } from '../engine/team/driving';
import { byAgent, calls } from '../support/model-server';
import { CLI } from '../support/tutti';
import { ask, clickInPanel, composerOf, heldTurn, send, startAfresh } from './chatting';
import { pictureThemes } from './looking';
import { shareEditor } from './support/editor';

const editor = shareEditor({ config: smallWindow() });
beforeEach(() => startAfresh(editor));

const inPanel = (text) => editor.panel.getByText(text).filter({ visible: true }).first();
const entries = () => editor.panel.getByRole('list', { name: 'Chats' }).getByRole('listitem');

test('the meter fills, and Compact Chat and /compact empty it', async () => {
  const meter = editor.panel.getByRole('progressbar', { name: 'Context window' });
  const percent = () => meter.evaluate(({ value }) => value);
  for (const compact of [() => editor.runCommand('Tutti: Compact Chat'), () => send(editor, '/compact the tests')]) {
    await (await ask(editor, [talk(0, 6000), talk(1, 6000)])).finished();
    await expect.poll(percent).toBeGreaterThan(40);
    editor.model.script = windowed(() => ({}));
    await compact();
    await expect.poll(percent).toBeLessThan(20);
  }
  await editor.panel
    .getByRole('button', { name: /^Compacted from [\d,]+ tokens/ })
    .last()
    .click();
  await inPanel('SUMMARY of the work.').waitFor();
  await editor.screenshot('compacted');
});

test('a memory is shown before it is saved, and Open Memory edits and deletes it', async () => {
  const file = path.join(editor.home, 'memory/user/tone.md');
  const request = await ask(editor, [calls(use('memory', { action: 'save', entry: 'user/tone', text: 'Be brief.' }))]);
  await inPanel('for later chats in every project').waitFor();
  await editor.screenshot('memory approval');
  expect(fs.existsSync(file)).toBe(false);
  await clickInPanel(editor, 'Allow');
  await request.finished();
  await inPanel('Saved user/tone to memory').waitFor();

  await editor.runCommand('Tutti: Open Memory');
  await editor.pick('tone');
  await expect.poll(() => editor.editorText()).toBe('Be brief.\n');
  await editor.runCommand('Tutti: Open Memory');
  await editor.pick('Delete memories');
  await editor.quickInput.filter({ hasText: 'Tick what to delete' }).waitFor();
  await editor.pick('tone');
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await expect.poll(() => fs.existsSync(file)).toBe(false);
});

test('chats are renamed, exported, deleted, imported and found', async () => {
  const file = path.join(editor.env.HOME, 'Sea-life.jsonl');
  await (await ask(editor, [{ ...talk(0), text: 'A word about a walrus.' }])).finished();
  await editor.runCommand('Tutti: Rename Chat');
  await editor.answerInput('Rename the chat', 'Sea life');
  await editor.runCommand('Tutti: Export Chat');
  await expect.poll(() => editor.quickInput.locator('input[type=text]').inputValue()).toBe(file);
  await editor.quickInput.getByRole('button', { name: 'OK' }).click();
  await expect.poll(() => fs.existsSync(file)).toBe(true);

  await editor.runCommand('Tutti: Show History');
  await editor.panel.getByRole('textbox', { name: 'Search chats' }).fill('WALRUS');
  await expect.poll(() => entries().allInnerTexts()).toEqual([expect.stringMatching(/Sea life.*about a walrus/s)]);
  await entries().hover();
  await pictureThemes(editor, 'history search');
  await clickInPanel(editor, 'Delete');
  expect(await editor.answerDialog('Delete')).toContain('Sea life');
  await inPanel('Sea life').waitFor({ state: 'hidden' });

  await editor.runCommand('Tutti: Import Chat');
  await editor.pick('Sea-life.jsonl');
  await inPanel('The chat above was imported').waitFor();
  await startAfresh(editor);
  await editor.runCommand('Tutti: Search Chats');
  await editor.quickInput.getByPlaceholder('Words from').fill('walrus');
  await editor.pick('about a walrus');
  await inPanel('A word about a walrus.').waitFor();
  await editor.runCommand('Tutti: Delete Chat');
  await editor.answerDialog('Delete');
  await inPanel('What shall we work on?').waitFor();
});

test('a chat that a terminal is running is read-only until that ends', async () => {
  const held = heldTurn({ text: 'Over now.' });
  editor.model.script = byAgent({ Elsewhere: [held.turn] });
  const child = spawn(process.execPath, [CLI, 'run', 'Elsewhere'], {
    cwd: editor.project.root,
    env: editor.env,
    stdio: 'ignore',
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  await expect.poll(() => editor.requestsOf('Elsewhere')).toHaveLength(1);

  await editor.runCommand('Tutti: Show History');
  await editor.panel.getByRole('button', { name: /^Elsewhere/ }).click();
  await inPanel('at work in another window or terminal').waitFor();
  expect(await composerOf(editor).count()).toBe(0);
  await editor.screenshot('read-only');
  held.release();
  await once(child, 'close');
  await inPanel('Over now.').waitFor();
  await composerOf(editor).waitFor();
});
