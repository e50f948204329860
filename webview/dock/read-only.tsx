import type { VNode } from 'preact';
import { Icon } from '../controls/icon';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';

/** In place of the dock, while another window or terminal is at work on the chat. */
export function ReadOnly(): VNode {
  const chat = useChat();
  const { approvals, previews } = chat.status.value;
  const isWaiting = approvals.length > 0 || previews.some(({ open }) => open);
  return (
    <footer class="dock">
      <div class="notice read-only">
        <Icon name="lock" />
        <div>
          <div role="status">
            <strong>Read-only.</strong> This chat is {isWaiting ? 'waiting for you' : 'at work'} in another window or
            terminal.
          </div>
          <div class="buttons">
            <Button onClick={() => ask({ type: 'newChat' })}>New chat</Button>
            <Button onClick={() => ask({ type: 'openChat', chatId: chat.id })}>Check again</Button>
          </div>
        </div>
      </div>
    </footer>
  );
}
