import type { ComponentChildren, VNode } from 'preact';
import { IconButton } from '../controls/toolkit';

interface BackBarProps {
  label: string;
  onBack: () => void;
  children: ComponentChildren;
}

export function BackBar({ label, onBack, children }: BackBarProps): VNode {
  return (
    <header class="back-bar">
      <IconButton icon="arrow-left" label={label} onClick={onBack} />
      {children}
    </header>
  );
}
