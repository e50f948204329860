import type { FileContent } from '../ports/files';
import { applyEdits, diffLines, editsOf, type LineEdit, sameLines } from './line-diff';
import { endingOf, fromRawLines, type RawLines, toRawLines, withoutEnding } from './lines';

export type Merge =
  | { merged: FileContent | null }
  /** `conflict` completes a sentence about the file; `line` is where to look in the present one, from 1. */
  | { conflict: string; line?: number };

export function sameContent(left: FileContent | null, right: FileContent | null): boolean {
  if (!left || !right) return left === right;
  return Boolean(left.link) === Boolean(right.link) && left.bytes.equals(right.bytes);
}

/** Carries the change from `base` to `wanted` over to `present`. Neighbouring lines merge; overlapping ones conflict. */
export function mergeFile(base: FileContent | null, present: FileContent | null, wanted: FileContent | null): Merge {
  const mode = present && wanted?.mode === base?.mode ? present.mode : wanted?.mode;
  const taking = (content: FileContent | null): Merge => ({ merged: content && { ...content, mode } });
  if (sameContent(base, present)) return taking(wanted);
  if (sameContent(base, wanted) || sameContent(present, wanted)) return taking(present);
  if (!present) return { conflict: 'was deleted meanwhile' };
  if (!base) return { conflict: 'was created meanwhile, with other content' };
  if (!wanted) return { conflict: 'would be deleted, but was changed meanwhile' };

  const [from, ours, theirs] = [base, present, wanted].map((side) => (side.link ? undefined : toRawLines(side.bytes)));
  if (!from || from.width !== ours?.width || from.width !== theirs?.width) {
    return { conflict: 'was changed meanwhile, and cannot be merged by line' };
  }
  const result = mergeText(from, ours, theirs);
  if ('line' in result) return { conflict: `was changed meanwhile at line ${result.line}`, line: result.line };
  return taking({ bytes: fromRawLines(result) });
}

/** Whether `present` already holds the change from `base` to `wanted`; nothing where the two conflict. */
export function holdsChange(
  base: FileContent | null,
  present: FileContent | null,
  wanted: FileContent | null,
): boolean | undefined {
  const merge = mergeFile(base, present, wanted);
  return 'merged' in merge ? sameContent(merge.merged, present) : undefined;
}

/** The byte-order mark and the final newline merge on their own, so that they tie no edit to the first or last line. */
function mergeText(base: RawLines, present: RawLines, wanted: RawLines): RawLines | { line: number } {
  const lastEnding = ({ lines }: RawLines): string => endingOf(lines.at(-1) ?? '') || endingOf(lines.at(-2) ?? '');
  const ending = lastEnding(present) || lastEnding(base) || lastEnding(wanted) || '\n';
  const isOpen = (side: RawLines): boolean => endingOf(side.lines.at(-1) ?? '\n') === '';
  const closed = (side: RawLines): string[] =>
    isOpen(side) ? side.lines.with(-1, `${side.lines.at(-1)}${ending}`) : side.lines;

  const ours = closed(present);
  let lines = mergeLines(closed(base), ours, closed(wanted));
  const isUniform = (side: string[]): boolean => side.every((line) => endingOf(line) === ending);
  if (!Array.isArray(lines) && isUniform(ours) && !isUniform(closed(base))) {
    // An editor gives a file one kind of line ending when it saves, which touches lines that nobody edited.
    const alike = (side: RawLines): string[] => side.lines.map((line) => withoutEnding(line) + ending);
    lines = mergeLines(alike(base), ours, alike(wanted));
  }
  if (!Array.isArray(lines)) return lines;

  const staysOpen = isOpen(isOpen(wanted) === isOpen(base) ? present : wanted);
  const last = lines.at(-1);
  return {
    mark: wanted.mark.equals(base.mark) ? present.mark : wanted.mark,
    width: base.width,
    lines: staysOpen && last ? lines.with(-1, withoutEnding(last)) : lines,
  };
}

function mergeLines(base: string[], present: string[], wanted: string[]): string[] | { line: number } {
  const edits = [
    ...editsOf(diffLines(base, present), present).flatMap(lineByLine),
    ...editsOf(diffLines(base, wanted), wanted).flatMap(lineByLine),
  ].sort((left, right) => left.start - right.start || left.end - right.end);

  const merged: LineEdit[] = [];
  for (const edit of edits) {
    const previous = merged.at(-1);
    const samePlace = previous?.start === edit.start && previous.end === edit.end;
    if (samePlace && sameLines(previous.lines, edit.lines)) continue;
    if (previous && (samePlace || edit.start < previous.end)) {
      const earlier = diffLines(base, present).findLast((splice) => splice.oldEnd < edit.start);
      return { line: edit.start + 1 + (earlier ? earlier.newEnd - earlier.oldEnd : 0) };
    }
    merged.push(edit);
  }
  return applyEdits(base, merged);
}

/** Where each line was replaced by one line, the gaps between them are untouched and may take the other side's. */
function lineByLine(edit: LineEdit): LineEdit[] {
  if (edit.lines.length !== edit.end - edit.start) return [edit];
  return edit.lines.map((line, index) => ({ start: edit.start + index, end: edit.start + index + 1, lines: [line] }));
}
