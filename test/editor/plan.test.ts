import fs from 'node:fs';
import path from 'node:path';
import { beforeAll, beforeEach, expect, test } from 'vitest';
import { byAgent, call, calls } from '../support/model-server';
import { ask, clickInPanel, composerOf, edit, expectFile, heldTurn, send, startAfresh } from './chatting';
import { pictureThemes } from './looking';
import { shareEditor } from './support/editor';

const CART = `export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.cents, 0);
}

export function shipping(cents) {
  return 500;
}
`;
const TOTAL =
  "import { shipping, subtotal } from './cart.js';\n\nexport const total = (items) => subtotal(items) + shipping(subtotal(items));\n";
const TEST = `import assert from 'node:assert';
import { total } from './src/total.js';

assert.equal(total([{ cents: 3000, quantity: 2 }]), 7200);
`;

const editor = shareEditor({
  files: { 'package.json': '{"type":"module"}', 'src/cart.js': CART, 'src/total.js': TOTAL, 'total.test.js': TEST },
  prepare: ({ project }) => project.commit(),
});

const write = (file_path, content) => call('write', { file_path, content });
const node = (id, description, depends_on = []) => ({ id, agent: 'coder', description, depends_on });
const region = (name) => editor.panel.getByRole('region', { name, exact: true });
const plan = () => editor.panel.getByRole('article', { name: 'Plan', exact: true });
const chip = (name) => plan().getByRole('list', { name: 'Graph' }).getByRole('button', { name });
const never = () => new Promise(() => {});

beforeAll(async () => {
  await editor.openTutti();
  await editor.setSidebarWidth(300);
});

beforeEach(() => startAfresh(editor));

