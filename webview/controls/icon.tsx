import type { VNode } from 'preact';

/** A codicon. It is decoration, unless it has a label. */
export function Icon({ name, label }: { name: string; label?: string }): VNode {
  const classes = `codicon codicon-${name}`;
  return label ? <i class={classes} role="img" aria-label={label} title={label} /> : <i class={classes} aria-hidden />;
}
