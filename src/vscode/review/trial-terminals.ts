import * as vscode from 'vscode';
import type { MergedCopy } from '../../engine/plans/merged-copy';
import { previewViews } from '../../engine/session/file-views';
import { listOf } from '../../engine/wording';
import type { CurrentChat } from '../current-chat';
import { reporting } from '../errors';
import { pickOne } from '../picking';
import type { ReviewDocuments } from './documents';

const GREETING =
  'This is a copy of your project with the proposed changes in it. It is removed when you close this terminal.';

/** Terminals in which the user tries a preview before accepting it. Each has a copy of its own for as long as it is open. */
export class TrialTerminals implements vscode.Disposable {
  private readonly copies = new Map<vscode.Terminal, MergedCopy>();
  private readonly listening = vscode.window.onDidCloseTerminal((terminal) =>
    reporting(async () => {
      const copy = this.copies.get(terminal);
      this.copies.delete(terminal);
      await copy?.release();
    }),
  );

  constructor(
    private readonly current: CurrentChat,
    private readonly documents: ReviewDocuments,
  ) {}

  async open(chosen?: string): Promise<void> {
    const { chat } = this.current.require();
    const previewId = chosen ?? (await this.pickPreview());
    if (!previewId) return;
    await this.documents.saveProposals(previewId);
    const progress = { location: vscode.ProgressLocation.Window, title: 'Copying your project' };
    const copy = await vscode.window.withProgress(progress, () => chat.openMergedCopy(previewId));
    const terminal = vscode.window.createTerminal({
      name: 'Merged copy',
      iconPath: new vscode.ThemeIcon('beaker'),
      cwd: copy.folder,
      env: copy.environment,
      message: GREETING,
      // After a reload, its folder is gone.
      isTransient: true,
    });
    this.copies.set(terminal, copy);
    terminal.show();
  }

  dispose(): void {
    this.listening.dispose();
    for (const terminal of this.copies.keys()) terminal.dispose();
  }

  private async pickPreview(): Promise<string | undefined> {
    const items = previewViews(this.current.require().chat.log.state)
      .reverse()
      .map(({ id, open, files }) => ({
        id,
        label: listOf(
          files.map(({ label }) => label),
          3,
        ),
        description: open ? 'waiting for review' : 'not applied',
      }));
    return (
      items.length === 1 ? items[0] : await pickOne(items, 'Try which changes?', 'No changes wait to be accepted.')
    )?.id;
  }
}
