import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { byAgent, call, calls, DUMMY_KEY } from '../support/model-server';
import { ask, chord, clickInPanel, composerOf, edit, expectFile, heldTurn, send, startAfresh } from './chatting';
import { shareEditor } from './support/editor';

const editor = shareEditor({
  files: { 'a.txt': 'one\n', 'b.txt': 'one\n', 'data.json': '{\n  "a": 1\n  "b": 2\n}\n' },
  prepare: ({ project }) => project.commit(),
});

const statusItem = (name) => editor.page.locator(`.statusbar [id="tutti.tutti.tutti.${name}"]`);
const expectStatus = () => expect.poll(() => statusItem('state').innerText());
const never = () => new Promise(() => {});

async function followNotification(text) {
  await editor.notifications.filter({ hasText: text }).getByRole('button', { name: 'Show' }).click();
}

test('Tutti starts with its first command; the status bar has state, cost and Stop; the log has no secret', async () => {
  await editor.openFile('a.txt');
  expect(await statusItem('state').count()).toBe(0);
  await startAfresh(editor);

  editor.model.script = byAgent({ hunter2: [calls(call('read', { file_path: 'hunter2.txt' })), never] });
  await send(editor, `The password is hunter2, and the key ${DUMMY_KEY}`);
  await expectStatus().toMatch(/Tutti: at work · .* tokens · <?\$/);
  await expect.poll(() => editor.model.requests.length).toBe(2);
  await statusItem('stop').click();
  await expect.poll(() => editor.model.open).toBe(0);
  await statusItem('stop').waitFor({ state: 'hidden' });
  await expectStatus().not.toContain('at work');

  await editor.runCommand('Tutti: Show Log');
  await editor.page.locator('.part.panel').getByText('cancelled').first().waitFor();
  const profile = path.join(editor.home, '..', 'profile');
  const file = fs.readdirSync(profile, { recursive: true }).find((name) => name.endsWith('Tutti.log'));
  const logged = fs.readFileSync(path.join(profile, file), 'utf8');
  expect(logged).toMatch(/run\.started .*commander.*reply .*tool\.finished .*failed/s);
  expect(logged).not.toMatch(new RegExp(`hunter2|${DUMMY_KEY}`));
  await editor.runCommand('View: Toggle Panel Visibility');
});

test('chats run at once, and one that is out of sight says when it waits or finishes', async () => {
  const asking = heldTurn(calls(call('question', { question: 'Which colour?', choices: ['Red', 'Blue'] })));
  const working = heldTurn({ text: 'The wall is up.' });
  editor.model.script = byAgent({
    'Paint the door': [asking.turn, { text: 'Painted.' }],
    'Build the wall': [working.turn],
  });
  for (const text of ['Paint the door', 'Build the wall']) {
    await startAfresh(editor);
    await send(editor, text);
    await editor.panel.getByRole('article', { name: 'You' }).getByText(text).waitFor();
  }
  await expect.poll(() => editor.model.open).toBe(2);
  await expectStatus().toContain('1 other chat at work');

  asking.release();
  await editor.notifications.filter({ hasText: 'waiting for you in "Paint the door"' }).waitFor();
  await expectStatus().toContain('1 other chat waiting');
  await editor.runCommand('Tutti: Switch Chat');
  await editor.quickRows.filter({ hasText: 'waiting for you' }).waitFor();
  await editor.screenshot('switch chat');
  await editor.pick('Paint the door');
  await editor.panel.getByText('Which colour?').first().waitFor();

  await chord(editor, '.');
  await editor.answerInput('Which colour?', 'Red');
  await editor.panel.getByText('Painted.').first().waitFor();
  expect(editor.requestsOf('Paint the door')[1].results[0].text).toContain('Red');

  working.release();
  await followNotification('has finished "Build the wall"');
  await editor.panel.getByText('The wall is up.').first().waitFor();
  expect(await editor.notifications.filter({ hasText: 'has finished' }).count()).toBe(0);
  await editor.runCommand('Notifications: Clear All Notifications');
});

