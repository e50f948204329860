import * as vscode from 'vscode';
import type { Hunk } from '../../engine/changes/hunks';
import type { Chat } from '../../engine/chat';
import { agentName } from '../../engine/session/names';
import { clip } from '../../engine/wording';
import { count } from '../../protocol/count';
import type { CurrentChat } from '../current-chat';
import { Debounce } from '../debounce';
import { uriOf } from '../folders';
import { PROPOSAL_SCHEME } from './addresses';
import { firstLineOf, hunksOf, subjectOf } from './subject';

const REDRAW_AFTER_MS = 80;
/** Past this, a file is reviewed as a whole or by keyboard: so many lenses would slow the editor. */
const MOST_LENSED_HUNKS = 300;
const MOST_HOVER_LINES = 40;

/** Marks the hunks that wait for review, with their author and their buttons, in proposals and in ordinary editors. */
export class Marks implements vscode.CodeLensProvider, vscode.Disposable {
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeCodeLenses = this.lensesChanged.event;
  private readonly added = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new vscode.ThemeColor('diffEditor.insertedLineBackground'),
    borderColor: new vscode.ThemeColor('editorGutter.addedBackground'),
    borderStyle: 'solid',
    borderWidth: '0 0 0 2px',
    overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.addedForeground'),
  });
  private readonly removed = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    borderColor: new vscode.ThemeColor('editorGutter.deletedBackground'),
    borderStyle: 'solid',
    borderWidth: '2px 0 0 0',
    overviewRulerColor: new vscode.ThemeColor('editorOverviewRuler.deletedForeground'),
  });
  private readonly redrawing = new Debounce(REDRAW_AFTER_MS, () => this.redraw());
  private readonly registrations: vscode.Disposable;

  constructor(private readonly current: CurrentChat) {
    const redrawAll = (): void => {
      this.lensesChanged.fire();
      this.redrawing.trigger();
    };
    this.registrations = vscode.Disposable.from(
      this.lensesChanged,
      this.added,
      this.removed,
      vscode.languages.registerCodeLensProvider([{ scheme: 'file' }, { scheme: PROPOSAL_SCHEME }], this),
      current.onDidSwitch(redrawAll),
      current.onEvent(({ event }) => /^(changes|preview)\./.test(event.type) && redrawAll()),
      vscode.window.onDidChangeVisibleTextEditors(this.redrawing.trigger),
      vscode.workspace.onDidChangeTextDocument(
        ({ document }) => current.chat && subjectOf(current.chat, document) && this.redrawing.trigger(),
      ),
    );
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const { chat } = this.current;
    if (!chat) return [];
    // An ordinary space after an icon is not drawn.
    const [yes, no] =
      document.uri.scheme === PROPOSAL_SCHEME
        ? ['$(check)\u2009Accept', '$(close)\u2009Reject']
        : ['$(check)\u2009Keep', '$(discard)\u2009Revert'];
    return (await this.hunksIn(document)).slice(0, MOST_LENSED_HUNKS).flatMap((hunk) => {
      const range = document.lineAt(firstLineOf(hunk, document)).range;
      const lens = (title: string, command: string): vscode.CodeLens =>
        new vscode.CodeLens(range, {
          title,
          command,
          arguments: [{ uri: document.uri.toString(), parts: hunk.parts }],
        });
      const size = `+${hunk.end - hunk.start} −${hunk.removed.length}`;
      return [
        lens(yes, 'tutti.acceptHunk'),
        lens(no, 'tutti.rejectHunk'),
        lens(`${authorOf(chat, hunk)}, ${size}`, ''),
      ];
    });
  }

  dispose(): void {
    this.redrawing.dispose();
    this.registrations.dispose();
  }

  /** None if the chat's saved versions have been cleaned away. */
  private async hunksIn(document: vscode.TextDocument): Promise<Hunk[]> {
    return this.current.chat ? hunksOf(this.current.chat, document).catch(() => []) : [];
  }

  private async redraw(): Promise<void> {
    const { chat } = this.current;
    for (const editor of vscode.window.visibleTextEditors) {
      // A proposal's diff has colours of its own.
      if (editor.document.uri.scheme !== 'file') continue;
      const hunks = await this.hunksIn(editor.document);
      const mark = (hunk: Hunk): vscode.DecorationOptions => ({
        range: editor.document.validateRange(
          new vscode.Range(hunk.start, 0, Math.max(hunk.start, hunk.end - 1), Number.MAX_SAFE_INTEGER),
        ),
        hoverMessage: chat && hoverOf(chat, hunk),
      });
      editor.setDecorations(this.added, hunks.filter(({ start, end }) => end > start).map(mark));
      editor.setDecorations(this.removed, hunks.filter(({ start, end }) => end === start).map(mark));
    }
    // As addresses, VS Code translates them for a remote window, where a file's scheme is not `file`.
    const pending = chat?.pending.files().map(uriOf) ?? [];
    const isWaiting = Boolean(pending.length || chat?.log.state.previews.open().length);
    await vscode.commands.executeCommand('setContext', 'tutti.pendingFiles', pending);
    await vscode.commands.executeCommand('setContext', 'tutti.changesWait', isWaiting);
  }
}

function authorOf(chat: Chat, { sessionIds, parts }: Hunk): string {
  const agents = new Set(sessionIds.flatMap((id) => (id ? agentName(chat, id) : [])));
  const byCommand = chat.log.state.journal.changes.some(
    ({ id, source }) => source === 'command' && parts[0]?.startsWith(`${id}.`),
  );
  return [...agents].join(' and ') + (byCommand ? `${agents.size ? ' ' : ''}during a command` : '');
}

function hoverOf(chat: Chat, hunk: Hunk): vscode.MarkdownString {
  const { removed } = hunk;
  const replaced = removed.length ? `In place of ${count(removed.length, 'line')}:` : 'Newly added.';
  const hover = new vscode.MarkdownString().appendText(`Tutti (${authorOf(chat, hunk)}). ${replaced}`);
  const lines = removed.slice(0, MOST_HOVER_LINES).map((line) => `-${clip(line.replaceAll('\r', ''), 200)}`);
  return lines.length ? hover.appendCodeblock(lines.join('\n'), 'diff') : hover;
}
