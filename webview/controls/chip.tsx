import './chip.css';
import type { ComponentChildren, VNode } from 'preact';
import type { Chip } from '../../src/protocol/chips';
import { chipLabel } from '../../src/protocol/mentions';
import { ask } from '../host';
import { ExactText } from './exact-text';
import { Icon } from './icon';

const ICONS: Record<Chip['kind'], string> = {
  file: 'file',
  text: 'quote',
  upload: 'attach',
  problems: 'error',
  terminal: 'terminal',
  diff: 'git-compare',
};

export function Chips({ children }: { children: ComponentChildren }): VNode {
  return (
    <ul class="chips" aria-label="Attachments">
      {children}
    </ul>
  );
}

interface ChipProps {
  chip: Chip;
  /** It follows the editor, and the user did not add it. */
  isImplicit?: boolean;
  problem?: string;
  onRemove?: () => void;
}

export function ChipItem({ chip, isImplicit, problem, onRemove }: ChipProps): VNode {
  const label = chipLabel(chip);
  const isFolder = chip.kind === 'file' && chip.path.endsWith('/');
  const open = chip.kind === 'file' && (() => ask({ type: 'openFile', file: chip.path, line: chip.lines?.first }));
  const content = (
    <>
      {chip.kind === 'upload' && chip.thumbnail && !problem ? (
        <img src={`data:image/webp;base64,${chip.thumbnail}`} alt="" />
      ) : (
        <Icon name={(problem && 'warning') || (isImplicit && 'eye') || (isFolder && 'folder') || ICONS[chip.kind]} />
      )}
      <span class="clipped">
        <ExactText text={open ? label.replace(/^.*[\\/](?=.)/, '') : label} />
      </span>
    </>
  );
  const title = isImplicit ? `${label}, from the editor` : label;
  return (
    <li class={`attachment${isImplicit ? ' implicit' : ''}${problem ? ' withheld' : ''}`} title={title}>
      {open && !isFolder ? (
        <button type="button" aria-label={`Open ${label}`} onClick={open}>
          {content}
        </button>
      ) : (
        <span>{content}</span>
      )}
      {onRemove && (
        <button type="button" class="remove" aria-label={`Remove ${label}`} title="Remove" onClick={onRemove}>
          <Icon name="close" />
        </button>
      )}
    </li>
  );
}
