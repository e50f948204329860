import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { readFromDisk } from '../adapters/node/disk';
import { fileOf } from './folders';

/** If the user types while a save is under way, the document says that it is clean until their next key. Its tab knows better. */
export function isUnsaved(document: vscode.TextDocument): boolean {
  const shows = ({ input }: vscode.Tab): boolean => {
    const uri =
      input instanceof vscode.TabInputTextDiff ? input.modified : input instanceof vscode.TabInputText && input.uri;
    return String(uri) === String(document.uri);
  };
  return (
    document.isDirty || vscode.window.tabGroups.all.some(({ tabs }) => tabs.some((tab) => tab.isDirty && shows(tab)))
  );
}

export async function bytesOf(document: vscode.TextDocument): Promise<Buffer> {
  return Buffer.from(await vscode.workspace.encode(document.getText(), { encoding: document.encoding }));
}

/**
 * Tells of each file that the user saves, with the bytes now on disk. VS Code's own word of a save can arrive after
 * the scan that found it, so a file that is about to be saved is watched too. Its save may yet fail.
 */
export function watchSaves(listener: (file: string, bytes: Buffer) => void): vscode.Disposable {
  const watchers = new Map<string, fs.FSWatcher>();
  let isEnded = false;

  const expectSave = async (document: vscode.TextDocument): Promise<void> => {
    const file = fileOf(document);
    if (!file || !fs.existsSync(path.dirname(file))) return;
    const bytes = await bytesOf(document);
    if (isEnded) return;
    const check = (_event: string, name: string | null): void => {
      if (name === path.basename(file) && readFromDisk(file)?.bytes.equals(bytes)) listener(file, bytes);
    };
    watchers.get(file)?.close();
    watchers.set(
      file,
      fs.watch(path.dirname(file), check).on('error', () => {}),
    );
  };

  const tell = (document: { uri: vscode.Uri }): void => {
    const file = fileOf(document);
    if (!file) return;
    watchers.get(file)?.close();
    const saved = readFromDisk(file);
    if (saved) listener(file, saved.bytes);
  };

  return vscode.Disposable.from(
    vscode.workspace.onWillSaveTextDocument((event) => event.waitUntil(expectSave(event.document))),
    vscode.workspace.onDidSaveTextDocument(tell),
    vscode.workspace.onDidSaveNotebookDocument(tell),
    new vscode.Disposable(() => {
      isEnded = true;
      for (const watcher of watchers.values()) watcher.close();
    }),
  );
}
