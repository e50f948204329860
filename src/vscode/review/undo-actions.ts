import * as vscode from 'vscode';
import type { OtherBranch } from '../../engine/changes/branches';
import { sameContent } from '../../engine/changes/merge';
import type { UndoOptions, UndoPlan, UndoResult } from '../../engine/changes/undo';
import { filesOf } from '../../engine/chat-requests';
import type { Scope } from '../../protocol/changes';
import { count } from '../../protocol/count';
import type { CurrentChat } from '../current-chat';
import type { Diffs } from './diffs';

const MOST_LISTED_FILES = 15;
const NOTE_MS = 5000;
/** A narrow diff has no left and right. */
const READING_THE_DIFF = 'Lines marked + go, and lines marked − come back.';

function listed(lines: string[]): string {
  const rest = lines.length - MOST_LISTED_FILES;
  return [...lines.slice(0, MOST_LISTED_FILES), ...(rest > 0 ? [`and ${rest} more`] : [])].join('\n');
}

export async function agreeToOtherBranch({ message, present }: OtherBranch): Promise<boolean> {
  return Boolean(await vscode.window.showWarningMessage(message, { modal: true }, `Go Ahead on ${present}`));
}

/** Undo and redo, each after showing what it would change. */
export class UndoActions {
  constructor(
    private readonly current: CurrentChat,
    private readonly diffs: Diffs,
  ) {}

  /** Gives whether it was done. Without `confirm`, as for a hunk that is on screen, it asks only about obstacles. */
  async revert(scope: Scope, confirm = true): Promise<boolean> {
    const { chat } = this.current.require();
    const plan = await chat.undo.plan(scope);
    if (!plan.parts.length && !plan.conflicts.length) {
      void vscode.window.showInformationMessage('There is nothing to revert.');
      return true;
    }
    if (plan.otherBranch && !(await agreeToOtherBranch(plan.otherBranch))) return false;
    const options: UndoOptions = { onOtherBranch: Boolean(plan.otherBranch) };
    if (plan.conflicts.length) {
      options.onConflict = await this.askAboutConflicts(plan, scope);
      if (!options.onConflict) return false;
    } else if (confirm && plan.edits.length && !(await this.confirm(plan, scope))) return false;

    // The user agreed to lose what they were shown, and not what has been typed since.
    if (options.onConflict === 'restore' && !sameConflicts(plan, await chat.undo.plan(scope)))
      return this.revert(scope);
    return this.report(await chat.undo.revert(scope, options), 'Reverted');
  }

  async redo(): Promise<void> {
    const { undo } = this.current.require().chat;
    let result = await undo.redo();
    if (!result.done && result.otherBranch) {
      if (!(await agreeToOtherBranch(result.otherBranch))) return;
      result = await undo.redo({ onOtherBranch: true });
    }
    this.report(result, 'Brought back');
  }

  private async confirm({ edits, cautions }: UndoPlan, scope: Scope): Promise<boolean> {
    const question = `Revert the changes in ${count(edits.length, 'file')}?`;
    const files = edits.map(
      ({ label, before, after }) => `${label}${after ? '' : ' (will be deleted)'}${before ? '' : ' (will come back)'}`,
    );
    const later = cautions.length ? `${listed(cautions)}\n\n` : '';
    const detail = `${listed(files)}\n\n${later}All other changes stay, yours included. You can take this back with Redo.`;
    const choice = await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Revert', 'Show Diff');
    if (choice !== 'Show Diff') return choice === 'Revert';
    await this.diffs.showChanges(scope, 'Changes to revert');
    return Boolean(await vscode.window.showWarningMessage(`${question} ${READING_THE_DIFF}`, 'Revert'));
  }

  private async askAboutConflicts({ conflicts, edits }: UndoPlan, scope: Scope): Promise<UndoOptions['onConflict']> {
    const [preview, skip] = ['Preview the Snapshot', `Revert the Other ${count(edits.length, 'File')}`];
    const detail =
      `${listed(conflicts.map(({ message }) => message))}\n\n` +
      'The snapshot is the whole file from before these changes. Restoring it removes the later ones too.';
    const choice = await vscode.window.showWarningMessage(
      'Later changes overlap the ones to revert. Nothing has been changed.',
      { modal: true, detail },
      ...(edits.length ? [preview, skip] : [preview]),
    );
    if (choice !== preview) return choice ? 'skip' : undefined;
    await this.diffs.showChanges(scope, 'Changes since the snapshot');
    const question = `Restore the snapshot? ${READING_THE_DIFF} You can take this back with Redo.`;
    return (await vscode.window.showWarningMessage(question, 'Restore the Snapshot')) ? 'restore' : undefined;
  }

  private report(result: UndoResult, deed: string): boolean {
    const { files } = filesOf(result);
    vscode.window.setStatusBarMessage(`${deed} the changes in ${count(files.length, 'file')}`, NOTE_MS);
    return true;
  }
}

function sameConflicts(shown: UndoPlan, present: UndoPlan): boolean {
  return present.conflicts.every(({ file, present: now }) => {
    const earlier = shown.conflicts.find((conflict) => conflict.file === file);
    return earlier && sameContent(earlier.present, now);
  });
}
