import fs from 'node:fs';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { call } from '../../support/model-server';
import { ALL, startChat } from '../../support/tutti';
import { edit, lines, move, read, remove, treeOf, write } from '../changes/driving';

const raw = (text) => Buffer.from(text, 'latin1');
const encoded = (text, encoding) => Buffer.from(iconv.encode(text, encoding));
const configured = (encoding) => ({ '.vscode/settings.json': JSON.stringify({ 'files.encoding': encoding }) });

test.each([
  ['LF sent for CRLF', 'a\r\nb\r\nc\r\n', 'a\nb', 'a\nx\ny', 'a\r\nx\r\ny\r\nc\r\n'],
  ['CRLF sent for LF', 'a\nb\n', 'a\r\nb', 'a\r\nx', 'a\nx\n'],
  ['mixed endings', 'a\r\nb\nc\r\n', 'a\nb', 'a\nb\nx', 'a\r\nb\nx\nc\r\n'],
  ['no final newline', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['a final newline that only the model has', 'a\nb', 'b\n', 'c\n', 'a\nc'],
  ['dollar signs', 'a\n', 'a', "$& $$ $1 $'", "$& $$ $1 $'\n"],
  ['trailing space', 'a  \nb\t\nc\n', 'a\nb\n', 'a\nx\n', 'a  \nx\nc\n'],
  [
    'spaces sent for tabs',
    'f {\n\tif a {\n\t\tb\n\t}\n}\n',
    '    if a {\n        b\n    }',
    '    if a {\n        for {\n            b\n        }\n    }',
    'f {\n\tif a {\n\t\tfor {\n\t\t\tb\n\t\t}\n\t}\n}\n',
  ],
  ['tabs sent for spaces', 'f:\n  a\n', '\ta', '\tif b:\n\t\ta', 'f:\n  if b:\n    a\n'],
  [
    'Python at no depth',
    'class A:\n    def f():\n        a\n',
    'def f():\n    a',
    'def f():\n    if b:\n        a',
    'class A:\n    def f():\n        if b:\n            a\n',
  ],
  [
    'Python one level too shallow',
    'def f():\n    if a:\n        b()\n',
    '    b()',
    '    b()\n    c()',
    'def f():\n    if a:\n        b()\n        c()\n',
  ],
  [
    'a first line without its indentation',
    'f:\n    if a: \n        b\n',
    'if a:\n        b',
    'if a:\n        if c:\n            b\n    d',
    'f:\n    if a: \n        if c:\n            b\n    d\n',
  ],
  [
    'aligned arguments',
    'f:\n    a() \n    b\n',
    '    a()\n',
    '    a(1,\n      2)\n',
    'f:\n    a(1,\n      2)\n    b\n',
  ],
  ['an exact match, with a loose one elsewhere', 'go(\n    go(1)\n', '  go(', '  run(', 'go(\n    run(1)\n'],
  ['a loose deletion', 'a\n\tb\nc\n', '  b\n', '', 'a\nc\n'],
])('edit: %s', async (_name, text, find, replace, wanted) => {
  const { act, project } = await startChat({ files: { f: text } });
  expect(await act(edit('f', find, replace))).toMatchObject([{ failed: false }]);
  expect(project.read('f')).toBe(wanted);
});

test.each([
  ['several matches', 'a\nb\na\n', 'a', 'matches 2 places, at lines 1, 3'],
  ['matches that overlap', 'aaa\n', 'aa', 'matches 2 places'],
  ['very many matches', 'a\n'.repeat(500), 'a', 'at least 100 places'],
  ['several loose matches', '\ta\nb\n\t\ta\n', '  a', 'at lines 1, 3. Copy its indentation'],
  [
    'other content',
    'top\nconst total = 1;\nreturn total;\n',
    'const total = 2;\nreturn total;',
    '2\tconst total = 1;\n3\treturn total;',
  ],
  ['other space inside a line', 'one  two\n', 'one two', '1\tone  two'],
  ['other nesting', 'if a:\n    b\nc\n', 'if a:\n  b\n  c', 'is not in the file'],
  ['nothing alike', 'a\n', 'zebra', 'nor is anything like it'],
  ['no change', 'x\n', 'x', 'are the same'],
  ['an empty old_string', 'a\n', '', 'use write'],
  ['a binary file', 'a\0b', 'a', 'binary file'],
])('edit refuses %s, and leaves the file', async (_name, text, find, message) => {
  const { act, project } = await startChat({ files: { f: text } });
  expect(await act(edit('f', find, 'x'))).toEqual([{ failed: true, text: expect.stringContaining(message) }]);
  expect(project.read('f')).toBe(text);
});

test("the result shows the changed lines, and a reply's edits build on each other", async () => {
  const { act, project } = await startChat({ files: { f: lines('a b c d e f g h') } });
  const results = await act(
    edit('f', 'e', 'E'),
    edit('f', 'E\n', 'E\nE\n'),
    edit('f', 'E', 'x', { replace_all: true }),
  );
  expect(results[0].text).toBe('Edited f:\n3\tc\n4\td\n5\tE\n6\tf\n7\tg');
  expect(project.read('f')).toBe(lines('a b c d x x f g h'));
});

test.each([
  ['utf8', '\ufeff', 'utf8'],
  ['utf16le', '\ufeff', 'utf8'],
  ['utf16be', '\ufeff', 'gbk'],
  ['gbk', '', 'gbk'],
  ['shiftjis', '', 'shiftjis'],
])('%s is read, edited and written in its own encoding', async (encoding, mark, setting) => {
  const { act, project } = await startChat({
    files: { f: encoded(`${mark}表\r\n中\r\n`, encoding), ...configured(setting) },
  });
  const [shown] = await act(read('f'), edit('f', '表', '文'));
  expect(shown.text).toBe('1\t表\n2\t中');
  expect(project.bytes('f')).toEqual(encoded(`${mark}文\r\n中\r\n`, encoding));
  await act(write('f', '文\n上\n'));
  expect(project.bytes('f')).toEqual(encoded(`${mark}文\r\n上\r\n`, encoding));
});

test.each([
  ['utf8', 'c3a9'],
  ['utf8bom', 'efbbbfc3a9'],
  ['utf16le', 'fffee900'],
  ['windows1252', 'e9'],
])('a new file is made in %s', async (encoding, hex) => {
  const { act, project } = await startChat({ files: configured(encoding) });
  await act(write('deep/er/f', 'é'));
  expect(project.bytes('deep/er/f').toString('hex')).toBe(hex);
});

test('text that the encoding cannot hold is refused', async () => {
  const { act, project } = await startChat({ files: { f: raw('caf\xe9\n'), ...configured('iso88591') } });
  const refusal = { failed: true, text: expect.stringContaining('files.encoding') };
  expect(await act(edit('f', 'café', '中'), write('g', '中'))).toEqual([refusal, refusal]);
  expect(project.bytes('f')).toEqual(raw('caf\xe9\n'));
});

test('in a file of unknown encoding, ASCII changes go through byte for byte and no others do', async () => {
  const { act, project } = await startChat({ files: { f: raw('caf\xe9 one\ntwo\n') } });
  const results = await act(
    read('f'),
    edit('f', 'one', '1'),
    write('f', 'caf\ufffd 1\n2\n'),
    edit('f', '2', 'é'),
    write('f', 'caf\ufffd!\n'),
  );
  expect(results.map(({ text }) => text.includes('files.encoding'))).toEqual([false, false, false, true, true]);
  expect(project.bytes('f')).toEqual(raw('caf\xe9 1\n2\n'));
});

test('replace_all does not cut a Shift-JIS letter whose second byte is a backslash', async () => {
  const bytes = encoded('a\\b\n表\n', 'shiftjis');
  const { act, project } = await startChat({ files: { f: bytes } });
  expect((await act(edit('f', '\\', '/', { replace_all: true })))[0].text).toContain('second half of a letter');
  expect(project.bytes('f')).toEqual(bytes);
});

test('an edit keeps the mode, and goes through a link', async () => {
  const { act, project } = await startChat({ files: { f: 'a\n' } });
  fs.chmodSync(project.at('f'), 0o751);
  fs.symlinkSync('f', project.at('link'));
  await act(edit('link', 'a', 'b'));
  expect(treeOf(project.root)).toEqual({ f: '751 b\n', link: '-> f' });
});

test('files, links and binary files are moved and deleted, and come back', async () => {
  const { act, project, chat } = await startChat({ files: { 'old/run': '\0run', gone: 'x', kept: 'y' } });
  fs.chmodSync(project.at('old/run'), 0o700);
  fs.symlinkSync('kept', project.at('link'));
  const original = treeOf(project.root);
  await act(move('old/run', 'new/run'), remove('gone'), remove('link'), write('gone/child', 'z'));
  expect(treeOf(project.root)).toEqual({
    'new/run': '700 \0run',
    kept: original.kept,
    'gone/child': expect.stringContaining('z'),
  });
  expect(project.exists('old')).toBe(false);
  await chat.undo.revert(ALL);
  expect(treeOf(project.root)).toEqual(original);
});

test('a bad call gets its own clear message, and the good one beside it lands', async () => {
  const files = { a: 'a', b: 'b', 'dir/Name.ts': '', huge: 'x'.repeat(1_100_000) };
  const { act, project } = await startChat({ files, config: { maxFileMb: 1 } });
  fs.symlinkSync('loop', project.at('loop'));
  const cases = [
    [move('a', 'b'), 'b exists'],
    [move('a', 'b/c'), 'since b is a file'],
    [write('b/c/d', ''), 'since b is a file'],
    [move('dir', 'other'), 'is a folder'],
    [remove('dir'), 'is a folder'],
    [write('dir', ''), 'is a folder'],
    [remove('none'), 'does not exist'],
    [read('dir/name.js'), 'That folder has: Name.ts'],
    [read('huge'), 'maxFileMb'],
    [read('loop'), 'leads back to itself'],
    [read('a', { offset: 5 }), 'past the end'],
    [read('a\0'), 'zero byte'],
  ];
  const results = await act(...cases.map(([made]) => made), edit('a', 'a', 'A'));
  expect(results.slice(0, -1)).toEqual(
    cases.map(([, text]) => ({ failed: true, text: expect.stringContaining(text) })),
  );
  expect([project.read('a'), project.read('b')]).toEqual(['A', 'b']);
});

const code = (source) => ({ cell_type: 'code', execution_count: null, outputs: [], metadata: {}, source });
const layouts = [
  ['indented', (book) => `${JSON.stringify(book, null, 1)}\n`],
  ['tabs and CRLF', (book) => JSON.stringify(book, null, '\t').replaceAll('\n', '\r\n')],
  ['one line', (book) => JSON.stringify(book)],
];

test.each(layouts)('a notebook (%s) changes by cell, and keeps its layout', async (_name, layOut) => {
  const book = (...cells) =>
    layOut({ cells, nbformat: 4, nbformat_minor: 4 }).replace('"nbformat"', '"n": 1.0, "nbformat"');
  const [first, second] = [code(['a = "é"\n', 'b = 1']), { ...code('print(b)'), outputs: [{ text: ['1\n'] }] }];
  const { act, project } = await startChat({ files: { 'n.ipynb': book(first, second), ...configured('gbk') } });
  const cell = (number, action, source = undefined) =>
    call('notebook', { file_path: 'n.ipynb', cell: number, action, source });
  const expectAfter = async (made, ...cells) => {
    expect(await act(made)).toMatchObject([{ failed: false }]);
    expect(project.read('n.ipynb')).toBe(book(...cells));
  };

  expect((await act(read('n.ipynb')))[0].text).toBe(
    '1\t[cell 1: code]\n2\ta = "é"\n3\tb = 1\n4\t[cell 2: code]\n5\tprint(b)\n6\t[output]\n7\t1',
  );
  const [one, two] = [code(['a = "é"\n', 'é = 1']), { ...second, source: 'print(é)' }];
  await expectAfter(edit('n.ipynb', 'b', 'é', { replace_all: true }), one, two);
  await expectAfter(cell(3, 'insert_code', 'x\ny'), one, two, code(['x\n', 'y']));
  await expectAfter(cell(3, 'delete'), one, two);
  await expectAfter(cell(1, 'insert_code', 'x'), code(['x']), one, two);
  await expectAfter(cell(2, 'delete'), code(['x']), two);
  await expectAfter(cell(2, 'delete'), code(['x']));
  await expectAfter(cell(1, 'replace', '"z"'), code(['"z"']));
  await expectAfter(cell(1, 'delete'));
  await expectAfter(cell(1, 'insert_code', 'x'), code(['x']));
});

test('a notebook is never changed blindly or left invalid', async () => {
  const text = JSON.stringify({ cells: [code('same'), code(`same ${'x'.repeat(3000)}`)] });
  const { act, project } = await startChat({ files: { 'n.ipynb': text } });
  const replace = (cell) => call('notebook', { file_path: 'n.ipynb', cell, action: 'replace', source: '' });
  const cases = [
    [replace(1), 'Read all of n.ipynb first'],
    [read('n.ipynb'), '[cell 2: code]'],
    [replace(3), 'There is no cell 3'],
    [replace(2), 'too long'],
    [edit('n.ipynb', 'same', 'x'), 'in cells 1, 2'],
    [edit('n.ipynb', 'cell_type', 'x'), "not in any one cell's source"],
    [write('n.ipynb', '{"cells":[]}'), 'by cell'],
    [write('new.ipynb', 'print(1)'), 'not a valid notebook'],
  ];
  const results = await act(...cases.map(([made]) => made));
  expect(results.map((result) => result.text)).toEqual(cases.map(([, said]) => expect.stringContaining(said)));
  expect(project.read('n.ipynb')).toBe(text);
});
