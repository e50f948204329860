import * as vscode from 'vscode';
import type { Host } from '../engine/host';
import { Problem } from '../engine/problem';
import { uriOf } from './folders';

/** Models often cite a file without its folder, or without its root. Of several such files, the user picks one. */
export async function openFile({ paths, ports, finder }: Host, written: string, line = 1): Promise<void> {
  let { file } = await paths.resolve(written);
  if (!(await ports.files.info(file))) {
    const alike = await finder.endingIn(written.replaceAll('\\', '/').replace(/^\.\//, ''));
    if (!alike.length) throw new Problem(`There is no file ${written} in this workspace.`);
    const label = alike.length > 1 ? await vscode.window.showQuickPick(alike, { title: 'Open which file?' }) : alike[0];
    if (!label) return;
    ({ file } = await paths.resolve(label));
  }
  if ((await ports.files.info(file))?.kind === 'folder')
    return vscode.commands.executeCommand('revealInExplorer', uriOf(file));
  await showLine(file, line);
}

/** It is the user's own edit: unsaved, and undone with the editor's Undo. */
export async function insertCode(text: string): Promise<void> {
  // While a chat's tab is the active editor, the file is in the group beside it.
  const editor =
    vscode.window.activeTextEditor ?? vscode.window.visibleTextEditors.find(({ viewColumn }) => viewColumn);
  if (!editor) throw new Problem('Open a file, and put the cursor where the code should go.');
  // As a snippet, it takes the indentation of the line.
  if (!(await editor.insertSnippet(new vscode.SnippetString().appendText(text))))
    throw new Problem('That editor is read-only. Open the file itself.');
}

/** Opens the file that the first problem names, at its line, or else Tutti's page of the editor's settings. */
export async function openSettings([problem = '']: string[]): Promise<void> {
  const [, file, line = 1] = /^(.*?config\.json)(?:, line (\d+))?:/.exec(problem) ?? [];
  if (file) await showLine(file, Number(line));
  else await vscode.commands.executeCommand('workbench.action.openSettings', '@ext:tutti.tutti');
}

async function showLine(file: string, line: number): Promise<void> {
  const at = new vscode.Position(Math.max(0, line - 1), 0);
  await vscode.commands.executeCommand('vscode.open', uriOf(file), { selection: new vscode.Range(at, at) });
}
