import { signal } from '@preact/signals';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { LiveView } from '../../src/engine/session/live-view';
import { fileLinkInCode, splitAtFileLinks } from '../../webview/markdown/file-links';
import { GrowingText } from '../../webview/markdown/growing-text';
import { describeRun, foldRuns, isRun } from '../../webview/transcript/runs';
import { dice } from '../soak/dice';
import { call, calls } from '../support/model-server';
import { startChat } from '../support/tutti';

test('reads and searches in a row fold into one line, which anything but thinking ends', () => {
  const rows = ['read a', 'thinking', 'grep x', 'read a', 'read b', 'thinking', 'edit a', 'read c', 'text'].map(
    (id) => {
      const [name, subject] = id.split(' ');
      return signal({ id, kind: subject ? 'tool' : name, name, subject });
    },
  );
  const shown = (isOpen) =>
    foldRuns(rows, () => isOpen).map((item) =>
      isRun(item) ? describeRun(item.rows.map((row) => row.value)) : item.value.id,
    );
  expect(shown(false)).toEqual(['Read 2 files, searched once', 'thinking', 'edit a', 'read c', 'text']);
  expect(shown(true)).toEqual(['Read 2 files, searched once', ...rows.map((row) => row.value.id)]);
});

test.each([
  ['See src/cart.ts:12, and (b.py:3-9).', ['src/cart.ts 12', 'b.py 3']],
  ['C:\\work\\a.cs:7:20 and app/[id]/page.tsx#L4', ['C:\\work\\a.cs 7', 'app/[id]/page.tsx 4']],
  ['在 文档/说明.md:2 里', ['文档/说明.md 2']],
  ['错误在src/a.ts:3里', ['src/a.ts 3']],
  ['At 10:30, 127.0.0.1:8080, v1.2:3, ftp://host.example:21 and \\\\host\\a.ts:1 or //host/a.ts:1', []],
])('the file links in %j', (text, expected) => {
  const pieces = splitAtFileLinks(text);
  expect(pieces.flatMap(({ link }) => (link ? `${link.file} ${link.line}` : []))).toEqual(expected);
  expect(pieces.map((piece) => piece.text).join('')).toBe(text);
});

test('a reply that streams reads at each character as it would whole', () => {
  const parser = new MarkdownIt();
  const { pick } = dice('markdown');
  const prose = ['', '', '', 'words', '# Title', '#1', '===', '---', '> quote', '[link]', '[link]: /a', '"title"'];
  const nested = ['1. one', '2. two', '- item', '  more', '    code', '```', '```js', 'a | b', '- | -', '--|--x'];
  for (let run = 0; run < 300; run++) {
    const reply = Array.from({ length: 16 }, () => pick([...prose, ...nested])).join(pick(['\n', '\r\n']));
    const growing = new GrowingText(parser);
    const texts = [...Array.from(reply, (_, end) => reply.slice(0, end + 1)), 'Another attempt.'];
    const streamed = texts.map((text) => parser.renderer.render(growing.blocksOf(text).flat(), parser.options, {}));
    expect(streamed, JSON.stringify(reply)).toEqual(texts.map((text) => parser.render(text)));
  }
});

test('only the end of a reply is parsed again as it grows', () => {
  const growing = new GrowingText(new MarkdownIt());
  const before = growing.blocksOf('A paragraph.\n\n'.repeat(50));
  const after = growing.blocksOf(`${'A paragraph.\n\n'.repeat(50)}More`);
  expect(after.filter((block) => !before.includes(block))).toHaveLength(3);
});

test('in code, a name is a link only with a folder or a line', () => {
  const codes = ['src/a.ts', 'a.ts:3', 'cart.total', 'a / b.c'];
  expect(codes.filter(fileLinkInCode)).toEqual(['src/a.ts', 'a.ts:3']);
});

test("a request's summary counts its children, and only the commands after the last edit", async () => {
  const bash = (command) => call('bash', { command });
  const { chat } = await startChat({
    script: {
      LEAD: [calls(call('task', { agent: 'coder', description: 'CHILD' })), calls(bash('exit 3'))],
      CHILD: [calls(bash('echo early'), call('write', { file_path: 'a.txt', content: 'one\n' }), bash('cat a.txt'))],
    },
  });
  await chat.send('LEAD');
  await chat.send('Thanks');
  const { rows } = new LiveView(
    chat.log,
    () => chat.choices(),
    () => {},
  ).snapshot();
  const [first, second, ...others] = rows.filter(({ kind }) => kind === 'closing');
  const [worked, thanked] = chat.log.state.requests;
  const checks = [
    { command: 'cat a.txt', exitCode: 0 },
    { command: 'exit 3', exitCode: 3 },
  ];
  expect(first).toMatchObject({ requestIds: [worked], edited: true, checks });
  expect(second).toMatchObject({ requestIds: [thanked], edited: false, checks: [] });
  expect([others, rows.at(-1)]).toEqual([[], second]);
  expect(first.cost + second.cost).toBeCloseTo(chat.log.state.spent.dollars, 9);
  expect(first.workedMs + second.workedMs).toBeCloseTo(chat.log.state.workedMs);
});
