import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call } from '../../support/model-server';
import { startChat } from '../../support/tutti';
import { smallWindow, times, words } from './driving';

const printing = (file) => call('bash', { command: `cat ${file}` });
const savedIn = (text) => /are in (.*): grep it/.exec(text)[1];

test('a long output keeps both ends, and the whole can be searched and paged', async () => {
  const long = times(5000, (index) => `row ${index}`).join('\n');
  const { act } = await startChat({ files: { long } });
  const [{ text }] = await act(printing('long'));
  expect(text).toMatch(/^row 0\n.*have a researcher go through it.*row 4999\nExit code 0\.$/s);
  expect(text).not.toContain('row 2500');
  const whole = savedIn(text);
  expect(fs.readFileSync(whole, 'utf8')).toContain(long);
  const [found, page] = await act(
    call('grep', { pattern: 'row 2500', path: whole }),
    call('read', { file_path: whole, offset: 2501, limit: 1 }),
  );
  expect(found.text).toContain('2501:row 2500');
  expect(page.text).toContain('2501\trow 2500');
});

test('the limit is in bytes, and no character is cut in two', async () => {
  const { act } = await startChat({ files: { wide: `a${'漢😀'.repeat(10_000)}` } });
  const [{ text }] = await act(printing('wide'));
  expect(Buffer.byteLength(text)).toBeLessThan(50_000);
  expect(text).not.toContain('\ufffd');
});

test('in a small window a read is a smaller page, not a cut one', async () => {
  const { act } = await startChat({ files: { long: words(10_000) }, config: smallWindow(16_000) });
  const [{ text }] = await act(call('read', { file_path: 'long' }));
  expect(text.length).toBeLessThan(11_500);
  expect(text).toMatch(/Continue with offset \d+\.\]$/);
  expect(text).not.toContain('left out');
});
