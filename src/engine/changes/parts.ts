import type { Change } from '../../protocol/changes';

/** The ids of a change's parts, in the order of its splices. */
export function partsOf(change: Change): string[] {
  return Array.from({ length: change.splices.length || 1 }, (_, index) => `${change.id}.${index}`);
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
