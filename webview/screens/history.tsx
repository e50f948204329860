import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../src/protocol/count';
import type { HistoryRequest } from '../../src/protocol/history';
import type { ChatSummary } from '../../src/protocol/view';
import { TextInput } from '../controls/text-input';
import { IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { Notice } from '../transcript/notice';
import { dotted, timeAgo } from '../wording';
import { BackBar } from './back-bar';

interface HistoryProps {
  chats: ChatSummary[];
  warning: string | undefined;
  currentId: string | undefined;
  onBack: () => void;
}

function askFor(request: HistoryRequest): void {
  ask({ type: 'manageChats', request });
}

export function History({ chats, warning, currentId, onBack }: HistoryProps): VNode {
  const [query, setQuery] = useState('');
  const search = (text: string): void => {
    setQuery(text);
    askFor({ action: 'search', query: text });
  };
  const open = (chatId: string): void => (chatId === currentId ? onBack() : ask({ type: 'openChat', chatId }));
  const first = chats.find(({ problem }) => !problem);
  return (
    <>
      <BackBar label="Back to the chat" onBack={onBack}>
        <h1 class="clipped">History</h1>
        <IconButton icon="folder-opened" label="Import a chat" onClick={() => askFor({ action: 'import' })} />
      </BackBar>
      <div class="history-head">
        {warning && <Notice level="warning" text={warning} />}
        <div class="field">
          <TextInput
            label="Search chats"
            placeholder="Search titles and messages"
            value={query}
            onInput={search}
            onSubmit={() => first && open(first.id)}
          />
        </div>
      </div>
      {!chats.length && (
        <p class="history-empty muted" role="status">
          {query.trim() ? 'No chat has all of those words.' : 'There are no chats in this folder yet.'}
        </p>
      )}
      <ul class="history" aria-label="Chats">
        {chats.map((chat) => (
          <Entry key={chat.id} chat={chat} isCurrent={chat.id === currentId} onOpen={() => open(chat.id)} />
        ))}
      </ul>
    </>
  );
}

function Entry({ chat, isCurrent, onOpen }: { chat: ChatSummary; isCurrent: boolean; onOpen: () => void }): VNode {
  const { id: chatId, title, updatedAt, changedFiles, sessions, match, problem } = chat;
  const isAtWork = sessions.some(({ status }) => status === 'running');
  return (
    <li>
      <button type="button" title={title} aria-current={isCurrent} disabled={Boolean(problem)} onClick={onOpen}>
        <span class="clipped" dir="auto">
          {title || 'Untitled chat'}
        </span>{' '}
        {match && (
          <span class="caption history-match" dir="auto">
            {match}
          </span>
        )}{' '}
        <span class="caption">
          {dotted(
            isAtWork ? 'at work' : timeAgo(updatedAt, Date.now()),
            changedFiles > 0 && `${count(changedFiles, 'file')} changed`,
          )}
        </span>{' '}
        {problem && <span class="history-problem">{problem}</span>}
      </button>
      <div class="history-actions">
        {!problem && <IconButton icon="edit" label="Rename" onClick={() => askFor({ action: 'rename', chatId })} />}
        {!problem && <IconButton icon="export" label="Export" onClick={() => askFor({ action: 'export', chatId })} />}
        <IconButton icon="trash" label="Delete" onClick={() => askFor({ action: 'delete', chatId })} />
      </div>
    </li>
  );
}
