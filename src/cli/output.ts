import { styleText } from 'node:util';
import type { Screen } from './screen';

export type Style = 'dim' | 'bold' | 'red' | 'green' | 'yellow' | 'cyan';

let screen: Screen | undefined;
/** What has been printed of a reply since its last line break. */
let openLine = '';

/** While a live screen is up, all output goes through it. */
export function outputTo(next: Screen | undefined): void {
  endLine();
  screen = next;
}

/** Text from models, files and tools must not move the cursor, or hide part of a command that asks for approval. */
export function plain(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\ufffd');
}

/** For standard error. */
export function styled(style: Style, text: string): string {
  const hasColour = process.stderr.isTTY && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
  // Left to itself, Node would judge by standard output.
  return hasColour ? styleText(style, plain(text), { validateStream: false }) : plain(text);
}

function writeLine(stream: NodeJS.WriteStream, line: string): void {
  if (screen) screen.write(`${line}\n`);
  else {
    endLine();
    stream.write(`${line}\n`);
  }
}

/** Results go to standard output. */
export function print(text: string): void {
  writeLine(process.stdout, plain(text));
}

/** A piece of a reply, as it streams. */
export function printPiece(piece: string): void {
  const text = plain(piece.replaceAll('\r', ''));
  const end = text.lastIndexOf('\n') + 1;
  if (!screen) process.stdout.write(text);
  else if (end) screen.write(openLine + text.slice(0, end));
  openLine = end ? text.slice(end) : openLine + text;
  screen?.showOpenLine(openLine);
}

export function endLine(): void {
  if (openLine) printPiece('\n');
}

export function printJson(value: unknown): void {
  writeLine(process.stdout, JSON.stringify(value));
}

/** Progress, questions and errors go to standard error. */
export function tell(text: string, style?: Style): void {
  writeLine(process.stderr, style ? styled(style, text) : plain(text));
}

export function tellDiff(diff: string): void {
  const styles: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan' };
  for (const line of diff.split('\n')) tell(line, styles[line[0] ?? '']);
}

export function printTable(rows: string[][]): void {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0),
  );
  for (const row of rows)
    print(
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    );
}
