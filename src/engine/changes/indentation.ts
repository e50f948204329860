import { applyEdits, diffLines } from './line-diff';

const TAB_WIDTH = 4;

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

/** Trims spaces and tabs only: in a file of raw bytes, what else looks like white space may be part of a letter. */
export function trimmed(line: string): string {
  let end = line.length;
  while (line[end - 1] === ' ' || line[end - 1] === '\t') end--;
  return line.slice(Math.min(indentOf(line).length, end), end);
}

function widthOf(indent: string): number {
  return indent.replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
}

/** For each depth that the model wrote, shallowest first, the file's indentation there. */
type Depths = { width: number; indent: string }[];

/** Pairs up the depths of two blocks, or gives nothing if their lines nest differently. */
export function matchDepths(written: readonly string[], actual: readonly string[]): Depths | undefined {
  const indents = new Map<number, string>();
  for (const [index, line] of written.entries()) {
    if (!trimmed(line)) continue;
    const width = widthOf(indentOf(line));
    const indent = indentOf(actual[index] ?? '');
    if (widthOf(indents.get(width) ?? indent) !== widthOf(indent)) return undefined;
    indents.set(width, indent);
  }
  const depths = [...indents].map(([width, indent]) => ({ width, indent })).sort((a, b) => a.width - b.width);
  const widths = depths.map(({ indent }) => widthOf(indent));
  return widths.every((width, index) => width > (widths[index - 1] ?? -1)) ? depths : undefined;
}

/** The commonest step by which these lines go deeper. */
function stepOf(lines: readonly string[]): number | undefined {
  const votes = new Map<number, number>();
  let previous: number | undefined;
  for (const line of lines) {
    if (!trimmed(line)) continue;
    const width = widthOf(indentOf(line));
    const step = width - (previous ?? width);
    // A step of one is the star of a block comment.
    if (step > 1) votes.set(step, (votes.get(step) ?? 0) + 1);
    previous = width;
  }
  return [...votes].sort((a, b) => b[1] - a[1])[0]?.[0];
}

interface Fitting {
  file: readonly string[];
  /** The file's lines that `find` matched. */
  actual: readonly string[];
  find: readonly string[];
  replace: readonly string[];
  depths: Depths;
}

/** The replacement at the file's depth and in its style. Lines that it leaves alone stay as the file has them. */
export function reindent({ file, actual, find, replace, depths }: Fitting): string[] {
  const sample = [...actual, ...file].find((line) => indentOf(line) && trimmed(line)) ?? replace.find(indentOf);
  const usesTabs = sample?.startsWith('\t') ?? false;
  const writtenStep = stepOf(find) ?? stepOf(replace);
  const fileStep = stepOf(actual) ?? stepOf(file) ?? writtenStep;
  const scale = writtenStep && fileStep ? fileStep / writtenStep : 1;

  // Where the model copied the file's indentation, bar perhaps the first line's, its new lines need no fitting.
  const firstIndent = indentOf(find[0] ?? '') ? '' : indentOf(actual[0] ?? '');
  const compared = [...find.keys()].filter((at) => trimmed(find[at] ?? '') && !(at === 0 && firstIndent));
  const isCopied =
    compared.some((at) => indentOf(find[at] ?? '')) &&
    compared.every((at) => indentOf(find[at] ?? '') === indentOf(actual[at] ?? ''));

  const fit = (line: string, index: number): string => {
    if (!trimmed(line)) return '';
    if (isCopied) return index || indentOf(line) ? line : firstIndent + line;
    const width = widthOf(indentOf(line));
    const text = line.slice(indentOf(line).length);
    const nearest = depths.findLast((depth) => depth.width <= width) ?? depths[0] ?? { width: 0, indent: '' };
    if (nearest.width === width) return nearest.indent + text;
    const target = Math.max(0, widthOf(nearest.indent) + Math.round((width - nearest.width) * scale));
    const tabs = usesTabs ? Math.floor(target / TAB_WIDTH) : 0;
    return '\t'.repeat(tabs) + ' '.repeat(target - tabs * TAB_WIDTH) + text;
  };

  const edits = diffLines(find, replace).map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    start: oldStart,
    end: oldEnd,
    lines: replace.slice(newStart, newEnd).map((line, offset) => fit(line, newStart + offset)),
  }));
  return applyEdits(actual, edits);
}
