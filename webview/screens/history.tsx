import type { VNode } from 'preact';
import type { ChatSummary } from '../../src/protocol/view';
import { ask } from '../host';
import { dotted, plural, timeAgo } from '../wording';
import { BackBar } from './back-bar';

interface HistoryProps {
  chats: ChatSummary[];
  currentId: string | undefined;
  onBack: () => void;
}

export function History({ chats, currentId, onBack }: HistoryProps): VNode {
  return (
    <>
      <BackBar label="Back to the chat" onBack={onBack}>
        <h1>History</h1>
      </BackBar>
      {!chats.length && <p class="history-empty muted">There are no chats in this folder yet.</p>}
      <ul class="history" aria-label="Chats">
        {chats.map(({ id: chatId, title, updatedAt, changedFiles, problem }) => (
          <li key={chatId}>
            <button
              type="button"
              title={title}
              aria-current={chatId === currentId}
              disabled={Boolean(problem)}
              onClick={chatId === currentId ? onBack : () => ask({ type: 'openChat', chatId })}
            >
              <span class="clipped" dir="auto">
                {title || 'Untitled chat'}
              </span>{' '}
              <span class="caption">
                {dotted(timeAgo(updatedAt, Date.now()), changedFiles > 0 && `${plural(changedFiles, 'file')} changed`)}
              </span>{' '}
              {problem && <span class="history-problem">{problem}</span>}
            </button>
          </li>
        ))}
      </ul>
    </>
  );
}
