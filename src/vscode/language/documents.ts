import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { SourceLine } from '../../protocol/language';
import { fileOf, uriOf } from '../folders';
import { isUnsaved } from '../saves';

/** Resolves with nothing if the work fails or takes longer. A language server must never hold up or end a run. */
export async function within<Result>(milliseconds: number, work: Thenable<Result>): Promise<Result | undefined> {
  const timer = new AbortController();
  try {
    return await Promise.race([work, sleep(milliseconds, undefined, { signal: timer.signal })]);
  } catch {
    return undefined;
  } finally {
    timer.abort();
  }
}

/** Waits until the event makes `isOver` true, and gives whether it did in time. */
export async function until<Fired>(
  event: vscode.Event<Fired>,
  isOver: (fired: Fired) => boolean,
  milliseconds: number,
): Promise<boolean> {
  let listening: vscode.Disposable | undefined;
  const happened = new Promise<true>((resolve) => {
    listening = event((fired) => isOver(fired) && resolve(true));
  });
  return within(milliseconds, happened).then((inTime) => {
    listening?.dispose();
    return inTime ?? false;
  });
}

const RELOAD_MS = 2000;

/** The file's document, once it has caught up with the disk, which takes VS Code a moment after a write. */
export async function currentDocument(file: string): Promise<vscode.TextDocument> {
  const document = await vscode.workspace.openTextDocument(uriOf(file));
  if (isUnsaved(document)) return document;
  const { uri, encoding } = document;
  const plain = (text: string): string => text.replace(/\r\n?/g, '\n');
  const onDisk = plain(await vscode.workspace.decode(await vscode.workspace.fs.readFile(uri), { encoding }));
  const isCurrent = (): boolean => isUnsaved(document) || plain(document.getText()) === onDisk;
  if (isCurrent() || (await until(vscode.workspace.onDidChangeTextDocument, isCurrent, RELOAD_MS))) return document;
  throw new Error('The editor has not yet reloaded this file. Try again.');
}

export async function sourceLine(uri: vscode.Uri, { start }: vscode.Range): Promise<SourceLine> {
  const document = await within(RELOAD_MS, vscode.workspace.openTextDocument(uri));
  const text = document && start.line < document.lineCount ? document.lineAt(start.line).text : '';
  return { file: fileOf({ uri }) ?? uri.toString(), line: start.line + 1, text };
}

export function edited(document: vscode.TextDocument, edits: readonly vscode.TextEdit[]): string {
  const text = document.getText();
  let result = '';
  let at = 0;
  for (const { range, newText } of edits.toSorted((left, right) => left.range.start.compareTo(right.range.start))) {
    result += text.slice(at, document.offsetAt(range.start)) + newText;
    at = document.offsetAt(range.end);
  }
  return result + text.slice(at);
}
