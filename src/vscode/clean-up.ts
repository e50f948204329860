import * as vscode from 'vscode';
import { measureStorage, megabytes, removeUndoData, tidySnapshots } from '../adapters/node/usage';
import { count } from '../protocol/count';
import type { EditorParts } from './engine';

/** Shows what Tutti keeps on disk, and removes what the user ticks. */
export async function cleanUpStorage({ home, configuration }: EditorParts): Promise<void> {
  const usage = await measureStorage(home);
  const snapshots = {
    label: 'Workspace scans',
    description: megabytes(usage.snapshotBytes),
    detail: 'They find what commands change. No chat needs them, and the next command makes them again.',
    picked: true,
    chat: undefined,
  };
  const undoData = usage.chats
    .filter((chat) => chat.blobBytes)
    .map((chat) => ({
      label: `Undo data of "${chat.title || 'New chat'}"`,
      description: `${megabytes(chat.blobBytes)}, last used ${new Date(chat.updatedAt).toLocaleDateString()}`,
      chat,
    }));
  const picked = await vscode.window.showQuickPick([snapshots, ...undoData], {
    title: `Tutti uses ${megabytes(usage.totalBytes)} of ${configuration.settings().storageQuotaMb} MB`,
    placeHolder: 'Tick what to remove',
    canPickMany: true,
  });
  if (!picked?.length) return;

  const chats = picked.flatMap(({ chat }) => chat ?? []);
  const detail = 'The chats stay, but their changes can no longer be shown, accepted or reverted.';
  const question = `Remove the undo data of ${count(chats.length, 'chat')}?`;
  if (chats.length && !(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Remove'))) return;
  if (picked.includes(snapshots)) await tidySnapshots(home, true);
  const inUse = await removeUndoData(chats);

  const freed = Math.max(0, usage.totalBytes - (await measureStorage(home)).totalBytes);
  const skipped = inUse.length ? ` Left alone, since at work: ${count(inUse.length, 'chat')}.` : '';
  void vscode.window.showInformationMessage(`Tutti freed ${megabytes(freed)}.${skipped}`);
}