test('three coders in parallel and a fourth after them; verified, typed over, accepted, and one undone alone', async () => {
  const tasks = [
    node('quantity', 'Count each item by its quantity'),
    node('shipping', 'Ship large orders for free'),
    node('tax', 'Add a module for sales tax'),
    node('total', 'Charge tax in the total', ['quantity', 'shipping', 'tax']),
  ];
  const [tax, total] = [heldTurn({ text: 'Tax is in.' }), heldTurn({ text: 'The total has tax.' })];
  editor.model.script = byAgent({
    'Add quantities, free shipping and tax': [
      calls(call('parallel_tasks', { tasks, verify: 'node --test' })),
      { text: 'All four are in.' },
    ],
    'Count each item': [calls(edit('src/cart.js', 'item.cents', 'item.cents * item.quantity'))],
    'Ship large orders': [calls(edit('src/cart.js', 'return 500', 'return cents >= 5000 ? 0 : 500'))],
    'Add a module': [calls(write('src/tax.js', 'export const withTax = (cents) => cents * 1.2;\n')), tax.turn],
    'Charge tax': [
      calls(
        edit('src/total.js', "cart.js';", "cart.js';\nimport { withTax } from './tax.js';"),
        edit('src/total.js', '=> subtotal(items)', '=> withTax(subtotal(items))'),
      ),
      total.turn,
    ],
  });
  await editor.openFile('src/cart.js');
  await send(editor, 'Add quantities, free shipping and tax');
  await region('Approval').getByText('node --test').waitFor();
  await editor.screenshot('plan checks');
  await clickInPanel(editor, 'Allow');

  await chip('quantity: done').waitFor();
  await chip('shipping: done').waitFor();
  await chip('tax: running').waitFor();
  await chip('total: waiting · after quantity, shipping, tax').waitFor();
  expect(editor.requestsOf('Charge tax')).toEqual([]);
  await editor.type('// The cart.\n', 'start');
  await editor.page.keyboard.press('Control+S');

  await clickInPanel(editor, 'Open the graph in a tab');
  const graph = editor.tab;
  const card = (id) => graph.getByRole('region', { name: id, exact: true });
  await expect.poll(() => card('shipping').innerText()).toMatch(/done\s+coder \d · \d+s · <?\$[\d.]+\s+src\/cart.js/);
  tax.release();
  await expect.poll(() => card('total').innerText()).toContain('running');
  await expect.poll(() => editor.requestsOf('Charge tax').length).toBe(2);
  await pictureThemes(editor, 'plan graph');

  await editor.openFile('src/cart.js');
  total.release();
  await region('Preview').getByText('Verified.').waitFor();
  expect(editor.project.read('src/cart.js')).toBe(`// The cart.\n${CART}`);
  await clickInPanel(editor, 'Review in one diff');
  await editor.page.locator('.multiDiffEntry').first().waitFor();
  const lenses = async () => (await editor.page.locator('.codelens-decoration').allInnerTexts()).join();
  await expect.poll(async () => new Set((await lenses()).match(/coder\s\d/g)).size).toBe(4);
  await editor.screenshot('plan preview');

  await clickInPanel(editor, 'Try in a terminal');
  await editor.page.locator('.terminal-wrapper.active .xterm-helper-textarea:focus').waitFor({ state: 'attached' });
  const noted = path.join(editor.home, 'tried');
  await editor.page.keyboard.type(`node --test && pwd > ${noted}\n`);
  await expect.poll(() => fs.existsSync(noted) && fs.readFileSync(noted, 'utf8')).toMatch(/\n$/);
  const copy = fs.readFileSync(noted, 'utf8').trim();
  expect([fs.existsSync(path.join(copy, 'src/tax.js')), editor.project.exists('src/tax.js')]).toEqual([true, false]);
  await editor.screenshot('plan terminal');
  await editor.page.keyboard.type('exit\n');
  await expect.poll(() => fs.existsSync(copy)).toBe(false);

  await clickInPanel(editor, 'Accept all');
  await region('Transcript').getByText('All four are in.').waitFor();
  const counted = `// The cart.\n${CART}`.replace('item.cents', 'item.cents * item.quantity');
  await expectFile(editor, 'src/cart.js').toBe(counted.replace('return 500', 'return cents >= 5000 ? 0 : 500'));
  await plan().getByText('Verified.', { exact: true }).waitFor();

  await clickInPanel(editor, "Revert shipping's changes");
  await editor.answerDialog('Revert');
  await expectFile(editor, 'src/cart.js').toBe(counted);
  await plan().getByText('No longer verified.').waitFor();
  await editor.screenshot('plan stale');
  await clickInPanel(editor, 'Check again');
  await plan().getByText('Check failed.').waitFor();
  editor.project.write('src/cart.js', counted.replace('return 500', 'return 0'));
  await editor.runCommand('Tutti: Check Again');
  await plan().getByText('Verified.', { exact: true }).waitFor();

  const requests = editor.model.requests.length;
  await editor.runCommand('Tutti: Show Timeline');
  const timeline = editor.tab;
  const detail = timeline.getByRole('region', { name: 'Step' });
  await expect.poll(() => timeline.getByRole('region', { name: 'Lanes' }).getByRole('listitem').count()).toBe(5);
  await timeline.getByRole('listbox', { name: 'Steps' }).press('Home');
  await detail.getByText(/request from the user on #direct, read by commander/).waitFor();
  await timeline.getByRole('option', { name: /Charge tax in the total/ }).click();
  await detail.getByText(/brief from commander on #direct, caused by step \d+, read by coder 4/).waitFor();
  await pictureThemes(editor, 'plan timeline');
  await detail.getByRole('button', { name: /^Cause/ }).click();
  await detail.getByText('parallel_tasks 4 tasks').waitFor();
  expect(editor.model.requests.length).toBe(requests);
});

test('a cancelled task is retried from the graph; after it fails, its work is kept and the preview says what is missing', async () => {
  const tasks = [
    node('notes', 'Write the notes'),
    node('guide', 'Write the guide'),
    node('index', 'Link the guide', ['guide']),
  ];
  const notes = heldTurn(calls(write('notes.md', 'Notes\n')));
  const draft = (text) => calls(write('guide.md', text));
  const { finished } = await ask(editor, [calls(call('parallel_tasks', { tasks }))], {
    'Write the notes': [notes.turn],
    'Write the guide': [never, never, draft('Half a guide\n'), never],
  });
  await expect.poll(() => editor.requestsOf('Write the guide').length).toBe(1);
  await clickInPanel(editor, 'Cancel guide');
  await chip('index: skipped').waitFor();
  await clickInPanel(editor, 'Retry guide');
  await chip('index: waiting').waitFor();
  await expect.poll(() => editor.requestsOf('Write the guide').length).toBe(2);
  await clickInPanel(editor, 'Cancel guide');
  await chip('index: skipped').waitFor();
  await editor.runCommand('Tutti: Retry a Task of a Plan');
  await editor.pick('Write the guide');
  await expect.poll(() => editor.requestsOf('Write the guide').length).toBe(4);
  await editor.runCommand('Tutti: Cancel a Task of a Plan');
  await editor.pick('Write the guide');

  await clickInPanel(editor, 'View the kept work of guide');
  await expect.poll(() => editor.editorText()).toContain('Half a guide');
  await composerOf(editor).click();
  notes.release();
  await region('Preview').getByText('guide (stopped), index (skipped)').waitFor();
  expect(await composerOf(editor).evaluate((field) => document.hasFocus() && field === document.activeElement)).toBe(
    true,
  );
  await editor.screenshot('plan missing');
  await editor.runCommand('Tutti: Open Terminal in Merged Copy');
  await editor.pick('notes.md');
  await editor.page.locator('.part.panel').getByText('Merged copy').first().waitFor();
  await editor.runCommand('Tutti: Show Plan Graph');
  await editor.tab.getByRole('region', { name: 'index', exact: true }).getByText('skipped').waitFor();
  await clickInPanel(editor, 'Accept all');
  await finished();
  expect([editor.project.exists('notes.md'), editor.project.exists('guide.md')]).toEqual([true, false]);
});
