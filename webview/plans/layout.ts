import { Graph, layout, type Point } from '@dagrejs/dagre';
import type { NodeView } from '../../src/protocol/view';

export interface Shape {
  /** The axis along which the plan flows. */
  flow: 'x' | 'y';
  /** Of a node. */
  width: number;
  height: number;
  /** Between neighbours, and between a node and one that depends on it. */
  gap: number;
  stride: number;
}

export interface Layout {
  width: number;
  height: number;
  /** Top left corners, by node. */
  corners: Map<string, Point>;
  edges: { from: string; to: string; path: string }[];
}

export function layOut(nodes: readonly Pick<NodeView, 'id' | 'dependsOn'>[], shape: Shape): Layout {
  const { flow, width, height, gap, stride } = shape;
  // Dagre keeps nodes in plain objects, where an id such as "constructor" would not be safe.
  const keys = new Map(nodes.map(({ id }, index) => [id, `node${index}`]));
  const keyOf = (id: string): string => keys.get(id) as string;
  const links = directLinks(nodes);
  const graph = new Graph().setGraph({
    rankdir: flow === 'x' ? 'LR' : 'TB',
    nodesep: gap,
    edgesep: gap,
    ranksep: stride,
  });
  // Where crossings leave it the choice, dagre puts the last first.
  for (const { id } of nodes.toReversed()) graph.setNode(keyOf(id), { width, height });
  for (const { from, to } of links.toReversed()) graph.setEdge(keyOf(from), keyOf(to), {});
  layout(graph);

  const centreOf = (id: string): Point => graph.node(keyOf(id));
  const reach = (flow === 'x' ? width : height) / 2;
  const moved = ({ x, y }: Point, by: number): Point => (flow === 'x' ? { x: x + by, y } : { x, y: y + by });
  const edges = links.map(({ from, to }) => {
    // Every other point lies level with a row of nodes, which the edge must pass straight.
    const points: Point[] = graph.edge(keyOf(from), keyOf(to)).points.slice(1, -1);
    const passes = points.filter((_, index) => index % 2);
    const stops = [...passes, centreOf(to)].map((centre) => moved(centre, -reach));
    const starts = [centreOf(from), ...passes].map((centre) => moved(centre, reach));
    const curves = starts.map((start, index) => {
      const stop = stops[index] as Point;
      const through = [moved(start, stride / 2), moved(stop, -stride / 2), stop];
      return `${index ? 'L' : 'M'}${start.x} ${start.y}C${through.map(({ x, y }) => `${x} ${y}`).join(' ')}`;
    });
    return { from, to, path: curves.join('') };
  });
  const corners = new Map(
    nodes.map(({ id }) => [id, { x: centreOf(id).x - width / 2, y: centreOf(id).y - height / 2 }]),
  );
  return { width: graph.graph().width, height: graph.graph().height, corners, edges };
}

/** A dependency that another already implies would only add a line to read, and time to the layout. */
function directLinks(nodes: readonly Pick<NodeView, 'id' | 'dependsOn'>[]): { from: string; to: string }[] {
  const parents = new Map(nodes.map(({ id, dependsOn }) => [id, dependsOn]));
  return nodes.flatMap(({ id: to, dependsOn }) => {
    const implied = new Set(dependsOn.flatMap((id) => parents.get(id) ?? []));
    for (const id of implied) for (const parent of parents.get(id) ?? []) implied.add(parent);
    return dependsOn.filter((from) => !implied.has(from)).map((from) => ({ from, to }));
  });
}
