import * as vscode from 'vscode';
import type { CurrentChat } from '../current-chat';
import { Debounce } from '../debounce';

/** git writes several files for one commit. */
const SETTLE_MS = 300;

/** Notices when the user commits, so that the hunks in the commit stop waiting for review. */
export function followCommits(current: CurrentChat): vscode.Disposable {
  // If another host holds the chat, the next check does it.
  const checking = new Debounce(SETTLE_MS, () => current.chat?.pending.keepCommitted().catch(() => {}));
  const checkSoon = checking.trigger;
  const watcher = vscode.workspace.createFileSystemWatcher('**/.git/{logs/HEAD,reftable/tables.list}');
  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange(checkSoon),
    watcher.onDidCreate(checkSoon),
    current.onDidSwitch(checkSoon),
    // The repository may be above the open folder, where nothing is watched.
    current.onEvent(({ chat, event }) => event.type === 'run.ended' && event.sessionId === chat.id && checkSoon()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && checkSoon()),
    checking,
  );
}
