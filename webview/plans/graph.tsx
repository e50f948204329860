import './plans.css';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { NodeView } from '../../src/protocol/view';
import { onFirstUse } from '../on-first-use';
import type { Shape } from './layout';

const layouts = onFirstUse(() => import('./layout'));

interface GraphProps {
  nodes: NodeView[];
  shape: Shape;
  zoom?: number;
  children: (node: NodeView) => VNode;
}

/** A plan's tasks, each after those that it depends on. Nothing moves while only their states change. */
export function Graph({ nodes, shape, zoom, children }: GraphProps): VNode {
  const layOut = layouts()?.layOut;
  const structure = JSON.stringify(nodes.map(({ id, dependsOn }) => [id, dependsOn]));
  const layout = useMemo(() => layOut?.(nodes, shape), [layOut, structure, shape]);
  if (!layout) return <div class="graph" />;
  const { width, height, corners, edges } = layout;
  const done = new Set(nodes.flatMap(({ id, state }) => (state === 'completed' ? id : [])));
  return (
    <div class="graph">
      <div style={{ width: `${width}px`, height: `${height}px`, zoom: String(zoom ?? 1) }}>
        <svg width={width} height={height} aria-hidden="true">
          <marker id="arrow" viewBox="0 0 6 6" refX="6" refY="3" markerWidth="5" markerHeight="5" orient="auto">
            <path d="M0 0L6 3L0 6z" />
          </marker>
          {edges.map(({ from, path }) => (
            <path key={path} class={done.has(from) ? 'edge edge-met' : 'edge'} d={path} marker-end="url(#arrow)" />
          ))}
        </svg>
        <ul aria-label="Graph">
          {nodes.map((node) => {
            const { x, y } = corners.get(node.id) ?? { x: 0, y: 0 };
            const place = { left: `${x}px`, top: `${y}px`, width: `${shape.width}px`, height: `${shape.height}px` };
            return (
              <li key={node.id} class={`graph-node node-${node.state}`} style={place}>
                {children(node)}
              </li>
            );
          })}
        </ul>
      </div>
    </div>
  );
}
