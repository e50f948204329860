import type { Splice } from '../../protocol/changes';
import type { FileContent } from '../ports/files';
import { clip } from '../wording';
import { diffLines } from './line-diff';
import { numbered } from './lines';
import { shownLines } from './shown-lines';

const CONTEXT_LINES = 2;
const LONGEST_LINE = 500;

/** Splices whose context would touch, together. */
function neighbourhoods(splices: readonly Splice[]): { first: Splice; last: Splice; all: Splice[] }[] {
  const groups: { first: Splice; last: Splice; all: Splice[] }[] = [];
  for (const splice of splices) {
    const group = groups.at(-1);
    if (group && splice.newStart - group.last.newEnd <= 2 * CONTEXT_LINES) {
      group.last = splice;
      group.all.push(splice);
    } else groups.push({ first: splice, last: splice, all: [splice] });
  }
  return groups;
}

/** Keeps `most` lines and says how much is left out. The caller need only render `most` splices, as each takes a line. */
function firstLines(lines: string[], most: number, splices: readonly Splice[]): string {
  if (most === Infinity) return lines.join('\n');
  const shown = lines.slice(0, most).map((line) => clip(line, LONGEST_LINE));
  const rest = splices.length > most ? `${splices.length} changes in all` : `${lines.length - most} more lines`;
  return (lines.length > most ? [...shown, `… ${rest}`] : shown).join('\n');
}

/** The changed lines as they now stand, numbered, with a little context. */
export function changedLines(after: readonly string[], splices: readonly Splice[], most: number): string {
  const pieces = neighbourhoods(splices.slice(0, most)).map(({ first, last }) => {
    const start = Math.max(0, first.newStart - CONTEXT_LINES);
    return numbered(after.slice(start, last.newEnd + CONTEXT_LINES), start + 1);
  });
  return firstLines(pieces.join('\n…\n').split('\n'), most, splices);
}

/** The hunks of a unified diff, without file headers. It has `most` lines, each clipped; with `Infinity`, it is whole. */
export function unifiedDiff(
  before: readonly string[],
  after: readonly string[],
  splices: readonly Splice[],
  most: number,
): string {
  const marked = (sign: string, lines: readonly string[]): string[] => lines.map((line) => sign + line);
  const lines = neighbourhoods(splices.slice(0, most)).flatMap(({ first, all }) => {
    const lead = Math.min(CONTEXT_LINES, first.newStart);
    let at = first.newStart - lead;
    const body = all.flatMap(({ oldStart, oldEnd, newStart, newEnd }) => {
      const context = marked(' ', after.slice(at, newStart));
      at = newEnd;
      return context.concat(marked('-', before.slice(oldStart, oldEnd)), marked('+', after.slice(newStart, newEnd)));
    });
    body.push(...marked(' ', after.slice(at, at + CONTEXT_LINES)));
    const span = (start: number, otherSign: string): string =>
      `${start - lead + 1},${body.filter((line) => !line.startsWith(otherSign)).length}`;
    return [`@@ -${span(first.oldStart, '+')} +${span(first.newStart, '-')} @@`].concat(body);
  });
  return firstLines(lines, most, splices);
}

/** The unified diff of two versions of a file. It is empty if no lines of text differ, as in a binary file. */
export async function diffOfVersions(
  before: FileContent | null,
  after: FileContent | null,
  encoding: string,
  most: number,
): Promise<string> {
  const [from, to] = [await shownLines(before, encoding), await shownLines(after, encoding)];
  return unifiedDiff(from, to, diffLines(from, to), most);
}
