// Runs bench/*.ts, or those whose names are given, and prints what they measured. Those named editor-* need one.
import fs from 'node:fs';
import os from 'node:os';
import { build, inCheckout, runTests } from './checkout';
import { installForTests } from './editor/test-profile';

interface Figure {
  name: string;
  value: number;
  unit: string;
}

const figuresFile = inCheckout('build', 'figures.jsonl');

function printFigures(): void {
  const lines = fs.readFileSync(figuresFile, 'utf8').split('\n').filter(Boolean);
  const figures = lines.map((line): Figure => JSON.parse(line));
  const width = Math.max(0, ...figures.map(({ name }) => name.length));
  console.log(`\n${os.availableParallelism()} × ${os.cpus()[0]?.model}, Node ${process.versions.node}\n`);
  for (const { name, value, unit } of figures)
    console.log(`${name.padEnd(width)} ${String(value).padStart(9)} ${unit}`);
}

const names = process.argv.slice(2);
build();
if (!names.length || names.some((name) => name.includes('editor'))) await installForTests();
fs.writeFileSync(figuresFile, '');
process.env.TUTTI_BENCH_FIGURES = figuresFile;
// What was measured is worth seeing even if one benchmark failed.
process.on('exit', printFigures);
runTests('bench', names);
