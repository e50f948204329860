import type { VNode } from 'preact';
import type { Scope } from '../../src/protocol/changes';
import { count } from '../../src/protocol/count';
import { ask } from '../host';
import { Icon } from './icon';
import { Button, IconButton } from './toolkit';

/** View and Revert for the changes of one request or one agent, if it has any. */
export function ChangeActions({ files, scope, owner }: { files: number; scope: Scope; owner: string }): VNode | null {
  if (!files) return null;
  return (
    <span class="actions">
      <Button
        look="quiet"
        label={`View ${owner}'s changes to ${count(files, 'file')}`}
        onClick={() => ask({ type: 'showChanges', scope })}
      >
        <Icon name="diff-multiple" />
        {count(files, 'file')}
      </Button>
      <IconButton icon="discard" label={`Revert ${owner}'s changes`} onClick={() => ask({ type: 'revert', scope })} />
    </span>
  );
}
