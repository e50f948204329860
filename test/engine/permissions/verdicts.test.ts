import fs from 'node:fs';
import { expect, test } from 'vitest';
import { startJudging } from './judging';

const VERDICTS = { reads: 'allow', 'reads-but-asks': 'ask', asks: 'ask', denied: 'deny' };

const table = fs
  .readFileSync(new URL('verdicts.txt', import.meta.url), 'utf8')
  .split(/\r?\n\r?\n/)
  .slice(1)
  .flatMap((section) => {
    const [heading, ...lines] = section.trim().split(/\r?\n/);
    const [, dialect, label] = /^\[(\w+) ([\w-]+)\]/.exec(heading);
    return lines.map((line) => ({ dialect, label, command: line.replaceAll('⏎', '\n') }));
  });

test.each(['bash', 'powershell'])('every %s command in the table has its verdict', async (dialect) => {
  const { verdictOf } = await startJudging({ dialect });
  const wrong = [];
  for (const { command, label } of table.filter((row) => row.dialect === dialect)) {
    const verdict = await verdictOf(command);
    if (verdict !== VERDICTS[label]) wrong.push(`${command} → ${verdict}, not ${VERDICTS[label]}`);
  }
  expect(wrong).toEqual([]);
});

test('of the commands that only read, nine in ten run without asking', () => {
  const reading = table.filter(({ label }) => label.startsWith('reads'));
  expect(table.length).toBeGreaterThanOrEqual(150);
  expect(reading.filter(({ label }) => label === 'reads').length / reading.length).toBeGreaterThanOrEqual(0.9);
});
