import type * as vscode from 'vscode';
import type { Lines } from '../protocol/chips';

/** A selection of whole lines ends at the start of the next. */
export function linesOf({ start, end }: vscode.Range): Lines {
  return { first: start.line + 1, last: end.character === 0 && end.line > start.line ? end.line : end.line + 1 };
}
