import { isAbsolute } from 'node:path';
import * as vscode from 'vscode';
import type { Host } from '../engine/host';
import type { CurrentChat } from './current-chat';
import { Debounce } from './debounce';
import { uriOf } from './folders';

const SETUP_FOLDERS = '**/{.tutti,.claude,.opencode,.agents,.github,.cursor}/**';
const SETTLE_MS = 200;

type Item = vscode.QuickPickItem & { file?: string; line?: number };

/** Lists what was loaded and what was not, and opens the file that the user picks. */
export async function inspectSetup(host: Host): Promise<void> {
  const { inspect, sectionsOf } = await import('../engine/setup/inspect');
  const items = sectionsOf(await inspect(host), host).flatMap(({ heading, needsAttention, rows }): Item[] => [
    { label: heading, kind: vscode.QuickPickItemKind.Separator },
    ...rows.map(({ name, about, label, notes, file, line }) => ({
      label: asText(name),
      iconPath: needsAttention ? new vscode.ThemeIcon('warning') : undefined,
      description: asText(label ?? ''),
      detail: asText([about, ...notes].join(' · ')),
      file,
      line,
    })),
  ]);
  const { file, line = 1 } =
    (await vscode.window.showQuickPick(items, {
      title: 'What Tutti has loaded',
      placeHolder: 'Pick one to open its file',
      matchOnDescription: true,
      matchOnDetail: true,
    })) ?? {};
  if (file && isAbsolute(file))
    await vscode.window.showTextDocument(uriOf(file), { selection: new vscode.Range(line - 1, 0, line - 1, 0) });
}

/** A pick list takes `$(name)` for an icon. */
function asText(text: string): string {
  return text.replaceAll('$(', '\\$(');
}

/** Every message looks at the disk anyway. This keeps the panel's lists of agents and commands fresh between them. */
export function followSetup(current: CurrentChat): vscode.Disposable {
  const refreshing = new Debounce(SETTLE_MS, () => current.engine?.ports.setup.refresh());
  const soon = refreshing.trigger;
  const watcher = vscode.workspace.createFileSystemWatcher(SETUP_FOLDERS);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidCreate(soon),
    watcher.onDidChange(soon),
    watcher.onDidDelete(soon),
    // The user's own folders are not watched.
    vscode.workspace.onDidSaveTextDocument(({ uri }) => !vscode.workspace.getWorkspaceFolder(uri) && soon()),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && soon()),
    refreshing,
  );
}
