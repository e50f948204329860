// What the editor tests do in Tutti's view, and the tool calls that they script most.
import { expect } from 'vitest';
import { byAgent, call } from '../support/model-server';

let sent = 0;

export const edit = (file_path, old_string, new_string) => call('edit', { file_path, old_string, new_string });

/** Thirty numbered lines, with some of them replaced. */
export function lines(replaced = {}) {
  return Array.from({ length: 30 }, (_, index) => `${replaced[index + 1] ?? `line ${index + 1}.`}\n`).join('');
}

/** Three hunks, far enough apart to be shown apart, in a file of `lines()`. */
export function threeEdits(file) {
  return [edit(file, 'line 3.', 'first'), edit(file, 'line 13.', 'second'), edit(file, 'line 23.', 'third')];
}

export function composerOf({ panel }) {
  return panel.getByRole('textbox', { name: 'Message' });
}

export async function send(editor, text) {
  await editor.openTutti();
  await composerOf(editor).fill(text);
  await composerOf(editor).press('Enter');
}

/** Sends a request that the lead answers with these turns. `finished()` waits for its end, and gives its tool results. */
export async function ask(editor, turns, children = {}) {
  const [prompt, report] = [`Request ${++sent}.`, `Finished ${sent}.`];
  editor.model.script = byAgent({ [prompt]: [...turns, { text: report }], ...children });
  await send(editor, prompt);
  return {
    prompt,
    async finished() {
      await editor.panel.getByText(report).first().waitFor();
      return editor.requestsOf(prompt).flatMap(({ results }) => results);
    },
  };
}

export function clickInPanel({ panel }, name) {
  return panel.getByRole('button', { name, exact: true }).first().click();
}

/** A turn that the model gives only once the test says `release()`. */
export function heldTurn(turn) {
  const held = {};
  const released = new Promise((resolve) => Object.assign(held, { release: () => resolve(turn) }));
  return Object.assign(held, { turn: () => released });
}

/** Presses one of Tutti's keys, which all follow Ctrl+K. */
export async function chord({ page }, key) {
  await page.keyboard.press('Control+K');
  await page.keyboard.press(key);
}

export function lensesOf({ page }, text) {
  return page.locator('.codelens-decoration a').filter({ hasText: text, visible: true });
}

export function cursorAt({ page }, line) {
  return page.locator('.statusbar').getByText(`Ln ${line},`).waitFor();
}

export function expectFile({ project }, name) {
  return expect.poll(() => project.exists(name) && project.read(name));
}

/** No tabs and a new chat, for the next test in a shared editor. */
export async function startAfresh(editor) {
  await editor.openTutti();
  while (await editor.tabs.count()) {
    const open = await editor.tabs.count();
    await editor.runCommand('View: Revert and Close Editor');
    await expect.poll(() => editor.tabs.count()).toBeLessThan(open);
  }
  await editor.runCommand('Tutti: New Chat');
  await editor.panel.getByText('What shall we work on?').waitFor();
}