test('a chat in a tab runs beside the one in the sidebar, takes its own commands, and is back after a reload', async () => {
  const inTab = { panel: editor.tab };
  await startAfresh(editor);
  editor.model.script = byAgent({ 'In the tab': [{ text: 'Tab answer.' }, never], 'In the sidebar': [never] });
  await send(editor, 'In the tab');
  await editor.panel.getByText('Tab answer.').first().waitFor();
  await composerOf(editor).fill('Go on');
  await editor.runCommand('Tutti: Open Chat in Editor Tab');
  await editor.tabs.filter({ hasText: 'In the tab' }).waitFor();
  await editor.tab.getByText('Tab answer.').first().waitFor();
  await editor.panel.getByText('What shall we work on?').waitFor();

  await expect.poll(() => composerOf(inTab).inputValue()).toBe('Go on');
  await composerOf(inTab).press('Enter');
  await send(editor, 'In the sidebar');
  await expect.poll(() => editor.model.open).toBe(2);
  await editor.screenshot('chat in a tab');
  await composerOf(inTab).click();
  await editor.runCommand('Tutti: Stop');
  await editor.tab.getByText('Stopped.', { exact: true }).first().waitFor();
  await expect.poll(() => editor.model.open).toBe(1);
  await clickInPanel(editor, 'Stop');
  await expect.poll(() => editor.model.open).toBe(0);

  await editor.reload();
  await editor.tab.getByText('Tab answer.').first().waitFor();
  await editor.openTutti();
  await editor.panel.getByText('In the sidebar').first().waitFor();

  await composerOf(inTab).fill('Half a thought');
  await editor.runCommand('View: Close Editor');
  await editor.runCommand('Tutti: Show History');
  await editor.panel.getByTitle('In the tab').click();
  await expect.poll(() => composerOf(editor).inputValue()).toBe('Half a thought');
  await editor.runCommand('Tutti: Open Chat in Editor Tab');
  await editor.tabs.filter({ hasText: 'In the tab' }).waitFor();
  await editor.runCommand('Tutti: Delete Chat');
  expect(await editor.answerDialog('Delete')).toContain('In the tab');
  await expect.poll(() => editor.tabs.count()).toBe(0);
});

test('the palette reopens rejected work, sets the editing mode and tries again; a key opens the chat', async () => {
  await startAfresh(editor);
  const rejected = await ask(editor, [calls(edit('a.txt', 'one', 'two'))]);
  await clickInPanel(editor, 'Reject all');
  await rejected.finished();
  await editor.runCommand('Tutti: Reopen Work Not Applied');
  await editor.pick('a.txt');
  await editor.clickEditorAction('Accept');
  await expectFile(editor, 'a.txt').toBe('two\n');

  await editor.runCommand('Tutti: Select Editing Mode');
  await editor.pick('Apply');
  editor.model.script = byAgent({ 'Try again': [calls(edit('b.txt', 'one', 'two')), { text: 'Done.' }] });
  await editor.runCommand('Tutti: Try Again');
  await expectFile(editor, 'b.txt').toBe('two\n');

  await editor.openFile('a.txt');
  await chord(editor, ',');
  await expect
    .poll(() => composerOf(editor).evaluate((box) => box.matches(':focus') && document.hasFocus()))
    .toBe(true);
});

test('the palette queues a message, sends it early, and edits it', async () => {
  await startAfresh(editor);
  const working = heldTurn(calls(call('read', { file_path: 'a.txt' })));
  const request = await ask(editor, [working.turn]);
  await expect.poll(() => editor.model.open).toBe(1);
  await editor.runCommand('Tutti: Queue a Message');
  await editor.answerInput('Queue a message', 'And the roof');
  await editor.runCommand('Tutti: Manage Queued Messages');
  await editor.pick('And the roof');
  await editor.pick('Send now');
  await editor.panel.getByRole('article', { name: 'You' }).getByText('And the roof').waitFor();
  working.release();
  await request.finished();
  expect(editor.requestsOf(request.prompt)[1].newText).toContain('And the roof');

  await editor.runCommand('Tutti: Edit and Resend a Message');
  await editor.pick('And the roof');
  await expect.poll(() => composerOf(editor).inputValue()).toBe('And the roof');
  const { userText } = await requestAfter(() => send(editor, 'And the floor'));
  expect([userText.includes('the floor'), userText.includes('the roof')]).toEqual([true, false]);
});

async function chooseInMenu(target, item) {
  await target.click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Tutti', exact: true }).hover();
  // A menu ignores the mouse for a moment after it opens.
  await editor.page.getByRole('menuitem', { name: item }).click({ delay: 200 });
}

/** The first request that follows from `action`. */
async function requestAfter(action, turn = {}) {
  const before = editor.model.requests.length;
  editor.model.script = () => turn;
  await action();
  await expect.poll(() => editor.model.requests.length).toBe(before + 1);
  await statusItem('stop').waitFor({ state: 'hidden' });
  return editor.model.requests[before];
}

