import type { Signal } from '@preact/signals';
import { count } from '../../src/protocol/count';
import type { Row } from '../../src/protocol/view';

/** Tools that only look at the code, with what a call counts as. */
const LOOKS: Record<string, 'read' | 'search'> = { read: 'read', glob: 'search', grep: 'search', language: 'search' };

/** Two or more reads and searches in a row, with any thinking between them. */
export interface Run {
  id: string;
  rows: Signal<Row>[];
}

type Item = Signal<Row> | Run;

export function isRun(item: Item): item is Run {
  return 'rows' in item;
}

function lookOf(row: Row): string | undefined {
  return row.kind === 'tool' && Object.hasOwn(LOOKS, row.name) ? LOOKS[row.name] : undefined;
}

/** Each run becomes one item. An open one is followed by its rows, so that only those in view are drawn. */
export function foldRuns(rows: readonly Signal<Row>[], isOpen: (id: string) => boolean): Item[] {
  const items: Item[] = [];
  for (let start = 0; start < rows.length; ) {
    const first = rows[start] as Signal<Row>;
    let end = start + 1;
    for (let next = end; lookOf(first.peek()) && next < rows.length; next++) {
      const row = (rows[next] as Signal<Row>).peek();
      if (lookOf(row)) end = next + 1;
      else if (row.kind !== 'thinking') break;
    }
    const run = { id: `run/${first.peek().id}`, rows: rows.slice(start, end) };
    if (run.rows.length === 1) items.push(first);
    else items.push(run, ...(isOpen(run.id) ? run.rows : []));
    start = end;
  }
  return items;
}

/** Such as "Read 3 files, searched twice". */
export function describeRun(rows: readonly Row[]): string {
  const files = new Set(rows.flatMap((row) => (row.kind === 'tool' && lookOf(row) === 'read' ? row.subject : [])));
  const searches = rows.filter((row) => lookOf(row) === 'search').length;
  const often = ['', 'once', 'twice'][searches] ?? count(searches, 'time');
  if (!files.size) return `Searched ${often}`;
  return `Read ${count(files.size, 'file')}${often && `, searched ${often}`}`;
}
