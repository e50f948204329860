import * as vscode from 'vscode';
import type { RunResult } from '../engine/agent/run';
import type { Chat } from '../engine/chat';
import { firstLine } from '../engine/wording';
import type { ChatEvent } from '../protocol/events';
import { questionsIn, titleOf } from './chat-states';
import type { CurrentChat } from './current-chat';
import { inert, reporting } from './errors';
import type { Panel } from './panel';

/** Tells the user that an agent is waiting, with a badge, and that a chat out of sight waits or has ended. */
export function callForAttention(current: CurrentChat, panel: Panel): vscode.Disposable {
  const updateBadge = (): void => panel.setBadge(current.all().reduce((sum, chat) => sum + questionsIn(chat), 0));

  const notify = async (chat: Chat, text: string, show = vscode.window.showInformationMessage): Promise<void> => {
    if (panel.shows(chat) || !(await show(inert(text), 'Show'))) return;
    await current.open(chat.id);
    await panel.reveal();
  };

  const tellOfQuestion = async (chat: Chat, event: ChatEvent): Promise<void> => {
    const opensByItself = chat === current.chat && event.type === 'preview.opened';
    if (!chat.busy || opensByItself || questionsIn(chat) !== 1) return;
    await notify(chat, `Tutti is waiting for you in "${titleOf(chat)}".`);
  };

  const tellOfEnd = async (chat: Chat, { outcome, failure }: RunResult): Promise<void> => {
    if (outcome === 'cancelled' || outcome === 'interrupted') return;
    if (outcome === 'completed' && current.errands.has(chat)) return;
    if (outcome === 'completed') return notify(chat, `Tutti has finished "${titleOf(chat)}".`);
    const text = `Tutti could not finish "${titleOf(chat)}". ${firstLine(failure?.message ?? '', 200)}`;
    return notify(chat, text.trim(), vscode.window.showWarningMessage);
  };

  return vscode.Disposable.from(
    current.onDidSwitch(updateBadge),
    current.onDidFinish(({ chat, result }) => reporting(() => tellOfEnd(chat, result))),
    current.onEvent(({ chat, event }) => {
      if (!/^(approval|preview)\.|^run\.ended/.test(event.type)) return;
      updateBadge();
      // Work that is set aside is opened and decided in one go.
      if (/\.(asked|opened)$/.test(event.type)) queueMicrotask(() => reporting(() => tellOfQuestion(chat, event)));
    }),
  );
}
