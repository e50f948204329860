import type { VNode } from 'preact';
import { IconButton } from './toolkit';

interface ZoomProps {
  /** From the smallest. */
  levels: readonly number[];
  zoom: number;
  onZoom: (zoom: number) => void;
}

export function Zoom({ levels, zoom, onZoom }: ZoomProps): VNode {
  const at = levels.indexOf(zoom);
  return (
    <span class="actions">
      <IconButton icon="zoom-out" label="Zoom out" onClick={() => onZoom(levels[at - 1] ?? zoom)} />
      <IconButton icon="zoom-in" label="Zoom in" onClick={() => onZoom(levels[at + 1] ?? zoom)} />
    </span>
  );
}
