import type { VNode } from 'preact';
import { Icon } from '../controls/icon';
import { Button, IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';

/** The commands that are running in the background. */
export function Jobs(): VNode | null {
  const chat = useChat();
  const { jobs } = chat.status.value;
  if (!jobs.length) return null;
  return (
    <ul class="shelf jobs" aria-label="Background jobs">
      {jobs.map(({ name, command, sessionId }) => (
        <li key={name} title={`Started by ${chat.nameOf(sessionId)}: ${command}`}>
          <Icon name="terminal" />
          <code class="clipped">{command}</code>
          <Button look="quiet" label={`Show the output of ${name}`} onClick={() => ask({ type: 'showJob', name })}>
            Output
          </Button>
          <IconButton icon="stop-circle" label={`Stop ${name}`} onClick={() => ask({ type: 'stopJob', name })} />
        </li>
      ))}
    </ul>
  );
}
