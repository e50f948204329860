import { byteOrderMark, isBinary } from './text-file';

/** Each line keeps its ending, so joining them gives the text back. */
export function splitLines(text: string): string[] {
  const lines: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf('\n', start) + 1 || text.length;
    lines.push(text.slice(start, end));
    start = end;
  }
  return lines;
}

export function endingOf(line: string): string {
  if (!line.endsWith('\n')) return '';
  return line.endsWith('\r\n') ? '\r\n' : '\n';
}

export function withoutEnding(line: string): string {
  return line.slice(0, line.length - endingOf(line).length);
}

export function bareLines(text: string): string[] {
  return splitLines(text).map(withoutEnding);
}

/** Lines as models see them, the first of them numbered `first`. */
export function numbered(lines: readonly string[], first: number): string {
  return lines.map((line, index) => `${first + index}\t${line}`).join('\n');
}

/** A file's lines in a form that gives back its exact bytes, whatever its encoding. They are not for showing. */
export interface RawLines {
  mark: Buffer;
  /** Lines of different widths cannot be mixed. */
  width: 'narrow' | 'utf16le' | 'utf16be';
  lines: string[];
}

/** Gives nothing for a binary file. */
export function toRawLines(bytes: Buffer): RawLines | undefined {
  if (isBinary(bytes)) return undefined;
  const found = byteOrderMark(bytes);
  const mark = found?.bytes ?? Buffer.alloc(0);
  const body = bytes.subarray(mark.length);
  if (!found || found.encoding === 'utf8') return { mark, width: 'narrow', lines: splitLines(body.toString('latin1')) };
  if (body.length % 2) return undefined;
  const littleEndian = found.encoding === 'utf16be' ? Buffer.from(body).swap16() : body;
  return { mark, width: found.encoding, lines: splitLines(littleEndian.toString('utf16le')) };
}

export function fromRawLines({ mark, width, lines }: RawLines): Buffer {
  const body = Buffer.from(lines.join(''), width === 'narrow' ? 'latin1' : 'utf16le');
  return Buffer.concat([mark, width === 'utf16be' ? body.swap16() : body]);
}
