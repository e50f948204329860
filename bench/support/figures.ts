// A benchmark is a test that checks its own work and reports figures. `npm run bench` prints them as one table.
import fs from 'node:fs';

/** Adds a row to the table. */
export function report(name, value, unit = 'ms') {
  const shown = value >= 100 ? Math.round(value) : Number(value.toPrecision(3));
  fs.appendFileSync(process.env.TUTTI_BENCH_FIGURES, `${JSON.stringify({ name, value: shown, unit })}\n`);
}

export function percentile(values, share) {
  return values.toSorted((left, right) => left - right)[Math.floor((values.length - 1) * share)];
}

export const median = (values) => percentile(values, 0.5);

export async function millisecondsOf(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
