import type { Change } from '../../protocol/changes';

/** Every view of a change asks for its parts, and a large one has tens of thousands. */
const known = new WeakMap<Change, string[]>();

/**
 * A part is the smallest thing that can be accepted or undone: one run of changed lines (a splice), or a whole change
 * that has no lines, as to a binary file. This gives the ids of a change's parts, in the order of its splices.
 */
export function partsOf(change: Change): readonly string[] {
  const parts =
    known.get(change) ?? Array.from({ length: change.splices.length || 1 }, (_, at) => `${change.id}.${at}`);
  known.set(change, parts);
  return parts;
}

/** Keeps the order within each file. */
export function byFile<Item extends { file: string }>(items: readonly Item[]): Map<string, [Item, ...Item[]]> {
  const groups = new Map<string, [Item, ...Item[]]>();
  for (const item of items) {
    const group = groups.get(item.file);
    if (group) group.push(item);
    else groups.set(item.file, [item]);
  }
  return groups;
}
