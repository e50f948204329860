import * as vscode from 'vscode';
import type { Hunk } from '../../engine/changes/hunks';
import { bareLines } from '../../engine/changes/lines';
import type { Chat } from '../../engine/chat';
import { fileOf } from '../folders';
import { addressOf } from './addresses';

/** A file under review: in a preview, or with no `previewId`, changed in the workspace. */
export interface Subject {
  file: string;
  previewId?: string;
}

/** What a document is to this chat's review, if anything. */
export function subjectOf(chat: Chat, document: vscode.TextDocument): Subject | undefined {
  const address = addressOf(document.uri);
  if (address && address.chatId !== chat.id) return undefined;
  if (address && 'previewId' in address) return { file: address.file, previewId: address.previewId };
  const file = address?.file ?? fileOf(document);
  return file && chat.log.state.journal.changes.some((change) => change.file === file) ? { file } : undefined;
}

/** The hunks that wait for review in a real file or a proposal, by its present lines. */
export async function hunksOf(chat: Chat, document: vscode.TextDocument): Promise<Hunk[]> {
  const subject = subjectOf(chat, document);
  if (!subject || (addressOf(document.uri)?.side ?? 'proposal') !== 'proposal') return [];
  const lines = bareLines(document.getText());
  return subject.previewId
    ? chat.review.hunks(subject.previewId, subject.file, lines)
    : chat.pending.hunks(subject.file, lines);
}

/** A deletion at the end of a file has no line of its own, and borrows the last. */
export function firstLineOf({ start }: Hunk, document: vscode.TextDocument): number {
  return Math.min(start, document.lineCount - 1);
}

/** The editor that a command means: the active one if it is under review, or else a preview that is on screen. */
export function editorUnderReview(chat: Chat): vscode.TextEditor | undefined {
  const { activeTextEditor: active, visibleTextEditors } = vscode.window;
  const proposals = visibleTextEditors.filter(
    ({ document }) => addressOf(document.uri)?.side === 'proposal' && subjectOf(chat, document),
  );
  const subject = active && subjectOf(chat, active.document);
  if (subject?.previewId && !proposals.includes(active as vscode.TextEditor)) {
    return proposals.find(({ document }) => subjectOf(chat, document)?.file === subject.file);
  }
  const isWaiting = subject && (subject.previewId || chat.pending.files().includes(subject.file));
  if (isWaiting) return active;
  return proposals.length === 1 ? proposals[0] : subject && active;
}
