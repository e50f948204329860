import * as vscode from 'vscode';
import { failureOf } from '../engine/problem';
import type { Remedy } from '../protocol/events';
import { REMEDIES } from '../protocol/remedies';
import { logError } from './log';

const chosen = new vscode.EventEmitter<Remedy>();
/** The user pressed the button on an error's notification. */
export const onRemedyChosen = chosen.event;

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
    const { message, remedy } = failureOf(error);
    const buttons = remedy ? [REMEDIES[remedy]] : [];
    void vscode.window.showErrorMessage(inert(message), ...buttons).then((clicked) => {
      if (clicked && remedy) chosen.fire(remedy);
    });
  }
}
