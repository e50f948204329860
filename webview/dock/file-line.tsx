import type { ComponentChildren, VNode } from 'preact';
import type { FileView } from '../../src/protocol/view';
import { ExactText } from '../controls/exact-text';
import { Icon } from '../controls/icon';
import { LineCounts } from '../controls/line-counts';
import { useChat } from '../state/context';
import { dotted } from '../wording';

const ICONS: Record<FileView['kind'], string> = {
  added: 'diff-added',
  modified: 'diff-modified',
  deleted: 'diff-removed',
};

interface FileLineProps {
  file: FileView;
  note?: string | false;
  onOpen: () => void;
  /** What can be done with the file. */
  children?: ComponentChildren;
}

export function FileLine({ file, note, onOpen, children }: FileLineProps): VNode {
  const chat = useChat();
  const nameStart = file.label.search(/[^/\\]*$/);
  const authors = file.authors.map(({ sessionId }) => chat.nameOf(sessionId)).join(', ');
  const about = dotted(authors, note);
  return (
    <li class={`bar file file-${file.kind}`}>
      <button type="button" class="line" title={dotted(file.label, file.kind, about)} onClick={onOpen}>
        <Icon name={ICONS[file.kind]} label={`View ${file.kind}`} />
        <span class="file-text">
          <span class="file-path">
            <span class="clipped muted">
              <ExactText text={file.label.slice(0, nameStart)} />
            </span>
            <span class="clipped file-name">
              <ExactText text={file.label.slice(nameStart)} />
            </span>
          </span>
          <span class="caption">{about}</span>
        </span>
        <LineCounts added={file.added} removed={file.removed} />
      </button>
      {children}
    </li>
  );
}
