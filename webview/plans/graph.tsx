import './plans.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { NodeView } from '../../src/protocol/view';
import { onFirstUse } from '../on-first-use';
import type { Shape } from './layout';

const layouts = onFirstUse(() => import('./layout'));

/** Smaller than this, a graph scrolls. */
const SMALLEST_SCALE = 0.3;

interface GraphProps {
  nodes: NodeView[];
  shape: Shape;
  /** Times the size at which it fits. */
  zoom?: number;
  children: (node: NodeView) => VNode;
}

/** A plan's tasks, each after those that it depends on. Nothing moves while only their states change. */
export function Graph({ nodes, shape, zoom = 1, children }: GraphProps): VNode {
  const layOut = layouts()?.layOut;
  const structure = JSON.stringify(nodes.map(({ id, dependsOn }) => [id, dependsOn]));
  const layout = useMemo(() => layOut?.(nodes, shape), [layOut, structure, shape.width]);
  const frame = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(Number.POSITIVE_INFINITY);
  useLayoutEffect(() => {
    const sizes = new ResizeObserver(([size]) => size?.contentRect.width && setRoom(size.contentRect.width));
    sizes.observe(frame.current as HTMLElement);
    return () => sizes.disconnect();
  }, []);
  if (!layout) return <div ref={frame} class="graph" />;
  const { width, height, corners, edges } = layout;
  const scale = zoom * Math.max(SMALLEST_SCALE, Math.min(1, room / width));
  const done = new Set(nodes.flatMap(({ id, state }) => (state === 'completed' ? id : [])));
  return (
    <div ref={frame} class="graph">
      <div style={{ width: `${width}px`, height: `${height}px`, zoom: String(scale) }}>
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
