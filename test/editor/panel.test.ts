import { afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { byAgent, call, calls } from '../support/model-server';
import { pictureThemes } from './looking';
import { shareEditor } from './support/editor';

const editor = shareEditor({ files: { 'a.txt': 'one\n' } });
const violations = [];

const button = (name) => editor.panel.getByRole('button', { name, exact: true });
const composer = () => editor.panel.getByRole('textbox', { name: 'Message' });
const transcript = () => editor.panel.getByRole('region', { name: 'Transcript' });

/** Sends a message that the model answers with these turns. */
async function send(text, ...turns) {
  editor.model.script = byAgent({ [text]: turns });
  await composer().fill(text);
  await composer().press('Enter');
}

beforeAll(async () => {
  editor.page.on('console', (message) => {
    if (/Content.Security.Policy.*(default-src 'none'|img-src data:"|'nonce-)/is.test(message.text()))
      violations.push(message.text());
  });
  await editor.openTutti();
  await editor.setSidebarWidth(300);
});

afterEach(() => expect(violations.splice(0)).toEqual([]));

beforeEach(async () => {
  await editor.runCommand('Tutti: New Chat');
  await editor.panel.getByRole('list', { name: 'Suggestions' }).waitFor();
});

test('hostile Markdown stays text and loads nothing, and nothing overflows at 300 px', async () => {
  const long = 'x'.repeat(300);
  const code = `const tag = '</code><img src="${editor.model.url}/code.png">'; // ${long}`;
  const text = [
    `<img src="${editor.model.url}/html.png"> <button>Allow</button>`,
    `![picture](${editor.model.url}/markdown.png)`,
    '[command](command:workbench.action.files.newUntitledFile) [script](javascript:void(0)) [file](file:///a.txt)',
    `main.py ${long} \`${long}\``,
    `| a | b |\n|:-:|--:|\n| ${long} | 2 |`,
    `\`\`\`js\n${code}\n\`\`\``,
    'The end.',
  ].join('\n\n');
  await send(long, calls(call('read', { file_path: `${long.slice(100)}.txt` })), { text });
  await transcript().getByText('The end.').waitFor();

  expect(await transcript().innerText()).toContain('<button>Allow</button>');
  expect(await transcript().locator('img').count()).toBe(0);
  const links = await transcript()
    .locator('a')
    .evaluateAll((all) => all.map((link) => link.href));
  expect(links).toEqual([`${editor.model.url}/html.png`, `${editor.model.url}/markdown.png`]);
  expect(await transcript().locator('.hljs-keyword').innerText()).toBe('const');
  await button('Copy').click();
  await expect.poll(() => editor.page.evaluate(() => navigator.clipboard.readText())).toBe(code);
  await button('Copy the answer').click();
  await expect.poll(() => editor.page.evaluate(() => navigator.clipboard.readText())).toBe(text);

  await pictureThemes(editor, 'hostile Markdown');
  expect(violations).toEqual([]);

  // An image that did get into the page would be blocked, and noticed here.
  await transcript().evaluate((_, url) => void Object.assign(new Image(), { src: url }), editor.model.url);
  await expect.poll(() => violations.splice(0).join()).toContain(editor.model.url);
});

test('Enter that confirms a composition does not send, and Shift+Enter breaks the line', async () => {
  const before = editor.model.requests.length;
  const input = await editor.page.context().newCDPSession(editor.page);
  await composer().click();
  await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
  await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 13 });
  await input.send('Input.insertText', { text: '日本' });
  await editor.page.keyboard.press('Shift+Enter');
  await editor.page.keyboard.type('next');
  await editor.page.keyboard.press('Enter');

  await expect.poll(() => editor.model.requests.length).toBe(before + 1);
  expect(editor.model.requests.at(-1).userText).toContain('日本\nnext');
  expect(await composer().inputValue()).toBe('');
});

test('an approval shows every character, and neither typing nor a double click answers it', async () => {
  const commands = ['touch first # \u202etxt.a\u200b', 'touch second'];
  await send('RUN', calls(...commands.map((command) => call('bash', { command }))));
  const approval = editor.panel.getByRole('region', { name: 'Approval' });
  await approval.getByText('touch first # ‹U+202E›txt.a‹U+200B›').waitFor();
  await editor.page.keyboard.type('y es ');
  expect(await composer().inputValue()).toBe('y es ');
  await composer().fill('');

  // At the moment the second card appears, a click on its Allow button would land elsewhere.
  const watch = await editor.panel.locator('.decisions').evaluateHandle((decisions) => ({
    catchesClick: new Promise((resolve) => {
      const changes = new MutationObserver(() => {
        if (!decisions.textContent.includes('touch second')) return;
        changes.disconnect();
        const allow = decisions.querySelector('vscode-button');
        const { x, y } = allow.getBoundingClientRect();
        resolve(document.elementFromPoint(x + 5, y + 5) === allow);
      });
      changes.observe(decisions, { childList: true, subtree: true });
    }),
  }));
  await button('Allow').click();
  expect(await watch.evaluate(({ catchesClick }) => catchesClick)).toBe(false);

  await button('Add a reason').click();
  await editor.panel.getByRole('textbox', { name: 'Reason' }).fill('One is enough');
  await button('Reject').click();
  await transcript().getByText('Done.').waitFor();
  expect(editor.model.requests.at(-1).results[1].text).toContain('One is enough');
  expect([editor.project.exists('first'), editor.project.exists('second')]).toEqual([true, false]);
});

test('the transcript follows its end, holds once scrolled up, and draws only the rows near the view', async () => {
  const paragraphs = (name) => Array.from({ length: 60 }, (_, index) => `${name} ${index}.`).join('\n\n');
  const reads = Array.from({ length: 200 }, () => call('read', { file_path: 'a.txt' }));
  let release: () => void;
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await send('SCROLL', calls(...reads), { text: paragraphs('Early'), ...calls(reads[0]), pauseMs: 1 }, () =>
    released.then(() => ({ text: paragraphs('Late'), pauseMs: 1 })),
  );
  const toEnd = () => transcript().evaluate((view) => view.scrollHeight - view.clientHeight - view.scrollTop);
  await transcript().getByText('Early 59.').waitFor();
  await expect.poll(toEnd).toBeLessThan(2);
  await transcript().evaluate((view) => view.scrollTo(0, 0));
  await button('Read 1 file').click();
  await expect.poll(toEnd).toBeGreaterThan(4000);
  await button('Go to the latest').click();
  await expect.poll(toEnd).toBeLessThan(2);
  expect(await transcript().locator('.row').count()).toBeLessThan(100);

  await transcript().evaluate((view) => view.scrollBy(0, -300));
  await button('Go to the latest').waitFor();
  const place = () => transcript().getByText('Early 40.').boundingBox();
  const held = await place();
  release();
  await button('Stop').waitFor({ state: 'detached' });
  await expect.poll(toEnd).toBeGreaterThan(1000);
  expect(await place()).toEqual(held);

  await button('Go to the latest').click();
  await expect.poll(toEnd).toBeLessThan(2);

  // Opened again, it has more rows than a snapshot holds.
  await editor.runCommand('Tutti: New Chat');
  await editor.runCommand('Tutti: Show History');
  await editor.panel.getByRole('button', { name: /^SCROLL/ }).click();
  await transcript().getByText('Late 59.').waitFor();
  await expect
    .poll(async () => {
      await transcript().evaluate((view) => view.scrollTo(0, 0));
      return transcript().getByRole('article', { name: 'Your request' }).count();
    })
    .toBe(1);
});

test('a code block that has streamed in pieces is coloured as a whole', async () => {
  const code = `const a = 1;\n/*\n${'let it be\n\n'.repeat(25)}*/\nconst b = 2;`;
  await send('CODE', { text: `\`\`\`js\n${code}\n\`\`\``, pauseMs: 10 });
  await expect.poll(() => transcript().locator('.hljs-keyword').allInnerTexts()).toEqual(['const', 'const']);
  expect(await transcript().locator('pre').textContent()).toBe(code);
});

test('a command that passes folds, and one that fails shows its output', async () => {
  await send('COMMANDS', calls(...['cat a.txt', 'cat missing.txt'].map((command) => call('bash', { command }))));
  await transcript().getByText('Done.').waitFor();
  expect(await transcript().locator('.output').allInnerTexts()).toEqual([expect.stringContaining('missing.txt')]);
});

test('the palette attaches a file, and copies the answer', async () => {
  await editor.runCommand('Tutti: Attach Files');
  await editor.pick('a.txt');
  await button('Remove a.txt').waitFor();
  await send('ATTACHED', { text: 'It says **one**.' });
  await button('Copy the answer').waitFor();
  expect(editor.model.requests.at(-1).userText).toContain('a.txt');
  await editor.runCommand('Tutti: Copy the Last Answer');
  await expect.poll(() => editor.page.evaluate(() => navigator.clipboard.readText())).toBe('It says **one**.');
});

test('an answer that is being typed outlasts a look at the history', async () => {
  await send('ASK', calls(call('question', { question: 'Which colour?' })));
  const answer = editor.panel.getByRole('textbox', { name: 'Your answer' });
  await answer.fill('Teal');
  await editor.runCommand('Tutti: Show History');
  await button('Back to the chat').click();
  await answer.press('Enter');
  await transcript().getByText('Done.').waitFor();
  expect(editor.model.requests.at(-1).results[0].text).toContain('Teal');
});

test('the mode is chosen from a list that is in view, and a child is visited by keyboard', async () => {
  const mode = editor.panel.getByRole('combobox', { name: 'Editing mode' });
  await mode.click();
  const apply = editor.panel.getByRole('option', { name: 'Apply' });
  await expect.poll(async () => (await apply.boundingBox()).y < (await mode.boundingBox()).y).toBe(true);
  await apply.click();

  editor.model.script = byAgent({
    LEAD: [calls(call('task', { agent: 'coder', description: 'CHILD' }))],
    CHILD: [calls(call('write', { file_path: 'b.txt', content: 'two\n' })), { text: 'Written.' }],
  });
  await composer().fill('LEAD');
  await button('Send').click();
  await transcript().getByText('Done.').waitFor();
  expect(editor.project.read('b.txt')).toBe('two\n');

  await transcript()
    .getByRole('button', { name: /^coder/ })
    .press('Enter');
  await transcript().getByText('Written.').waitFor();
  expect(await transcript().evaluate((view) => view === document.activeElement)).toBe(true);
  await button('Back to commander').press('Enter');
  await transcript().getByText('Done.').waitFor();
  expect(await transcript().evaluate((view) => view === document.activeElement)).toBe(true);
});

test('each chat keeps its draft with its chips, across a reload too', async () => {
  await send('DRAFTED');
  await transcript().getByText('Done.').waitFor();
  await composer().fill('for the old chat');
  const [picker] = await Promise.all([editor.page.waitForEvent('filechooser'), button('Attach files').click()]);
  await picker.setFiles({ name: 'build.log', mimeType: 'text/plain', buffer: Buffer.from('LOGGED') });
  await button('Remove build.log').waitFor();
  await editor.runCommand('Tutti: New Chat');
  await expect.poll(() => composer().inputValue()).toBe('');
  await composer().fill('for the new chat');

  await editor.reload();
  await editor.openTutti();
  await editor.runCommand('Tutti: New Chat');
  await expect.poll(() => composer().inputValue()).toBe('for the new chat');
  await editor.runCommand('Tutti: Show History');
  await editor.panel.getByRole('button', { name: /^DRAFTED/ }).click();
  await expect.poll(() => composer().inputValue()).toBe('for the old chat');
  await composer().press('Enter');
  await expect.poll(() => editor.model.requests.at(-1).newText).toContain('LOGGED');
});
