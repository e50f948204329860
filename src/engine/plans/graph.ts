import type { NodeState, PlanNode } from '../../protocol/team';
import { Problem } from '../problem';

export const MOST_NODES = 200;

/** Refuses a repeated id, an unknown dependency and a cycle, by name. */
export function checkGraph(nodes: readonly PlanNode[]): void {
  if (nodes.length > MOST_NODES)
    throw new Problem(`A plan can have ${MOST_NODES} tasks, and this one has ${nodes.length}.`);
  const byId = new Map<string, PlanNode>();
  for (const node of nodes) {
    if (byId.has(node.id)) throw new Problem(`Nothing was run: two tasks have the id "${node.id}".`);
    byId.set(node.id, node);
  }
  const cleared = new Set<string>();
  const visit = ({ id, dependsOn }: PlanNode, path: string[]): void => {
    if (path.includes(id)) {
      throw new Problem(
        `Nothing was run: these tasks wait for each other: ${[...path.slice(path.indexOf(id)), id].join(' → ')}.`,
      );
    }
    for (const other of cleared.has(id) ? [] : dependsOn) {
      const dependency = byId.get(other);
      if (!dependency) throw new Problem(`Nothing was run: "${id}" depends on "${other}", and no task has that id.`);
      visit(dependency, [...path, id]);
    }
    cleared.add(id);
  };
  for (const node of nodes) visit(node, []);
}

/** For each node, how many nodes are on the longest path from it to an end, itself included. */
export function remainingPaths(nodes: readonly PlanNode[]): Map<string, number> {
  const lengths = new Map<string, number>();
  const lengthOf = (id: string): number => {
    let length = lengths.get(id);
    if (length === undefined) {
      length =
        1 + Math.max(0, ...nodes.filter(({ dependsOn }) => dependsOn.includes(id)).map((next) => lengthOf(next.id)));
      lengths.set(id, length);
    }
    return length;
  };
  for (const { id } of nodes) lengthOf(id);
  return lengths;
}

/** The state that a node which has not run gets from those that it depends on. */
export function stateFrom(dependencies: readonly NodeState[]): 'blocked' | 'ready' | 'skipped' {
  if (dependencies.some((state) => state === 'failed' || state === 'skipped')) return 'skipped';
  return dependencies.every((state) => state === 'completed') ? 'ready' : 'blocked';
}
