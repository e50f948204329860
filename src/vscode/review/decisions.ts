import * as vscode from 'vscode';
import { OtherBranch } from '../../engine/changes/branches';
import { partsIn } from '../../engine/changes/scope';
import type { Scope } from '../../protocol/changes';
import type { CurrentChat } from '../current-chat';
import { inert } from '../errors';
import type { ReviewDocuments } from './documents';
import { agreeToOtherBranch, type UndoActions } from './undo-actions';

/** Says yes or no to changes: in a preview that accepts or rejects them, and in the workspace it keeps or reverts them. */
export class Decisions {
  constructor(
    private readonly current: CurrentChat,
    private readonly documents: ReviewDocuments,
    private readonly undo: UndoActions,
  ) {}

  async accept(scope: Scope, previewId?: string): Promise<void> {
    const { chat } = this.current.require();
    if (!previewId) return chat.pending.keep(scope);
    await this.documents.saveProposals(previewId);
    const conflicts = await chat.review.accept(previewId, scope).catch(async (error) => {
      if (!(error instanceof OtherBranch)) throw error;
      return (await agreeToOtherBranch(error)) ? chat.review.accept(previewId, scope, { onOtherBranch: true }) : [];
    });
    for (const { message } of conflicts) void vscode.window.showWarningMessage(inert(`Not applied: ${message}`));
  }

  async reject(scope: Scope, previewId?: string, reason?: string): Promise<void> {
    const { chat } = this.current.require();
    if (previewId) {
      await this.documents.saveProposals(previewId);
      return chat.review.reject(previewId, scope, reason);
    }
    // What was kept has been reviewed, and only Revert takes it back.
    const { state } = chat.log;
    const parts = [...partsIn(state, state.journal.changes, scope, state.journal.isPending)];
    await this.undo.revert({ kind: 'parts', parts }, scope.kind !== 'parts');
  }

  async applyRest(): Promise<void> {
    const { chat } = this.current.require();
    await chat.configure({ mode: 'apply' });
    for (const { id } of chat.log.state.previews.open()) await this.accept({ kind: 'all' }, id);
  }
}