test('Add to Chat, Explain and Fix, from the menus, a quick fix and the palette', async () => {
  await startAfresh(editor);
  await editor.runCommand('View: Show Explorer');
  await chooseInMenu(editor.page.getByRole('treeitem', { name: 'b.txt' }), 'Add to Chat');
  await editor.panel.locator('.composer').getByText('b.txt').waitFor();
  await editor.openFile('a.txt');
  await editor.runCommand('Tutti: Add to Chat');
  await editor.runCommand('View: Close Editor');
  await editor.panel.locator('.composer').getByText('a.txt').waitFor();
  const added = await requestAfter(() => send(editor, 'Compare them'));
  expect(added.newText).toMatch(/attached name="b\.txt".*two.*attached name="a\.txt"/s);

  await editor.openFile('data.json');
  await editor.type('', 'start');
  for (const key of ['ArrowDown', 'Shift+ArrowDown']) await editor.page.keyboard.press(key);
  const explained = await requestAfter(() => chooseInMenu(editor.textEditor().getByText('"a"'), 'Explain'));
  expect(explained.newText).toMatch(/Explain/);
  expect(explained.newText).toContain('"a": 1');
  expect(explained.newText).not.toContain('"b"');
  expect((await requestAfter(() => editor.runCommand('Tutti: Explain'))).newText).toBe(explained.newText);
  expect((await requestAfter(() => editor.runCommand('Tutti: Fix'))).newText).toContain('what is wrong at line 2');

  await editor.textEditor().locator('.squiggly-error').waitFor({ state: 'attached' });
  await editor.textEditor().getByText('"b"').click();
  await editor.page.keyboard.press('Control+.');
  await editor.page.locator('.action-widget').getByText('Fix with Tutti').waitFor();
  await editor.screenshot('quick fix');
  const fixed = await requestAfter(() => editor.page.keyboard.press('Enter'));
  expect(fixed.newText).toContain('the problem at line 3');
  expect(fixed.newText).toContain('data.json:3: error: Expected comma');
});

test('Source Control writes the message for what is staged, and has the critic review all', async () => {
  const { page, project } = editor;
  project.write('staged.txt', 'staged words\n');
  project.git('add', 'staged.txt');
  project.write('loose.txt', 'loose words\n');
  const written = await requestAfter(() => editor.runCommand('Tutti: Write the Commit Message'), {
    text: '<commit>Add the staged words</commit>',
  });
  expect([/staged words/.test(written.userText), /loose words/.test(written.userText)]).toEqual([true, false]);
  await page.keyboard.press('Control+Shift+G');
  await page.locator('.scm-editor').getByText('Add the staged words').waitFor();
  await page.locator('.scm-editor').hover();
  await editor.screenshot('source control');
  expect(await editor.notifications.filter({ hasText: 'has finished' }).count()).toBe(0);

  const finding = { text: 'One word is loose.' };
  const byButton = await requestAfter(() => page.getByRole('button', { name: 'Review My Changes' }).click(), finding);
  expect(byButton.userText).toMatch(/staged words.*loose words/s);
  expect(byButton.tools).not.toContain('edit');
  await editor.panel.getByText('One word is loose.').first().waitFor();
  const byPalette = await requestAfter(() => editor.runCommand('Tutti: Review My Changes'));
  expect(byPalette.userText).toContain('loose words');
});

test('config.json is completed from the schema', async () => {
  editor.project.write('.tutti/config.json', '{  }');
  await editor.openFile('.tutti/config.json');
  await editor.type('', 'start');
  await editor.page.keyboard.press('ArrowRight');
  await editor.page.keyboard.type('editingM');
  await editor.page.keyboard.press('Control+Space');
  await editor.page.locator('.suggest-widget').getByText('editingMode').waitFor();
});

test("no key binding takes one of VS Code's", async () => {
  await editor.runCommand('Preferences: Open Keyboard Shortcuts');
  const rows = editor.page.locator('.keybindings-editor .monaco-list-row .command-label');
  for (const { key, command } of manifest.contributes.keybindings) {
    await editor.page.locator('.keybindings-editor .search-container input').fill(`"${key}"`);
    const { title } = manifest.contributes.commands.find((each) => each.command === command);
    await expect.poll(() => rows.allInnerTexts()).toEqual([`Tutti: ${title}`]);
  }
});

test('the walkthrough opens', async () => {
  await editor.runCommand('Tutti: Get Started');
  await editor.page.getByText("Undo one agent's work").first().waitFor();
  const media = editor.page
    .frameLocator('iframe.webview.ready:not([src*="webviewView"])')
    .frameLocator('#active-frame');
  await media.getByText('secret storage').waitFor();
  await editor.screenshot('walkthrough');
});
