import path from 'node:path';
import * as vscode from 'vscode';
import { changesWith, partsIn } from '../../engine/changes/scope';
import type { Chat } from '../../engine/chat';
import { changedFiles, previewView } from '../../engine/session/file-views';
import type { Scope } from '../../protocol/changes';
import type { ChangedFile, FileView } from '../../protocol/view';
import type { CurrentChat } from '../current-chat';
import { reporting } from '../errors';
import { uriOf } from '../folders';
import { addressOf, uriFor } from './addresses';
import { authorNames } from './authors';

const MANY_PROPOSALS = 'Proposed changes';

interface PreviewFile extends FileView {
  previewId: string;
}

/** The files of previews that still have something to decide. */
export function openProposals(chat: Chat): PreviewFile[] {
  const { state } = chat.log;
  return state.previews
    .open()
    .flatMap((preview) => previewView(state, preview).files.map((file) => ({ ...file, previewId: preview.id })))
    .filter(({ verdict }) => verdict === 'open');
}

export function filesIn(chat: Chat, scope: Scope): ChangedFile[] {
  const { state } = chat.log;
  const { changes, stands } = state.journal;
  return changedFiles(state, changesWith(changes, partsIn(state, changes, scope, stands)));
}

/** Opens and closes the diff editors. A preview appears by itself, but never where the user may be typing. */
export class Diffs implements vscode.Disposable {
  private turn: Promise<void> = Promise.resolve();
  /** What the multi-file diff of proposals holds: the stable API cannot look inside its tab. */
  private inOverview: PreviewFile[] = [];
  private readonly listening: vscode.Disposable;

  constructor(private readonly current: CurrentChat) {
    this.listening = vscode.Disposable.from(
      current.onDidSwitch(() => this.follow()),
      current.onEvent(({ chat, event }) => chat === current.chat && event.type.startsWith('preview.') && this.follow()),
    );
  }

  /** One file in a diff editor, or all that are open in the preview in one multi-file diff. */
  async showPreview(previewId?: string, file?: string, options?: vscode.TextDocumentShowOptions): Promise<void> {
    const { chat } = this.current.require();
    const proposals = openProposals(chat).filter(
      (proposal) =>
        (previewId ?? proposal.previewId) === proposal.previewId && (file ?? proposal.file) === proposal.file,
    );
    const [first] = proposals;
    if (!first) return this.showDecided(chat, previewId, file);
    if (proposals.length > 1) {
      const entries = proposals.map((proposal) => overviewEntry(chat, proposal, 'proposal'));
      await vscode.window.tabGroups.close(overviewTabs(), true);
      this.inOverview = proposals;
      await vscode.commands.executeCommand('vscode.changes', MANY_PROPOSALS, entries);
      // The diff that opened by itself would only take half of the room.
      const isRepeated = ({ tab, file }: ProposalTab): boolean =>
        !tab.isDirty && proposals.some((each) => each.file === file);
      await vscode.window.tabGroups.close(
        proposalTabs().flatMap((shown) => (isRepeated(shown) ? shown.tab : [])),
        true,
      );
      return;
    }
    const deed = { added: 'new', deleted: 'deletion', modified: 'proposed' }[first.kind];
    const title = `${path.basename(first.file)} (${deed}, by ${authorNames(chat, first)})`;
    const viewColumn = proposalTabs().find(({ file }) => file === first.file)?.tab.group.viewColumn;
    await vscode.commands.executeCommand('vscode.diff', ...sidesOf(chat, first, 'proposal'), title, {
      preview: false,
      viewColumn,
      ...options,
    });
  }

  /** The real files beside what they would be without these changes. */
  async showChanges(scope: Scope, title = "Tutti's changes"): Promise<void> {
    const { chat, ports } = this.current.require();
    const files = await Promise.all(
      filesIn(chat, scope).map(async ({ file, kind }) => {
        const real = uriOf(file);
        // With any other path, a multi-file diff would call the file renamed.
        const without = uriFor({ chatId: chat.id, file, side: 'without', scope }, real.path);
        return { file, kind, real, without, exists: (await ports.files.info(file))?.kind === 'file' };
      }),
    );
    const [first] = files;
    if (!first) void vscode.window.showInformationMessage('There are no changes to review.');
    else if (files.length > 1) {
      const entries = files.map(({ kind, real, without, exists }) =>
        exists ? [real, kind === 'added' ? undefined : without, real] : [real, without, undefined],
      );
      await vscode.commands.executeCommand('vscode.changes', title, entries);
    } else {
      const { file, real, without, exists } = first;
      const present = exists ? real : uriFor({ chatId: chat.id, file, side: 'missing' }, real.path);
      await vscode.commands.executeCommand('vscode.diff', without, present, `${path.basename(file)} (${title})`);
    }
  }

