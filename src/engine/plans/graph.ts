import type { NodeState, PlanNode } from '../../protocol/team';
import { Problem } from '../problem';

const MOST_NODES = 200;

interface Fault {
  node: PlanNode;
  message: string;
}

export function checkGraph(nodes: readonly PlanNode[]): void {
  const fault = faultIn(nodes);
  if (fault) throw new Problem(`Nothing was run: ${fault.message}`);
}

/** Too many nodes, a repeated id, an unknown dependency or a cycle, by name. */
export function faultIn(nodes: readonly PlanNode[]): Fault | undefined {
  const extra = nodes[MOST_NODES];
  if (extra) return { node: extra, message: `a plan can have ${MOST_NODES} tasks, and this one has ${nodes.length}.` };
  const byId = new Map<string, PlanNode>();
  for (const node of nodes) {
    if (byId.has(node.id)) return { node, message: `two tasks have the id "${node.id}".` };
    byId.set(node.id, node);
  }
  const cleared = new Set<string>();
  const visit = (node: PlanNode, path: string[]): Fault | undefined => {
    const { id, dependsOn } = node;
    if (path.includes(id))
      return {
        node,
        message: `these tasks wait for each other: ${[...path.slice(path.indexOf(id)), id].join(' → ')}.`,
      };
    for (const other of cleared.has(id) ? [] : dependsOn) {
      const dependency = byId.get(other);
      if (!dependency) return { node, message: `"${id}" depends on "${other}", and no task has that id.` };
      const fault = visit(dependency, [...path, id]);
      if (fault) return fault;
    }
    cleared.add(id);
    return undefined;
  };
  return nodes.reduce<Fault | undefined>((fault, node) => fault ?? visit(node, []), undefined);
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
