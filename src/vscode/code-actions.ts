import path from 'node:path';
import * as vscode from 'vscode';
import { Problem } from '../engine/problem';
import type { Chip } from '../protocol/chips';
import type { ChatActions } from './chat-actions';
import type { CurrentChat } from './current-chat';
import { fileOf } from './folders';
import type { Panel } from './panel';
import { linesOf } from './selection';

/** Around a problem or the cursor, enough to see the function that it is in. */
const LINES_AROUND = 40;

/** What a quick fix passes. */
interface Spot {
  document: vscode.TextDocument;
  range: vscode.Range;
}

/** What the user can ask about the code before them, from a context menu, a quick fix or the palette. */
export class CodeActions {
  constructor(
    private readonly current: CurrentChat,
    private readonly panel: Panel,
    private readonly chat: ChatActions,
  ) {}

  /** The explorer passes all the files that are selected in it. */
  async addToChat(files?: unknown): Promise<void> {
    const chips = Array.isArray(files)
      ? files.flatMap((uri): Chip[] => {
          const label = this.labelOf({ uri });
          return label ? [{ kind: 'file', path: label }] : [];
        })
      : [this.chipOf(selectionOf())];
    await this.chat.openChat();
    this.panel.post({ type: 'offerDraft', chips });
  }

  explain(): Promise<void> {
    return this.ask('Explain this code: what it does and why. Change nothing.', [this.chipOf(selectionOf())]);
  }

  fix(quickFix?: Partial<Spot>): Promise<void> {
    const { document, range } = quickFix?.document && quickFix.range ? (quickFix as Spot) : selectionOf();
    const file = this.labelOf(document);
    if (!file) throw new Problem('Tutti can fix only a file on disk. Save this one, or open the real file.');
    const { first, last } = linesOf(range);
    const where = first === last ? `line ${first}` : `lines ${first} to ${last}`;
    const hasProblem = vscode.languages
      .getDiagnostics(document.uri)
      .some((found) => isFault(found) && found.range.start.line < last && found.range.end.line + 1 >= first);
    const lines = { first: Math.max(1, first - LINES_AROUND), last: Math.min(document.lineCount, last + LINES_AROUND) };
    const code: Chip = {
      kind: 'file',
      path: file,
      ...(lines.last - lines.first + 1 < document.lineCount && { lines }),
    };
    return hasProblem
      ? this.ask(`Fix the cause of the problem at ${where}.`, [code, { kind: 'problems', path: file }])
      : this.ask(`Find what is wrong at ${where}, and fix it.`, [code]);
  }

  /** In a chat at work, the message would steer the lead off its task. */
  private async ask(text: string, chips: Chip[]): Promise<void> {
    if (this.current.require().chat.busy) this.current.startNew();
    await this.panel.reveal();
    await this.chat.send(text, chips);
  }

  private labelOf(document: { uri: vscode.Uri }): string | undefined {
    const file = fileOf(document);
    return file && this.current.require().chats.host.paths.label(file);
  }

  /** With nothing selected, all of the document. One that is not on disk goes as its text. */
  private chipOf({ document, range }: Spot): Chip {
    const file = this.labelOf(document);
    if (file) return { kind: 'file', path: file, ...(!range.isEmpty && { lines: linesOf(range) }) };
    const text = document.getText(range.isEmpty ? undefined : range);
    return { kind: 'text', label: path.basename(document.fileName), text };
  }
}

export function offerQuickFixes(): vscode.Disposable {
  const { QuickFix } = vscode.CodeActionKind;
  const provider: vscode.CodeActionProvider = {
    provideCodeActions(document, _range, context): vscode.CodeAction[] {
      const diagnostics = context.diagnostics.filter(isFault);
      if (!diagnostics.length) return [];
      const range = diagnostics.map((found) => found.range).reduce((all, next) => all.union(next));
      const title = 'Fix with Tutti';
      const command = { title, command: 'tutti.fix', arguments: [{ document, range } satisfies Spot] };
      return [{ title, kind: QuickFix, diagnostics, command }];
    },
  };
  return vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
    providedCodeActionKinds: [QuickFix],
  });
}

function isFault({ severity }: vscode.Diagnostic): boolean {
  return severity <= vscode.DiagnosticSeverity.Warning;
}

function selectionOf(editor = vscode.window.activeTextEditor): Spot {
  if (!editor) throw new Problem('Open a file first, and select the code that you mean.');
  return { document: editor.document, range: editor.selection };
}
