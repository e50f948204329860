import type { Change, Splice } from '../../protocol/changes';
import { applyEdits, diffLines, sameLines } from './line-diff';
import { partsOf } from './parts';

/** A stretch of a file that waits for review. Edits that overlap are one hunk, since they cannot be taken apart. */
export interface Hunk {
  parts: string[];
  sessionIds: (string | null)[];
  /** Its lines are `[start, end)`, from 0; a deletion has none. */
  start: number;
  end: number;
  /** The lines that it replaced. */
  removed: string[];
}

/** Hunks, and the lines that their positions refer to. */
export interface Hunks {
  hunks: Hunk[];
  lines: string[];
}

interface Step extends Splice {
  owner?: { part: string; sessionId: string | null };
}

/** Follows the open parts of one file's changes through its history, up to the last change that has any. */
export async function collectHunks(
  changes: readonly Change[],
  isOpen: (part: string) => boolean,
  linesOf: (version: Change['before']) => Promise<string[]>,
): Promise<Hunks> {
  let tracked: Hunks = { hunks: [], lines: [] };
  for (const change of changes) {
    const parts = partsOf(change);
    if (!change.splices.length || !parts.some(isOpen)) continue;
    const steps = change.splices.map((splice, index): Step => {
      const part = parts[index] as string;
      return isOpen(part) ? { ...splice, owner: { part, sessionId: change.sessionId } } : splice;
    });
    const before = moveHunks(tracked, await linesOf(change.before));
    tracked = { hunks: advance(before, steps), lines: await linesOf(change.after) };
  }
  return tracked;
}

/** Where the hunks are in a later text. */
function moveHunks(tracked: Hunks, lines: string[]): Hunks {
  return { hunks: tracked.hunks.length ? advance(tracked, diffLines(tracked.lines, lines)) : [], lines };
}

/** The hunks that still make a difference in these lines. */
export function hunksIn(tracked: Hunks, lines: string[]): Hunk[] {
  return moveHunks(tracked, lines).hunks.filter((hunk) => !sameLines(hunk.removed, lines.slice(hunk.start, hunk.end)));
}

interface Cluster {
  start: number;
  end: number;
  hunks: Hunk[];
  steps: Step[];
  authors: Set<string | null>;
}

/** Hunks and steps that overlap go together, and so do those of one author that touch. */
function cluster(hunks: Hunk[], steps: Step[]): Cluster[] {
  const items: Cluster[] = [
    ...hunks.map((hunk) => ({
      start: hunk.start,
      end: hunk.end,
      hunks: [hunk],
      steps: [],
      authors: new Set(hunk.sessionIds),
    })),
    ...steps.map((step) => ({
      start: step.oldStart,
      end: step.oldEnd,
      hunks: [],
      steps: [step],
      authors: new Set(step.owner ? [step.owner.sessionId] : []),
    })),
  ].sort((left, right) => left.start - right.start || left.end - right.end);

  const clusters: Cluster[] = [];
  for (const item of items) {
    const last = clusters.at(-1);
    const touches = last?.end === item.start && [...item.authors].some((author) => last.authors.has(author));
    if (last && (touches || item.start < last.end)) {
      last.end = Math.max(last.end, item.end);
      last.hunks.push(...item.hunks);
      last.steps.push(...item.steps);
      for (const author of item.authors) last.authors.add(author);
    } else clusters.push(item);
  }
  return clusters;
}

function advance({ hunks, lines }: Hunks, steps: Step[]): Hunk[] {
  const moved: Hunk[] = [];
  let shift = 0;
  for (const group of cluster(hunks, steps)) {
    const start = group.start + shift;
    for (const step of group.steps) shift += step.newEnd - step.newStart - (step.oldEnd - step.oldStart);
    const parts = [
      ...group.hunks.flatMap((hunk) => hunk.parts),
      ...group.steps.flatMap((step) => step.owner?.part ?? []),
    ];
    if (!parts.length) continue;
    const earlier = group.hunks.map((hunk) => ({
      start: hunk.start - group.start,
      end: hunk.end - group.start,
      lines: hunk.removed,
    }));
    const removed = applyEdits(lines.slice(group.start, group.end), earlier);
    moved.push({ parts, sessionIds: [...group.authors], start, end: group.end + shift, removed });
  }
  return moved;
}
