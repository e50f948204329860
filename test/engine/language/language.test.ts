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

test.each([
  ['deny edit "made"', { permissions: [rule('deny edit made')] }],
  ['A hook blocked', { hooks: { PreToolUse: [on('Edit', `if grep -q made/b.ts; then ${objects('No')}; fi`)] } }],
])('a rename that reaches a guarded file changes nothing: %s', async (told, config) => {
  const files = { 'a.ts': 'old\n', 'made/b.ts': 'old\n' };
  const ports = ({ roots: [root] }) => {
    const changes = Object.keys(files).map((name) => ({ file: `${root.path}/${name}`, before: 'old\n', after: 'b\n' }));
    return { language: { rename: async () => changes, diagnose: async () => new Map(), mayFormat: () => false } };
  };
  const { act, project } = await startChat({ files, config, ports });
  const [{ text }] = await act(call('rename', { file_path: 'a.ts', line: 1, symbol: 'old', new_name: 'b' }));
  expect([text, ...Object.keys(files).map(project.read)]).toEqual([expect.stringContaining(told), 'old\n', 'old\n']);
});
