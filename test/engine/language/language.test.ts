import { expect, test } from 'vitest';
import { without } from '../../../src/engine/language/new-errors';
import { call } from '../../support/model-server';
import { startChat } from '../../support/tutti';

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
