import * as vscode from 'vscode';
import { OtherBranch } from '../../engine/changes/branches';
import { partsIn } from '../../engine/changes/scope';
import { Problem } from '../../engine/problem';
import type { Scope } from '../../protocol/changes';
import type { CurrentChat } from '../current-chat';
import { inert } from '../errors';
import { addressOf } from './addresses';
import { agreeToOtherBranch, type UndoActions } from './undo-actions';

/** Says yes or no to changes: in a preview that accepts or rejects them, and in the workspace it keeps or reverts them. */
export class Decisions {
  constructor(
    private readonly current: CurrentChat,
    private readonly undo: UndoActions,
  ) {}

  async accept(scope: Scope, previewId?: string): Promise<void> {
    const { chat } = this.current.require();
    if (!previewId) return chat.pending.keep(scope);
    await this.saveProposals(previewId);
    const conflicts = await chat.review.accept(previewId, scope).catch(async (error) => {
      if (!(error instanceof OtherBranch)) throw error;
      return (await agreeToOtherBranch(error)) ? chat.review.accept(previewId, scope, { onOtherBranch: true }) : [];
    });
    for (const { message } of conflicts) {
      void vscode.window.showWarningMessage(
        inert(`${message} Your text was kept, and the agent is told to try again.`),
      );
    }
  }

  async reject(scope: Scope, previewId?: string, reason?: string): Promise<void> {
    const { chat } = this.current.require();
    if (previewId) {
      await this.saveProposals(previewId);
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

  /** What the user typed into a proposal is part of it, saved or not. */
  async saveProposals(previewId: string): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
      const address = document.isDirty ? addressOf(document.uri) : undefined;
      if (address?.side !== 'proposal' || address.previewId !== previewId) continue;
      if (!(await document.save()))
        throw new Problem('Your edit of the proposal could not be saved, so nothing was decided.');
    }
  }
}
