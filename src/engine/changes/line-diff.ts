import { diffArrays } from 'diff';
import type { Splice } from '../../protocol/changes';

/**
 * Past this many comparisons, the lines between the first and the last difference count as one splice: coarse, but
 * still true. A time limit would make the hunks depend on how busy the machine is.
 */
const MOST_COMPARISONS = 1_000_000;

/** With more lines than this, a small change is closed at the nearest equal line, without looking for a better one. */
const MOST_LINES_SEARCHED = 20_000;
const SMALL_CHANGE_LINES = 12;

export function diffLines(before: readonly string[], after: readonly string[]): Splice[] {
  const rest = { oldStart: 0, oldEnd: before.length, newStart: 0, newEnd: after.length };
  const hasBoth = (): boolean => rest.oldStart < rest.oldEnd && rest.newStart < rest.newEnd;
  const skipEqual = (): void => {
    while (hasBoth() && before[rest.oldStart] === after[rest.newStart]) {
      rest.oldStart++;
      rest.newStart++;
    }
  };
  skipEqual();
  while (hasBoth() && before[rest.oldEnd - 1] === after[rest.newEnd - 1]) {
    rest.oldEnd--;
    rest.newEnd--;
  }

  const splices: Splice[] = [];
  const closeAt = (oldEnd: number, newEnd: number): void => {
    const { oldStart, newStart } = rest;
    if (oldEnd > oldStart || newEnd > newStart) splices.push({ oldStart, oldEnd, newStart, newEnd });
    rest.oldStart = oldEnd + 1;
    rest.newStart = newEnd + 1;
  };
  while (Math.min(rest.oldEnd - rest.oldStart, rest.newEnd - rest.newStart) > MOST_LINES_SEARCHED) {
    const nearest = nearestEqual(before, after, rest);
    if (!nearest) break;
    closeAt(...nearest);
    skipEqual();
  }
  const { oldStart, oldEnd, newStart, newEnd } = rest;
  for (const [oldAt, newAt] of commonLines(before.slice(oldStart, oldEnd), after.slice(newStart, newEnd))) {
    closeAt(oldStart + oldAt, newStart + newAt);
  }
  closeAt(oldEnd, newEnd);
  return splices;
}

function nearestEqual(before: readonly string[], after: readonly string[], from: Splice): [number, number] | undefined {
  for (let size = 1; size <= SMALL_CHANGE_LINES; size++) {
    for (let removed = 0; removed <= size; removed++) {
      const [oldAt, newAt] = [from.oldStart + removed, from.newStart + size - removed];
      // A blank line or a lone brace is equal by chance.
      if (before[oldAt] === after[newAt] && (before[oldAt] as string).trim().length > 4) return [oldAt, newAt];
    }
  }
  return undefined;
}

/** The positions of the lines that stayed. Lines on one side only are left out first, which makes rewrites cheap. */
function commonLines(before: string[], after: string[]): [number, number][] {
  const oldShared = sharedWith(before, new Set(after));
  const newShared = sharedWith(after, new Set(before));
  let allowance = MOST_COMPARISONS + 2 * oldShared.lines.length;
  // Calling all further lines equal ends the search at once.
  const runs = diffArrays(oldShared.lines, newShared.lines, { comparator: (a, b) => --allowance < 0 || a === b });
  if (allowance < 0) return [];
  const pairs: [number, number][] = [];
  let oldAt = 0;
  let newAt = 0;
  for (const run of runs) {
    for (let step = 0; !run.added && !run.removed && step < run.count; step++) {
      pairs.push([oldShared.positions[oldAt + step] as number, newShared.positions[newAt + step] as number]);
    }
    if (!run.added) oldAt += run.count;
    if (!run.removed) newAt += run.count;
  }
  return pairs;
}

function sharedWith(lines: string[], others: Set<string>): { lines: string[]; positions: number[] } {
  const positions: number[] = [];
  for (let at = 0; at < lines.length; at++) if (others.has(lines[at] as string)) positions.push(at);
  return { lines: positions.map((position) => lines[position] as string), positions };
}

export interface LineEdit {
  start: number;
  end: number;
  lines: readonly string[];
}

export function editsOf(splices: readonly Splice[], after: readonly string[]): LineEdit[] {
  return splices.map(({ oldStart, oldEnd, newStart, newEnd }) => ({
    start: oldStart,
    end: oldEnd,
    lines: after.slice(newStart, newEnd),
  }));
}

/** The edits must be in order and must not overlap. */
export function applyEdits(lines: readonly string[], edits: readonly LineEdit[]): string[] {
  const result: string[] = [];
  let at = 0;
  for (const edit of edits) {
    while (at < edit.start) result.push(lines[at++] as string);
    for (const line of edit.lines) result.push(line);
    at = edit.end;
  }
  return result.concat(lines.slice(at));
}

export function invertSplice({ oldStart, oldEnd, newStart, newEnd }: Splice): Splice {
  return { oldStart: newStart, oldEnd: newEnd, newStart: oldStart, newEnd: oldEnd };
}

export function countLines(splices: readonly Splice[]): { added: number; removed: number } {
  return {
    added: splices.reduce((sum, splice) => sum + splice.newEnd - splice.newStart, 0),
    removed: splices.reduce((sum, splice) => sum + splice.oldEnd - splice.oldStart, 0),
  };
}

export function sameLines(left: readonly string[], right: readonly string[]): boolean {
  return left.length === right.length && left.every((line, index) => line === right[index]);
}
