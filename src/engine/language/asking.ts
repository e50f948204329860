import type { Position } from '../../protocol/language';
import type { ToolContext } from '../agent/run';
import { shownLines } from '../changes/shown-lines';
import type { Language } from '../ports/editor';
import { Problem } from '../problem';
import { placeOf, readExisting } from '../tools/file-access';
import { clip } from '../wording';

export const INSTEAD = "Use grep, or the project's own compiler or tests.";

/** The editor's language servers, if they see the files as this agent does. */
export function languageFor({ run }: ToolContext): Language {
  const { language } = run.chat.host.ports;
  if (!language) throw new Problem(`No language server can answer: there is no editor here. ${INSTEAD}`);
  if (run.area.isPrivate) throw new Problem(`No language server can answer: none sees your private copy. ${INSTEAD}`);
  return language;
}

/** Models cannot count columns, so they name a line and the symbol on it. */
export async function positionOf(context: ToolContext, line?: number, symbol?: string): Promise<Position> {
  if (!context.places.length || !line || !symbol) throw new Problem('Give file_path, line and symbol.');
  const place = placeOf(context);
  const lines = await shownLines(await readExisting(context, place), context.run.chat.encodingOf(place.file));
  const text = lines[line - 1] ?? '';
  const literal = symbol.replace(/[^\p{L}\p{N}_]/gu, (sign) => `\\u{${sign.codePointAt(0)?.toString(16)}}`);
  const start = text.search(new RegExp(`(?<![\\p{L}\\p{N}_$])${literal}(?![\\p{L}\\p{N}_$])`, 'u'));
  if (start < 0) throw new Problem(`Line ${line} of ${place.label} has no "${symbol}". It is: ${clip(text, 200)}`);
  // In `cart.total`, it is `total` that is meant.
  return { file: place.file, line, column: start + symbol.length - 1 };
}
