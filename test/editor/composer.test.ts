import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { byAgent, call, calls } from '../support/model-server';
import { makeProject } from '../support/project';
import { clickInPanel, composerOf, cursorAt, edit, heldTurn, send, startAfresh } from './chatting';
import { pictureThemes } from './looking';
import { shareEditor } from './support/editor';

const CART = 'export const rate = 2;\n\nexport function totalPrice(items) {\n  return items.length * rate;\n}\n';

const editor = shareEditor({
  roots: {
    web: { 'src/cart.js': CART, 'data.json': '{ "a": 1,, }\n', 'tax.txt': 'rate: 5\n' },
    api: { 'docs/my notes.md': 'NOTES\n' },
  },
  settings: { 'terminal.integrated.defaultProfile.linux': 'bash' },
  prepare({ projects, home }) {
    projects.api.commit().write('docs/my notes.md', 'NOTES\nMORE\n');
    makeProject(
      { 'commands/tidy.md': '---\ndescription: Tidy a file\nargument-hint: FILE\n---\nMake $ARGUMENTS neat.' },
      home,
    );
  },
});

const composer = () => composerOf(editor);
const transcript = () => editor.panel.getByRole('region', { name: 'Transcript' });
const option = (name) => editor.panel.getByRole('listbox', { name: 'Completions' }).getByRole('option', { name });
const chips = () => editor.panel.locator('.composer .attachment').allInnerTexts();
const type = (text) => editor.page.keyboard.type(text);
const press = (key) => editor.page.keyboard.press(key);

/** Presses Enter, and gives the request that reaches the model. */
async function submit() {
  const before = editor.model.requests.length;
  await composer().press('Enter');
  await expect.poll(() => editor.model.requests.length).toBeGreaterThan(before);
  await editor.panel.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'detached' });
  return editor.model.requests[before];
}

beforeAll(async () => {
  await editor.openTutti();
  await editor.setSidebarWidth(300);
});

beforeEach(async () => {
  editor.model.script = byAgent({});
  await startAfresh(editor);
  await composer().fill('');
});

