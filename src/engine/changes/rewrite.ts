import { applyEdits, diffLines } from './line-diff';
import { bareLines, endingOf, splitLines, withoutEnding } from './lines';
import type { TextFile } from './text-file';

/**
 * Turns a piece of the file's text into `wanted`, which was written without knowing its line endings. Lines that
 * stay keep their bytes; new lines end like the ones that they replace, or else with `usualEnding`.
 */
export function rewritePiece(file: TextFile, piece: string, wanted: string, usualEnding: string): string {
  const oldLines = splitLines(piece);
  const newLines = bareLines(wanted);
  const shown = oldLines.map((line) => file.show(withoutEnding(line)));
  const endingNear = (index: number): string =>
    endingOf(oldLines[index] ?? '') || endingOf(oldLines[index - 1] ?? '') || usualEnding;

  const edits = diffLines(shown, newLines).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    start: oldStart,
    end: oldEnd,
    lines: newLines.slice(newStart, newEnd).map((line, offset) => {
      file.check(line);
      return line + endingNear(Math.min(oldStart + offset, oldEnd - 1));
    }),
  }));
  const lines = applyEdits(oldLines, edits).map((line) => (endingOf(line) ? line : line + usualEnding));
  const text = lines.join('');
  return wanted.endsWith('\n') ? text : withoutEnding(text);
}

/** The file's bytes with all of its text replaced, keeping its encoding, byte-order mark and line endings. */
export function rewriteFile(file: TextFile, wanted: string): Buffer {
  const usualEnding = /\r?\n/.exec(file.text)?.[0] ?? /\r?\n/.exec(wanted)?.[0] ?? '\n';
  return file.encode(rewritePiece(file, file.text, wanted.replace(/^\ufeff/, ''), usualEnding));
}
