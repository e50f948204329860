import { trimmed } from './indentation';

function wordsOf(line: string): Set<string> {
  return new Set(
    line
      .slice(0, 1000)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu),
  );
}

/** Where the file is most like the wanted lines, as an index into it; nothing if no line is alike. */
export function nearestStart(lines: readonly string[], wanted: readonly string[]): number | undefined {
  return byEqualLines(lines, wanted) ?? bySharedWords(lines, wanted);
}

function byEqualLines(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const offsets = new Map(wanted.map((line, offset) => [trimmed(line), offset]));
  const votes = new Map<number, number>();
  let best: number | undefined;
  for (const [index, line] of lines.entries()) {
    const text = trimmed(line);
    const offset = offsets.get(text);
    // A lone brace or `else` says nothing about the place.
    if (offset === undefined || text.length < 5) continue;
    const start = Math.max(0, index - offset);
    const weight = (votes.get(start) ?? 0) + text.length;
    votes.set(start, weight);
    if (best === undefined || weight > (votes.get(best) ?? 0)) best = start;
  }
  return best;
}

function bySharedWords(lines: readonly string[], wanted: readonly string[]): number | undefined {
  const longest = wanted.reduce((a, b) => (trimmed(b).length > trimmed(a).length ? b : a), '');
  const words = wordsOf(longest);
  let best: number | undefined;
  let bestScore = 0;
  for (const [index, line] of lines.entries()) {
    const others = wordsOf(line);
    let shared = 0;
    for (const word of words) if (others.has(word)) shared++;
    const score = shared / (words.size + others.size);
    if (score > bestScore) [best, bestScore] = [index, score];
  }
  return best === undefined ? undefined : Math.max(0, best - wanted.indexOf(longest));
}
