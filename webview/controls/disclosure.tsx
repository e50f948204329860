import type { ComponentChildren, VNode } from 'preact';
import type { Fold } from '../state/context';
import { Icon } from './icon';

/** The line that folds and unfolds what follows it. */
export function Disclosure({ fold, children }: { fold: Fold; children: ComponentChildren }): VNode {
  return (
    <button type="button" class="line" aria-expanded={fold.open} onClick={fold.toggle}>
      <Icon name={fold.open ? 'chevron-down' : 'chevron-right'} />
      {children}
    </button>
  );
}
