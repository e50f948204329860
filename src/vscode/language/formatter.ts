import * as vscode from 'vscode';
import type { LineRange } from '../../protocol/language';
import { uriOf } from '../folders';
import { edited, within } from './documents';

const SCHEME = 'tutti-format';
const WAIT_MS = 3000;

type Edits = vscode.TextEdit[] | undefined;

/** Formats text that is not in any file yet, as a hidden document with that file's path. */
export class Formatter {
  private readonly texts = new Map<string, string>();
  private made = 0;
  private providing?: vscode.Disposable;

  /** Whether it is on for any language: the file's own is known only once it is a document. */
  mayFormat(file: string): boolean {
    const editor = vscode.workspace.getConfiguration('editor', uriOf(file));
    return editor.get('formatOnSave', false) || Boolean(editor.inspect('formatOnSave')?.languageIds?.length);
  }

  async format(file: string, text: string, ranges: LineRange[]): Promise<string | undefined> {
    this.providing ??= vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => this.texts.get(query) ?? '',
    });
    const query = String(++this.made);
    this.texts.set(query, text);
    const result = await within(WAIT_MS, this.formatDocument(file, query, ranges));
    this.texts.delete(query);
    return result;
  }

  private async formatDocument(file: string, query: string, ranges: LineRange[]): Promise<string | undefined> {
    const document = await vscode.workspace.openTextDocument(uriOf(file).with({ scheme: SCHEME, query }));
    const editor = vscode.workspace.getConfiguration('editor', { uri: uriOf(file), languageId: document.languageId });
    if (!editor.get('formatOnSave')) return undefined;
    const options = indentationOf(document, editor);
    const isWanted = ({ range }: vscode.TextEdit): boolean =>
      ranges.some(
        ({ start, end }) => range.start.line >= start && range.end.isBeforeOrEqual(new vscode.Position(end, 0)),
      );

    // Many formatters do only whole files. Their word is taken if the rest of the file was in order already.
    const whole = await vscode.commands.executeCommand<Edits>(
      'vscode.executeFormatDocumentProvider',
      document.uri,
      options,
    );
    if (whole?.every(isWanted)) return edited(document, whole);
    const edits: vscode.TextEdit[] = [];
    for (const { start, end } of ranges) {
      const range = new vscode.Range(new vscode.Position(start, 0), document.lineAt(end - 1).range.end);
      const some = await vscode.commands.executeCommand<Edits>(
        'vscode.executeFormatRangeProvider',
        document.uri,
        range,
        options,
      );
      if (some?.every((edit) => isWanted(edit) && !edits.some((other) => other.range.intersection(edit.range))))
        edits.push(...some);
    }
    return edited(document, edits);
  }
}

/** VS Code goes by a file's own indentation, but tells an extension of it only for a file that is on screen. */
function indentationOf(document: vscode.TextDocument, editor: vscode.WorkspaceConfiguration): vscode.FormattingOptions {
  const configured = { tabSize: editor.get('tabSize', 4), insertSpaces: editor.get('insertSpaces', true) };
  const [first] = (editor.get<boolean>('detectIndentation') && /^(\t| {2,}(?=[^\s*]))/m.exec(document.getText())) || [];
  if (!first) return configured;
  return first === '\t' ? { ...configured, insertSpaces: false } : { tabSize: first.length, insertSpaces: true };
}
