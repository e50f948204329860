import { expect, test } from 'vitest';
import { call, calls } from '../support/model-server';
import { ask, clickInPanel, edit, expectFile, startAfresh } from './chatting';
import { shareEditor } from './support/editor';

const use = (name, input) => call('use_tool', { name, input });
const CART = 'export function total(prices: number[]): number {\n  return prices.length;\n}\nconst old: string = 1;\n';
const SHOP = "\ufeffimport { total } from './cart';\r\n\r\nexport const sum = total([1]);\n";

const editor = shareEditor({
  files: {
    'tsconfig.json': '{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [] } }',
    'cart.ts': CART,
    'shop.ts': SHOP,
    'untidy.ts': 'export const  left   = 1;\nexport const right = 2;\n',
    'data.json': '{ "a": 1 }\n',
    'notes.txt': 'words\n',
  },
  settings: { 'tutti.editingMode': 'apply', '[typescript]': { 'editor.formatOnSave': true } },
});

test('an agent asks for references, a definition, a type, symbols and diagnostics', async () => {
  const at = { file_path: 'shop.ts', line: 3, symbol: 'total' };
  const questions = [
    { action: 'references', ...at },
    { action: 'definition', ...at },
    { action: 'hover', ...at },
    { action: 'symbols', file_path: 'cart.ts' },
    { action: 'symbols', symbol: 'sum' },
    { action: 'diagnostics', file_path: 'cart.ts' },
    { action: 'diagnostics', file_path: 'notes.txt' },
  ];
  const results = await (
    await ask(
      editor,
      questions.map((input) => calls(use('language', input))),
    )
  ).finished();
  expect(results.map(({ text }) => text)).toEqual([
    expect.stringMatching(/^(?=.*cart\.ts:1: export)(?=.*shop\.ts:1: import)(?=.*shop\.ts:3: export)/s),
    'cart.ts:1: export function total(prices: number[]): number {',
    expect.stringContaining('total(prices: number[]): number'),
    'cart.ts:1: function total\ncart.ts:4: variable old',
    expect.stringMatching(/^shop\.ts:3: \w+ sum/),
    "cart.ts:4: error: Type 'number' is not assignable to type 'string'.",
    expect.stringContaining('No language server answered for this file'),
  ]);
});

test('an agent is told the error that its edit caused, not the old one, and mends it', async () => {
  await startAfresh(editor);
  const turns = [
    calls(edit('cart.ts', 'prices.length', 'prices.size')),
    calls(edit('cart.ts', 'prices.size', 'prices[0]')),
  ];
  const [broken, mended] = await (await ask(editor, turns)).finished();
  expect(broken.text).toMatch(
    /1 new error:\ncart\.ts:2: error: Property 'size' does not exist on type 'number\[\]'\.$/,
  );
  expect(mended.text).not.toContain('error');
  expect(await editor.tabs.count()).toBe(0);
});

test('only the changed lines are formatted, and the agent is shown them', async () => {
  const [result] = await (await ask(editor, [calls(edit('untidy.ts', 'right = 2', 'right=[1,2]'))])).finished();
  expect(editor.project.read('untidy.ts')).toBe('export const  left   = 1;\nexport const right = [1, 2];\n');
  expect(result.text).toMatch(
    /The formatter then made these lines of untidy\.ts:\n.*2\texport const right = \[1, 2\];/s,
  );
});

test('a server that checks only files with a tab is heard too, and no tab is left', async () => {
  await editor.openFile('data.json');
  await startAfresh(editor);
  // The first of these may be what starts the server.
  await expect
    .poll(
      async () => {
        editor.project.write('data.json', '{ "a": 1 }\n');
        return (await (await ask(editor, [calls(edit('data.json', '1', '1 2'))])).finished())[0].text;
      },
      { timeout: 90_000 },
    )
    .toMatch(/new errors?:\ndata\.json:1: error: /);
  await expect.poll(() => editor.tabs.count()).toBe(0);
});

test('a rename changes every use as one change, keeps all other bytes, and is reverted whole', async () => {
  await startAfresh(editor);
  const cart = editor.project.read('cart.ts');
  await (
    await ask(editor, [calls(use('rename', { file_path: 'cart.ts', line: 1, symbol: 'total', new_name: 'priceOf' }))])
  ).finished();
  expect(['cart.ts', 'shop.ts'].map(editor.project.read)).toEqual(
    [cart, SHOP].map((text) => text.replaceAll('total', 'priceOf')),
  );
  await clickInPanel(editor, 'Revert all');
  await editor.answerDialog('Revert');
  await expectFile(editor, 'shop.ts').toBe(SHOP);
  await expectFile(editor, 'cart.ts').toBe(cart);
});
