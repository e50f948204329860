import type { VNode } from 'preact';
import type { Scope } from '../../src/protocol/changes';
import { count } from '../../src/protocol/count';
import type { ChangedFile } from '../../src/protocol/view';
import { Disclosure } from '../controls/disclosure';
import { LineCounts } from '../controls/line-counts';
import { IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat, useFold } from '../state/context';
import { dotted } from '../wording';
import { FileLine } from './file-line';

const ALL: Scope = { kind: 'all' };

/** What the chat's agents have changed in the workspace. */
export function Changes(): VNode | null {
  const { changes, canRedo } = useChat().status.value;
  const fold = useFold('changes', true);
  if (!changes.length && !canRedo) return null;
  const total = (side: 'added' | 'removed'): number => changes.reduce((sum, file) => sum + file[side], 0);
  return (
    <section class="shelf" aria-label="Changes">
      <div class="bar">
        {changes.length ? (
          <Disclosure fold={fold}>
            <span class="clipped">{count(changes.length, 'file')} changed</span>{' '}
            <LineCounts added={total('added')} removed={total('removed')} />
          </Disclosure>
        ) : (
          <span class="line muted">All changes are reverted</span>
        )}
        <span class="actions">
          {canRedo && (
            <IconButton
              icon="redo"
              label="Redo"
              hint="Redo what was last reverted"
              onClick={() => ask({ type: 'redo' })}
            />
          )}
          {changes.length > 0 && (
            <IconButton
              icon="diff-multiple"
              label="View all changes"
              onClick={() => ask({ type: 'showChanges', scope: ALL })}
            />
          )}
          {changes.length > 0 && (
            <KeepOrRevert name="all" scope={ALL} pending={changes.some(({ pending }) => pending)} />
          )}
        </span>
      </div>
      {fold.open && changes.length > 0 && (
        <ul class="shelf-body">
          {changes.map((file) => (
            <Change key={file.file} file={file} />
          ))}
        </ul>
      )}
    </section>
  );
}

function Change({ file }: { file: ChangedFile }): VNode {
  const scope: Scope = { kind: 'file', file: file.file };
  return (
    <FileLine
      file={file}
      note={dotted(file.pending && 'pending', file.duringCommand && 'during a command')}
      onOpen={() => ask({ type: 'showChanges', scope })}
    >
      <KeepOrRevert name={file.label} scope={scope} pending={file.pending} />
    </FileLine>
  );
}

function KeepOrRevert({ name, scope, pending }: { name: string; scope: Scope; pending: boolean }): VNode {
  return (
    <span class="actions">
      {pending && <IconButton icon="check" label={`Keep ${name}`} onClick={() => ask({ type: 'keep', scope })} />}
      <IconButton icon="discard" label={`Revert ${name}`} onClick={() => ask({ type: 'revert', scope })} />
    </span>
  );
}
