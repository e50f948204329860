import type { VNode } from 'preact';
import { Icon } from '../controls/icon';
import { IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';

/** The messages that wait for the work to end. */
export function Queued(): VNode | null {
  const { queued, busy } = useChat().status.value;
  if (!queued.length) return null;
  return (
    <section class="queued" aria-label="Queued messages">
      <div class="caption">{busy ? 'Sent when the work is done' : 'Queued, and not sent'}</div>
      <ul>
        {queued.map(({ id, title }) => (
          <li key={id} class="bar">
            <span class="line" title={title}>
              <Icon name="list-ordered" />
              <span class="clipped" dir="auto">
                {title}
              </span>
            </span>
            <IconButton icon="arrow-up" label="Send now" onClick={() => ask({ type: 'sendQueued', id })} />
            <IconButton
              icon="edit"
              label="Take back to the composer"
              onClick={() => ask({ type: 'unqueue', id, edit: true })}
            />
            <IconButton icon="close" label="Remove from the queue" onClick={() => ask({ type: 'unqueue', id })} />
          </li>
        ))}
      </ul>
    </section>
  );
}
