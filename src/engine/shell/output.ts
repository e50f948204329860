import { stripVTControlCharacters } from 'node:util';

/** Of the start of the output, and again of its end. Endless output costs no more than that. */
export const KEPT_CHARACTERS = 5_000_000;

/** What a command has printed so far. */
export class CommandOutput {
  /** Of all that it printed, kept or not. */
  length = 0;
  private head = '';
  private readonly tail: string[] = [];
  private tailLength = 0;

  add(text: string): void {
    this.length += text.length;
    if (this.head.length < KEPT_CHARACTERS) {
      this.head += text;
      return;
    }
    this.tail.push(text);
    this.tailLength += text.length;
    while (this.tailLength > KEPT_CHARACTERS) this.tailLength -= this.tail.shift()?.length ?? 0;
  }

  /** All that came after the first `start` characters. */
  text(start = 0): string {
    const tailStart = this.length - this.tailLength;
    const isCut = tailStart > Math.max(start, this.head.length);
    const gap = isCut ? '\n[Output past the limit was dropped here.]\n' : '';
    return asShown(this.head.slice(start) + gap + this.tail.join('').slice(Math.max(0, start - tailStart)));
  }
}

/** Without colours, and with only the last state of each progress bar. */
export function asShown(printed: string): string {
  const plain = stripVTControlCharacters(printed);
  if (!plain.includes('\r')) return plain;
  return plain
    .split('\n')
    .map((line) => line.split('\r').findLast(Boolean) ?? '')
    .join('\n');
}
