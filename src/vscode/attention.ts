import * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import type { ChatEvent } from '../protocol/events';
import type { CurrentChat } from './current-chat';
import { inert, reporting } from './errors';
import type { Panel } from './panel';

function questionsIn({ log: { state } }: Chat): number {
  return state.approvals.size + state.previews.open().length;
}

/** Tells the user that an agent is waiting, with a badge and, if the chat is out of sight, a notification. */
export function callForAttention(current: CurrentChat, panel: Panel): vscode.Disposable {
  const updateBadge = (): void => {
    const chats = new Set([...(current.engine?.chats.busy() ?? []), ...(current.chat ? [current.chat] : [])]);
    panel.setBadge([...chats].reduce((sum, chat) => sum + questionsIn(chat), 0));
  };

  const notify = async (chat: Chat, event: ChatEvent): Promise<void> => {
    const isOutOfSight = chat !== current.chat || (!panel.isVisible && event.type === 'approval.asked');
    if (!chat.busy || !isOutOfSight || questionsIn(chat) !== 1) return;
    const { title } = chat.log.state.session(chat.id);
    if (!(await vscode.window.showInformationMessage(inert(`Tutti is waiting for you in "${title}".`), 'Show'))) return;
    await current.open(chat.id);
    await panel.reveal();
  };

  return vscode.Disposable.from(
    current.onDidSwitch(updateBadge),
    current.onEvent(({ chat, event }) => {
      if (!/^(approval|preview)\.|^run\.ended/.test(event.type)) return;
      updateBadge();
      // Work that is set aside is opened and decided in one go.
      if (/\.(asked|opened)$/.test(event.type)) queueMicrotask(() => reporting(() => notify(chat, event)));
    }),
  );
}
