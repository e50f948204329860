import * as vscode from 'vscode';
import { count } from '../protocol/count';
import { activityOf, questionsIn, spendingOf, titleOf } from './chat-states';
import type { CurrentChat } from './current-chat';

/** Each change of an item is a message to the window, and events come in hundreds. */
const GATHER_MS = 100;

/** The state and cost of the chat in front, and a Stop that works whatever has become of the webview. */
export function showInStatusBar(current: CurrentChat): vscode.Disposable {
  const state = vscode.window.createStatusBarItem('tutti.state', vscode.StatusBarAlignment.Right, 1000);
  const stop = vscode.window.createStatusBarItem('tutti.stop', vscode.StatusBarAlignment.Right, 999);
  state.name = 'Tutti';
  Object.assign(stop, { name: 'Tutti: Stop', text: '$(debug-stop) Stop', command: 'tutti.stop' });
  stop.accessibilityInformation = { label: 'Stop Tutti', role: 'button' };

  const update = (): void => {
    timer = undefined;
    const { chat } = current;
    const others = current.all().filter((other) => other !== chat && activityOf(other));
    const activity = chat && activityOf(chat);
    const othersDo = others.some(questionsIn) ? 'waiting' : 'at work';
    const parts = [
      activity ? `Tutti: ${activity.words}` : 'Tutti',
      chat && spendingOf(chat),
      others.length > 0 && `${count(others.filter(questionsIn).length || others.length, 'other chat')} ${othersDo}`,
    ];
    const words = parts.filter(Boolean).join(' · ');
    state.text = `$(${activity?.icon ?? 'comment-discussion'}) ${words}`;
    state.accessibilityInformation = { label: words, role: 'button' };
    state.tooltip = others.length ? 'Switch chat' : 'Open the chat';
    state.command = others.length ? 'tutti.switchChat' : 'tutti.openChat';
    const isWaiting = current.all().some(questionsIn);
    state.backgroundColor = isWaiting ? new vscode.ThemeColor('statusBarItem.warningBackground') : undefined;
    state.show();

    stop.tooltip = chat?.isActive ? `Stop "${titleOf(chat)}"` : 'Stop the other chats';
    if (current.all().some(({ isActive }) => isActive)) stop.show();
    else stop.hide();
  };

  let timer: NodeJS.Timeout | undefined;
  const updateSoon = (): void => {
    timer ??= setTimeout(update, GATHER_MS);
  };
  updateSoon();
  return vscode.Disposable.from(
    state,
    stop,
    current.onDidSwitch(updateSoon),
    current.onEvent(updateSoon),
    current.onDidFinish(updateSoon),
    current.onDidChangeJobs(updateSoon),
    { dispose: () => clearTimeout(timer) },
  );
}
