import * as vscode from 'vscode';
import { messageOf } from '../engine/problem';
import { logError } from './log';

/** A notification renders `[text](command:…)` as a link, and a file's name or a model's words may hold one. */
export function inert(text: string): string {
  return text.replaceAll('](', ']\u200b(');
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function reporting(action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    logError(error);
    void vscode.window.showErrorMessage(inert(messageOf(error)));
  }
}