  /** A diff that closes or gives way to the next leaves the focus nowhere. */
  async returnFocus(): Promise<void> {
    await this.turn;
    await vscode.commands.executeCommand('workbench.action.focusActiveEditorGroup');
  }

  dispose(): void {
    this.listening.dispose();
  }

  /** Work that was not applied can be read as it is. To accept any of it, the user reopens it. */
  private async showDecided(chat: Chat, previewId = '', file?: string): Promise<void> {
    const { state } = chat.log;
    const preview = state.previews.all.get(previewId);
    const files = (preview ? previewView(state, preview).files : []).filter(
      (view) => (file ?? view.file) === view.file,
    );
    const kept = files.filter(({ verdict }) => verdict !== 'accepted').map((view) => ({ ...view, previewId }));
    const [first] = kept;
    if (!first) await this.showChanges(file ? { kind: 'file', file } : { kind: 'all' });
    else if (kept.length > 1) {
      const entries = kept.map((work) => overviewEntry(chat, work, 'kept'));
      await vscode.commands.executeCommand('vscode.changes', 'Work not applied', entries);
    } else {
      const title = `${path.basename(first.file)} (not applied, by ${authorNames(chat, first)})`;
      await vscode.commands.executeCommand('vscode.diff', ...sidesOf(chat, first, 'kept'), title);
    }
  }

  private follow(): void {
    this.turn = this.turn.then(() => reporting(() => this.catchUp()));
  }

  /** Closes what has been decided, and shows the next proposal unless one is on screen. */
  private async catchUp(): Promise<void> {
    const { chat } = this.current;
    const open = chat ? openProposals(chat) : [];
    const isOpen = (shown: { previewId: string; file: string }): boolean =>
      open.some(({ previewId, file }) => previewId === shown.previewId && file === shown.file);
    const decidedTabs = (): vscode.Tab[] => [
      ...proposalTabs().flatMap((shown) => (isOpen(shown) || shown.tab.isDirty ? [] : shown.tab)),
      ...(this.inOverview.some(isOpen) ? [] : overviewTabs()),
    ];
    const [next] = open;
    if (next && ![...proposalTabs(), ...(overviewTabs().length ? this.inOverview : [])].some(isOpen)) {
      const viewColumn = columnAwayFromTyping(decidedTabs());
      await this.showPreview(next.previewId, next.file, { viewColumn, preserveFocus: true });
    }
    // Opening a tab may have replaced the objects that stand for the others.
    await vscode.window.tabGroups.close(decidedTabs(), true);
  }
}

/** The left and the right side of a diff. */
function sidesOf(
  { id: chatId }: Chat,
  { previewId, file, label }: PreviewFile,
  right: 'proposal' | 'kept',
): vscode.Uri[] {
  return (['base', right] as const).map((side) => uriFor({ chatId, file, side, previewId }, label));
}

/** A row of a multi-file diff: the address that names it, its left side unless the file is new, and its right side. */
function overviewEntry(chat: Chat, view: PreviewFile, right: 'proposal' | 'kept'): (vscode.Uri | undefined)[] {
  const [base, changed] = sidesOf(chat, view, right);
  return [changed, view.kind === 'added' ? undefined : base, changed];
}

interface ProposalTab {
  tab: vscode.Tab;
  previewId: string;
  file: string;
}

function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

function proposalTabs(): ProposalTab[] {
  return allTabs().flatMap((tab) => {
    const address = tab.input instanceof vscode.TabInputTextDiff ? addressOf(tab.input.modified) : undefined;
    return address?.side === 'proposal' ? { tab, ...address } : [];
  });
}

function overviewTabs(): vscode.Tab[] {
  return allTabs().filter(({ label, isDirty }) => label.startsWith(MANY_PROPOSALS) && !isDirty);
}

/**
 * A tab that opens in the active group takes the keys that were meant for the editor under it. One that opens in a
 * numbered column makes that group the active one, even with `preserveFocus`, and Save then saves the wrong editor.
 */
function columnAwayFromTyping(decided: vscode.Tab[]): vscode.ViewColumn {
  const { activeTab } = vscode.window.tabGroups.activeTabGroup;
  return !activeTab || decided.includes(activeTab) ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside;
}
