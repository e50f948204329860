import { expect, test } from 'vitest';
import { without } from '../../../src/engine/language/new-errors';
import { call } from '../../support/model-server';
import { startChat } from '../../support/tutti';
import { objects, on } from '../hooks/driving';
import { rule } from '../permissions/driving';

test('with no editor the language tools say so, and never report a clean file', async () => {
  const { act } = await startChat({ files: { 'a.ts': 'const a: string = 1;\n' } });
  const results = await act(
    call('language', { action: 'diagnostics', file_path: 'a.ts' }),
    call('rename', { file_path: 'a.ts', line: 1, symbol: 'a', new_name: 'b' }),
  );
  const refusal = { text: expect.stringContaining('No language server can answer'), failed: true };
  expect(results).toEqual([refusal, refusal]);
});

test('an old error stays old when its line moves or changes, and a second of its kind is new', () => {
  const error = (line, text, message = 'Wrong type') => ({ file: 'a', line, text, message, severity: 'error' });
  const old = [error(1, 'first'), error(2, 'second', 'No such name')];
  const present = [error(1, 'added'), error(5, 'first'), error(6, 'second, edited', 'No such name')];
  expect(without(present, old)).toEqual([error(1, 'added')]);
});

const files = { 'a.ts': 'old\n', 'made/b.ts': 'old\n', 'made/c.js': 'old\n' };
const ports = ({ roots: [root] }) => {
  const changes = Object.keys(files).map((name) => ({ file: `${root.path}/${name}`, before: 'old\n', after: 'b\n' }));
  return { language: { rename: async () => changes, diagnose: async () => new Map(), mayFormat: () => false } };
};
const RENAME = call('rename', { file_path: 'a.ts', line: 1, symbol: 'old', new_name: 'b' });

test.each([
  ['deny edit "made"', { permissions: [rule('deny edit made')] }],
  ['A hook blocked', { hooks: { PreToolUse: [on('Edit', `if grep -q made/b.ts; then ${objects('No')}; fi`)] } }],
])('a rename that reaches a guarded file changes nothing: %s', async (told, config) => {
  const { act, project } = await startChat({ files, config, ports });
  const [{ text }] = await act(RENAME);
  expect([text, ...Object.keys(files).map(project.read)]).toEqual([
    expect.stringContaining(told),
    ...Object.values(files),
  ]);
});

test('a formatter runs on each file that a rename or a move has left', async () => {
  const format = `f=$(sed 's/.*"file_path":"\\([^"]*\\)".*/\\1/'); echo formatted >> "$f"`;
  const hooks = { PostToolUse: [on('Edit|Write', format, { if: 'Edit(*.ts)' })] };
  const { act, project } = await startChat({ files, ports, config: { editingMode: 'apply', hooks } });
  expect((await act(RENAME))[0].text).toContain('A hook then changed');
  expect(Object.keys(files).map(project.read)).toEqual(['b\nformatted\n', 'b\nformatted\n', 'b\n']);
  await act(call('move', { file_path: 'a.ts', new_path: 'd.ts' }), call('delete', { file_path: 'made/b.ts' }));
  expect(project.read('d.ts')).toBe('b\nformatted\nformatted\n');
  expect([project.exists('a.ts'), project.exists('made/b.ts')]).toEqual([false, false]);
});
