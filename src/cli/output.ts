import { styleText } from 'node:util';

type Style = 'dim' | 'bold' | 'red' | 'green' | 'yellow' | 'cyan';

/** Text from models, files and tools must not move the cursor, or hide part of a command that asks for approval. */
export function plain(text: string): string {
  return text.replace(/\r\n/g, '\n').replace(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\ufffd');
}

export function styled(style: Style, text: string, stream: NodeJS.WriteStream = process.stderr): string {
  return stream.isTTY && !process.env.NO_COLOR ? styleText(style, plain(text)) : plain(text);
}

/** Results go to standard output. */
export function print(text: string): void {
  process.stdout.write(`${plain(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

/** Progress, questions and errors go to standard error. */
export function tell(text: string, style?: Style): void {
  process.stderr.write(`${style ? styled(style, text) : plain(text)}\n`);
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
