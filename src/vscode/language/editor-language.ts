import * as vscode from 'vscode';
import type { Language } from '../../engine/ports/editor';
import { messageOf, Problem } from '../../engine/problem';
import type { LineRange, Position, SourceLine } from '../../protocol/language';
import { fileOf } from '../folders';
import { diagnose } from './diagnostics';
import { currentDocument, edited, sourceLine, within } from './documents';
import { Formatter } from './formatter';
import { checkScript, isScript } from './typescript';

const WAIT_MS = 30_000;
const MOST_LOCATIONS = 200;

async function ask<Answer>(provider: string, ...args: unknown[]): Promise<Answer | undefined> {
  const asked = Promise.resolve(vscode.commands.executeCommand<Answer>(`vscode.execute${provider}Provider`, ...args));
  const outcome = await within(
    WAIT_MS,
    asked.then(
      (answer) => ({ answer }),
      (error) => ({ error }),
    ),
  );
  if (!outcome) throw new Problem(`The language server gave no answer in ${WAIT_MS / 1000} s.`);
  if ('error' in outcome) throw new Problem(`The language server refused: ${messageOf(outcome.error)}`);
  return outcome.answer;
}

/** While TypeScript loads a project it answers from the one file alone, and would miss references. */
async function readyDocument(file: string): Promise<vscode.TextDocument> {
  const document = await currentDocument(file);
  if (isScript(document)) await within(WAIT_MS, checkScript(file, document));
  return document;
}

async function askAt<Answer>(
  provider: string,
  { file, line, column }: Position,
  ...more: unknown[]
): Promise<Answer | undefined> {
  return ask<Answer>(provider, (await readyDocument(file)).uri, new vscode.Position(line - 1, column), ...more);
}

function described({ kind, name }: vscode.DocumentSymbol | vscode.SymbolInformation, container = ''): string {
  return `${vscode.SymbolKind[kind]?.toLowerCase()} ${container && `${container}.`}${name}`;
}

/** The language servers of the user's own extensions. */
export class EditorLanguage implements Language {
  readonly diagnose = diagnose;
  private readonly formatter = new Formatter();

  async locate(what: 'definition' | 'references', position: Position): Promise<SourceLine[]> {
    const provider = what === 'definition' ? 'Definition' : 'Reference';
    const found = (await askAt<(vscode.Location | vscode.LocationLink)[]>(provider, position)) ?? [];
    return Promise.all(
      found.map((place, index) => {
        const { uri, range } =
          'uri' in place ? place : { uri: place.targetUri, range: place.targetSelectionRange ?? place.targetRange };
        return index < MOST_LOCATIONS
          ? sourceLine(uri, range)
          : { file: uri.fsPath, line: range.start.line + 1, text: '' };
      }),
    );
  }

  async hover(position: Position): Promise<string> {
    const contents = ((await askAt<vscode.Hover[]>('Hover', position)) ?? []).flatMap((hover) => hover.contents);
    return contents.map((part) => (typeof part === 'string' ? part : part.value).trim()).join('\n');
  }

  async outline(file: string): Promise<SourceLine[]> {
    const flatten = (symbols: vscode.DocumentSymbol[], container?: string): SourceLine[] =>
      symbols.flatMap((symbol) => [
        { file, line: symbol.selectionRange.start.line + 1, text: described(symbol, container) },
        // What is inside a function is its own business.
        ...(container ? [] : flatten(symbol.kind === vscode.SymbolKind.Function ? [] : symbol.children, symbol.name)),
      ]);
    const symbols = await ask<vscode.DocumentSymbol[]>('DocumentSymbol', (await readyDocument(file)).uri);
    return flatten(symbols ?? []).sort((left, right) => left.line - right.line);
  }

  async findSymbol(query: string): Promise<SourceLine[]> {
    return ((await ask<vscode.SymbolInformation[]>('WorkspaceSymbol', query)) ?? []).map((symbol) => ({
      file: fileOf(symbol.location) ?? symbol.location.uri.toString(),
      line: symbol.location.range.start.line + 1,
      text: described(symbol, symbol.containerName),
    }));
  }

  async rename(position: Position, name: string): Promise<{ file: string; before: string; after: string }[]> {
    const entries = (await askAt<vscode.WorkspaceEdit>('DocumentRename', position, name))?.entries() ?? [];
    return Promise.all(
      entries.map(async ([uri, edits]) => {
        const document = await vscode.workspace.openTextDocument(uri);
        return { file: fileOf(document) ?? uri.toString(), before: document.getText(), after: edited(document, edits) };
      }),
    );
  }

  mayFormat(file: string): boolean {
    return this.formatter.mayFormat(file);
  }

  format(file: string, text: string, ranges: LineRange[]): Promise<string | undefined> {
    return this.formatter.format(file, text, ranges);
  }
}
