import * as vscode from 'vscode';

/** A quick pick, or with nothing to pick from, the message `none`. */
export async function pickOne<Item extends vscode.QuickPickItem>(
  items: Item[],
  title: string,
  none: string,
): Promise<Item | undefined> {
  if (items.length) return vscode.window.showQuickPick(items, { title, matchOnDescription: true });
  void vscode.window.showInformationMessage(none);
  return undefined;
}
