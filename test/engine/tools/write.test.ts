import { expect, test } from 'vitest';
import { startChat } from '../../support/tutti';
import { edit, lines, move, read, write } from '../changes/driving';

const start = (text = lines('a b c d')) => startChat({ files: { f: text } });
const refusal = (words) => ({ failed: true, text: expect.stringContaining(words) });

test('read numbers lines from 1, pages, and lists a folder', async () => {
  const { act } = await startChat({ files: { f: lines('a b c'), empty: '', 'dir/x': '' } });
  const results = await act(read('f', { offset: 2, limit: 1 }), read('empty'), read('.'));
  expect(results.map(({ text }) => text)).toEqual([
    '2\tb\n[Lines 2-2 of 3. Continue with offset 3.]',
    '(empty file)',
    'dir/\nempty\nf',
  ]);
});

test.each([
  ['nothing', []],
  ['its start', [read('f', { limit: 2 })]],
  ['its end', [read('f', { offset: 2 })]],
  ['pages with a gap', [read('f', { limit: 1 }), read('f', { offset: 3 })]],
])('write is refused after reading %s', async (_name, reads) => {
  const { act, project } = await start();
  for (const made of reads) await act(made);
  expect(await act(write('f', 'x'))).toEqual([refusal('have not read all of it')]);
  expect(project.read('f')).toBe(lines('a b c d'));
});

test('pages add up to the whole, unless the file changed between them', async () => {
  const { act, project } = await start();
  await act(read('f', { limit: 2 }));
  project.write('f', lines('A b c d'));
  await act(read('f', { offset: 3 }));
  expect(await act(write('f', 'x'))).toMatchObject([{ failed: true }]);
  await act(read('f', { limit: 2 }));
  await act(read('f', { offset: 3 }));
  await act(write('f', 'x'));
  expect(project.read('f')).toBe('x');
});

test('write does not lose the end of a line that read had clipped', async () => {
  const long = `${'x'.repeat(3000)}END`;
  const { act, project } = await start(`a\n${long}\n`);
  const [{ text }] = await act(read('f'));
  expect(text).not.toContain('END');
  expect(await act(write('f', text.replace(/^\d+\t/gm, '').replace('a', 'b')))).toEqual([refusal('too long')]);
  await act(edit('f', 'a', 'b'));
  expect(await act(write('f', 'c'))).toEqual([refusal('too long')]);
  expect(project.read('f')).toBe(`b\n${long}\n`);
});

test('an agent knows what it wrote, edited and moved', async () => {
  const { act, project } = await start();
  await act(write('new', `a${'x'.repeat(3000)}`));
  await act(edit('new', 'a', 'b'));
  await act(move('new', 'moved'));
  await act(write('moved', 'c'));
  expect(project.read('moved')).toBe('c');
});

test('a stale write is merged with the other change, each time, and the model is shown it', async () => {
  const { act, project } = await start();
  await act(read('f'));
  project.write('f', lines('a user c d'));
  expect((await act(write('f', lines('a b C d'))))[0].text).toMatch(/this was kept:.*-b\n\+user/s);
  await act(write('f', lines('A b C d')));
  expect(project.read('f')).toBe(lines('A user C d'));
});

test('a write of what the user has reverted is refused, not reported as written', async () => {
  const { act, chat, project } = await start();
  await act(read('f'), write('f', lines('a B c d')));
  await chat.undo.revert({ kind: 'all' });
  expect(await act(write('f', lines('a B c d')))).toEqual([refusal('Not written')]);
  await act(read('f'), write('f', lines('a B c d')));
  expect(project.read('f')).toBe(lines('a B c d'));
});

test('a stale write on the same line is refused with the conflict, and a stale edit that matches goes through', async () => {
  const { act, project } = await start();
  await act(read('f'));
  project.write('f', lines('a b+user c d'));
  expect(await act(write('f', lines('a B c d')))).toEqual([refusal('+b+user')]);
  await act(edit('f', 'b', 'B'));
  expect(project.read('f')).toBe(lines('a B+user c d'));
});

test('write keeps the endings of the lines that stay', async () => {
  const { act, project } = await start('a\r\nb\nc\r\n');
  await act(read('f'), write('f', lines('a b C d')));
  expect(project.read('f')).toBe('a\r\nb\nC\r\nd\r\n');
});