test('@ completes files of any root, folders, symbols, problems, the terminal and the diff', async () => {
  await editor.runCommand('Terminal: Create New Terminal');
  await editor.pick('web');
  await editor.page.locator('.terminal-command-decoration').first().waitFor();
  // VS Code misses output that comes at once, so this waits in a pipe.
  execFileSync('mkfifo', [editor.project.at('pipe')]);
  await type('cat pipe\n');
  await editor.openFile('data.json');
  await editor.page.locator('.squiggly-error').first().waitFor();
  await editor.openFile('src/cart.js');
  await fs.promises.writeFile(editor.project.at('pipe'), '\x1b[31m41\r42\x1b[0m\n');
  await editor.page.locator('.codicon-terminal-decoration-success').first().waitFor();
  await editor.runCommand('View: Toggle Panel Visibility');

  await composer().click();
  await type('@');
  await option(/cart\.js/).waitFor();
  await pictureThemes(editor, 'composer mentions');
  await type('mynot\n');
  await expect.poll(() => composer().inputValue()).toBe('@"api/docs/my notes.md" ');
  await type('@web/src');
  await option(/^src\//).click();
  for (const named of ['@prob', '@term', '@dif']) {
    await type(named);
    await press('Tab');
    await expect.poll(() => composer().inputValue()).toMatch(/ $/);
  }
  await type('@totalPri');
  await option(/^totalPrice/).click();

  const { userText } = await submit();
  expect(userText).toContain('<attached name="api/docs/my notes.md">\n1\tNOTES');
  expect(userText).toContain('<attached name="web/src/">\ncart.js');
  expect(userText).toMatch(/web\/data\.json:1: error: /);
  expect(userText).toContain('$ cat pipe\n42\n[exit code 0]');
  expect(userText).toContain(' NOTES\n+MORE');
  expect(userText).toContain('<attached name="web/src/cart.js:3-5">\n3\texport function totalPrice');
});

test('the selection, a pasted image and dropped files are chips of the message', async () => {
  await editor.openFile('tax.txt');
  await expect.poll(chips).toEqual(['tax.txt']);
  await clickInPanel(editor, 'Remove web/tax.txt');
  await expect.poll(chips).toEqual([]);

  await editor.page.evaluate(async () => {
    const canvas = new OffscreenCanvas(3000, 20);
    canvas.getContext('2d').fillRect(0, 0, 9, 9);
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
  });
  await composer().click();
  await press('Control+V');
  await expect.poll(chips).toEqual(['image.png']);
  const thumbnailWidth = () => editor.panel.locator('.attachment img').evaluate((image) => image.naturalWidth);
  await expect.poll(thumbnailWidth).toBe(96);
  await composer().evaluate(
    (field, address) => {
      const [files, links] = [new DataTransfer(), new DataTransfer()];
      files.items.add(new File(['LOGGED'], 'build.log'));
      files.items.add(new File([new Uint8Array(9)], 'a.zip'));
      links.setData('text/uri-list', address);
      for (const dataTransfer of [links, files]) field.dispatchEvent(new DragEvent('drop', { dataTransfer }));
    },
    `file://${editor.projects.api.at('docs')}`,
  );
  await editor.notifications.filter({ hasText: 'a.zip cannot be attached' }).waitFor();
  await expect.poll(async () => (await chips()).sort()).toEqual(['build.log', 'docs/', 'image.png']);
  await composer().fill('ما هذا؟ 这是什么？');

  await editor.openFile('src/cart.js');
  await editor.type('', 'start');
  await press('Shift+ArrowDown');
  await expect.poll(async () => (await chips()).sort()).toEqual(['build.log', 'cart.js:1', 'docs/', 'image.png']);
  await pictureThemes(editor, 'composer chips');

  editor.model.script = () => ({ text: 'هذه صورة، انظر `src/cart.js:4`.\n\n- الأول\n- الثاني\n\n这是一张图片。' });
  const { userText, body } = await submit();
  expect(userText).toContain('<attached name="web/src/cart.js:1">\n1\texport const rate = 2;\n[');
  expect(userText).toContain('LOGGED');
  expect(JSON.stringify(body.messages)).toContain('"media_type":"image/webp"');
  expect(await chips()).toEqual([]);
  await expect.poll(thumbnailWidth).toBe(96);
  const directionOf = (text) =>
    transcript()
      .getByText(text)
      .evaluate((part) => getComputedStyle(part).direction);
  expect(await Promise.all(['ما هذا', 'هذه صورة', 'الأول', '一张图片'].map(directionOf))).toEqual([
    'rtl',
    'rtl',
    'rtl',
    'ltr',
  ]);
  await pictureThemes(editor, 'composer right to left');
});

test('a message steers or queues, an earlier one is recalled, and one is edited and sent again', async () => {
  const held = heldTurn(calls(call('glob', { pattern: '*.txt' })));
  editor.model.script = byAgent({ FIRST: [held.turn] });
  await send(editor, 'FIRST');
  await expect.poll(() => editor.requestsOf('FIRST').length).toBe(1);
  await type('LATER');
  await press('Alt+Enter');
  await editor.panel.getByRole('region', { name: 'Queued messages' }).getByText('LATER').waitFor();
  await type('STEER\n');
  await transcript().getByText('Not read yet').waitFor();
  await type('typed');
  await pictureThemes(editor, 'composer queue');
  const spinning = () =>
    transcript()
      .locator('vscode-progress-ring')
      .evaluate((ring) => ring.shadowRoot.getAnimations().length);
  expect(await spinning()).toBe(1);
  await editor.page.emulateMedia({ reducedMotion: 'reduce' });
  await expect.poll(spinning).toBe(0);
  held.release();
  await expect
    .poll(() => editor.requestsOf('FIRST').map(({ newText }) => newText.slice(-5)))
    .toEqual(['FIRST', 'STEER', 'LATER']);

  expect(await transcript().getByText('Not read yet').count()).toBe(0);
  await press('ArrowUp');
  expect(await composer().inputValue()).toBe('typed');
  await transcript().getByRole('button', { name: 'Edit', exact: true }).last().press('Enter');
  await expect.poll(() => composer().inputValue()).toBe('LATER');
  await composer().fill('INSTEAD');
  await pictureThemes(editor, 'composer editing');
  const { userText } = await submit();
  expect([userText.includes('INSTEAD'), userText.includes('LATER')]).toEqual([true, false]);
  expect(await composer().inputValue()).toBe('typed');

  await composer().fill('');
  for (const [key, text] of [
    ['ArrowUp', 'INSTEAD'],
    ['ArrowUp', 'STEER'],
    ['ArrowDown', 'INSTEAD'],
    ['ArrowDown', ''],
  ]) {
    await press(key);
    await expect.poll(() => composer().inputValue()).toBe(text);
  }
});

test('a small fix by keyboard: reads fold, the summary closes it, and its path and code lead to the editor', async () => {
  const read = (file_path) => call('read', { file_path });
  const text = 'The rate was wrong in `tax.txt:1`. It is used at cart.js:4.\n\n```js\nconst due = `$1`;\n```';
  editor.model.script = byAgent({
    'Fix the rate': [
      {
        thinking: 'Find it first.',
        ...calls(call('grep', { pattern: 'rate' }), read('web/tax.txt'), read('web/src/cart.js')),
      },
      calls(edit('web/tax.txt', '5', '7')),
      calls(call('bash', { command: 'node src/cart.js 2>/dev/null; test -f tax.txt' })),
      { text },
    ],
  });
  await send(editor, 'Fix the rate');
  await editor.panel.getByRole('status').filter({ hasText: 'needs 1 decision' }).waitFor({ state: 'attached' });
  await pictureThemes(editor, 'fix preview');
  await editor.panel
    .getByRole('button', { name: /^Accept/ })
    .first()
    .press('Enter');
  await editor.panel.getByRole('region', { name: 'Approval' }).waitFor();
  await pictureThemes(editor, 'fix approval');
  await editor.panel
    .getByRole('button', { name: /^Allow/ })
    .first()
    .press('Enter');

  const summary = transcript().getByRole('article', { name: 'Summary' });
  await expect
    .poll(() => summary.innerText())
    .toMatch(/1 file changed\s+tax\.txt\s+node .*\s+exit 0\s+.*s · .* tokens · .*\$/);
  await editor.panel.getByRole('status').filter({ hasText: 'The rate was wrong' }).waitFor({ state: 'attached' });
  await pictureThemes(editor, 'fix done');
  const reads = transcript().getByRole('article', { name: /^Read / });
  expect(await reads.count()).toBe(0);
  await transcript().getByRole('button', { name: 'Read 2 files, searched once' }).press('Enter');
  await expect.poll(() => reads.count()).toBe(2);

  await transcript().getByRole('link', { name: 'cart.js:4' }).press('Enter');
  await cursorAt(editor, 4);
  await transcript().getByRole('button', { name: 'Insert at the cursor' }).press('Enter');
  await expect.poll(() => editor.editorText()).toContain('const due = `$1`;  return items');
  await editor.setSidebarWidth(900);
  await pictureThemes(editor, 'fix wide');
  await editor.setSidebarWidth(300);
});

test('/ completes a command', async () => {
  await composer().click();
  await type('/ti');
  await option(/^\/tidy FILE · Tidy a file/).waitFor();
  await pictureThemes(editor, 'composer commands');
  await type('\ntax.txt');
  expect(await composer().inputValue()).toBe('/tidy tax.txt');
  expect((await submit()).userText).toContain('Make tax.txt neat.');
});

test('a broken config.json is opened at its line', async () => {
  const config = path.join(editor.home, 'config.json');
  fs.writeFileSync(config, '{\n\n  "model" 1\n}\n');
  await send(editor, 'KEPT');
  await clickInPanel(editor, 'Open settings');
  await cursorAt(editor, 3);
  expect(await composer().inputValue()).toBe('KEPT');
  await pictureThemes(editor, 'failure of the settings');
  fs.rmSync(config);
  await submit();
});

test('a failure is announced, and comes with the button that mends it until it is mended', async () => {
  editor.model.script = byAgent({ FAIL: [{ status: 400, message: 'Something is off.' }, { text: 'Mended.' }] });
  await send(editor, 'FAIL');
  await editor.panel.getByRole('status').filter({ hasText: 'Something is off.' }).waitFor({ state: 'attached' });
  await pictureThemes(editor, 'failure');
  const retry = transcript().getByRole('button', { name: 'Try again' });
  await retry.press('Enter');
  await transcript().getByText('Mended.').waitFor();
  expect(await retry.count()).toBe(0);
  expect(await composer().evaluate((field) => field === document.activeElement)).toBe(true);
});
