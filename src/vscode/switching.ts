import * as vscode from 'vscode';
import { activityOf, spendingOf, titleOf } from './chat-states';
import type { CurrentChat } from './current-chat';

/** Offers the chats that are on screen or at work. Gives whether the user picked one, which is then in front. */
export async function switchChat(current: CurrentChat): Promise<boolean> {
  const items = current.all().map((chat) => {
    const { icon = 'comment-discussion', words = 'idle' } = activityOf(chat) ?? {};
    const place = (chat === current.inSidebar && 'in the sidebar') || (current.inTabs.has(chat) && 'in a tab');
    return {
      id: chat.id,
      label: titleOf(chat),
      iconPath: new vscode.ThemeIcon(icon),
      description: [words, place, spendingOf(chat)].filter(Boolean).join(' · '),
    };
  });
  const picked = await vscode.window.showQuickPick(items, { title: 'Switch to which chat?' });
  if (picked) await current.open(picked.id);
  return picked !== undefined;
}
