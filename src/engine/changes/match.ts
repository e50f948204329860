import type { Replacement } from '../../protocol/changes';
import { Problem } from '../problem';
import { clip, listOf } from '../wording';
import { indentOf, matchDepths, reindent, trimmed } from './indentation';
import { numbered } from './lines';
import { nearestStart } from './nearest';
import { rewritePiece } from './rewrite';
import type { TextFile } from './text-file';

/** A stretch of the text, with line endings counted as one character, and what goes in its place. */
interface Match {
  start: number;
  end: number;
  text: string;
}

const MOST_LINES_SHOWN = 30;
/** Where only one match will do, there is no use in counting further. */
const MOST_COUNTED = 100;

function withLineFeeds(text: string): string {
  return text.replaceAll('\r\n', '\n');
}

/** The file's text after the replacement. Throws a `Problem` that shows the model how to mend its call. */
export function replaceText(file: TextFile, replacement: Replacement): string {
  const find = withLineFeeds(replacement.find);
  const replace = withLineFeeds(replacement.replace);
  if (find === replace) throw new Problem('old_string and new_string are the same, so there is nothing to change.');
  file.check(find);
  const text = withLineFeeds(file.text);

  const exact = exactMatches(text, find, replace, replacement.all);
  if (exact.length > 1 && !replacement.all) {
    throw ambiguity(text, exact, 'Add neighbouring lines to single one out, or set replace_all.');
  }
  if (exact.length > 1 && file.isRaw) refuseHalfLetters(text, exact);
  const [first] = exact;
  // Indentation that is too shallow still matches exactly, but would leave further lines at the wrong depth.
  const startsInsideIndent = indentOf(find) !== '' && /[ \t]/.test(text[(first?.start ?? 0) - 1] ?? '');
  if (first && !(exact.length === 1 && startsInsideIndent)) return splice(file, exact);

  const loose = looseMatches(text, find, replace);
  if (first) {
    const around = loose.find(({ start, end }) => start <= first.start && first.start < end);
    return splice(file, [around ?? first]);
  }
  if (loose.length === 1) return splice(file, loose);
  if (loose.length > 1) throw ambiguity(text, loose, 'Copy its indentation exactly, and add neighbouring lines.');
  throw miss(file, text, find);
}

/**
 * In Shift-JIS and GBK, the second byte of a letter can look like ASCII. One match is what the model saw and chose;
 * among many, such a byte would be hit unseen.
 */
function refuseHalfLetters(text: string, matches: Match[]): void {
  const isSuspect = ({ start, text: next }: Match): boolean =>
    /^[\x81-\xfe][@-~]$/.test(text.slice(Math.max(0, start - 1), start + 1)) && next[0] !== text[start];
  if (!matches.some(isSuspect)) return;
  throw new Problem(
    "This file's encoding is not known, and a match may be the second half of a letter. " +
      'Edit the places one by one, or ask the user to set files.encoding.',
  );
}

/** Whether the text holds `find`, exactly or loosely. */
export function holds(text: string, find: string): boolean {
  const [plain, wanted] = [withLineFeeds(text), withLineFeeds(find)];
  return plain.includes(wanted) || looseMatches(plain, wanted, wanted).length > 0;
}

function exactMatches(text: string, find: string, replace: string, all: boolean): Match[] {
  const matches: Match[] = [];
  // Matches that overlap each other are ambiguous too, unless all are to be replaced.
  const stride = all ? find.length : 1;
  for (let start = text.indexOf(find); start >= 0; start = text.indexOf(find, start + stride)) {
    matches.push({ start, end: start + find.length, text: replace });
    if (!all && matches.length === MOST_COUNTED) break;
  }
  return matches;
}

/** Whole lines that differ from `find` only in trailing space and indentation, and nest in the same way. */
function looseMatches(text: string, find: string, replace: string): Match[] {
  if (!find.trim()) return [];
  const takesEnding = find.endsWith('\n');
  const wanted = (takesEnding ? find.slice(0, -1) : find).split('\n');
  const wantedText = wanted.map(trimmed);
  const keepsEnding = takesEnding && replace.endsWith('\n');
  const replacing = (keepsEnding ? replace.slice(0, -1) : replace).split('\n');
  const lines = text.split('\n');
  const lineText = lines.map(trimmed);

  const matches: Match[] = [];
  let start = 0;
  for (const [index, line] of lines.entries()) {
    if (wantedText.every((expected, offset) => lineText[index + offset] === expected)) {
      const actual = lines.slice(index, index + wanted.length);
      const depths = matchDepths(wanted, actual);
      const end = Math.min(text.length, start + actual.join('\n').length + (takesEnding && !keepsEnding ? 1 : 0));
      if (depths) {
        matches.push({
          start,
          end,
          // Only one match is ever used, so the others need no fitting.
          get text() {
            return reindent({ file: lines, actual, find: wanted, replace: replacing, depths }).join('\n');
          },
        });
      }
      if (matches.length === MOST_COUNTED) break;
    }
    start += line.length + 1;
  }
  return matches;
}

/** Puts the matches into the real text by offset, so that nothing in them is ever read as a pattern. */
function splice(file: TextFile, matches: Match[]): string {
  const raw = file.text;
  let returns = 0;
  let nextReturn = raw.indexOf('\r\n');
  const rawOffset = (offset: number): number => {
    while (nextReturn >= 0 && nextReturn < offset + returns) {
      returns++;
      nextReturn = raw.indexOf('\r\n', nextReturn + 2);
    }
    return offset + returns;
  };

  let result = '';
  let at = 0;
  let lineEnd = -1;
  const lastLineEnd = raw.lastIndexOf('\n');
  let last = { piece: '', ending: '', rewritten: '' };
  for (const match of matches) {
    const start = rawOffset(match.start);
    const end = rawOffset(match.end);
    if (lineEnd < end - 1) lineEnd = end - 1 > lastLineEnd ? lastLineEnd : raw.indexOf('\n', end - 1);
    const ending = raw[lineEnd - 1] === '\r' ? '\r\n' : '\n';
    const piece = raw.slice(start, end);
    // Where there are many matches, all have the same new text.
    if (piece !== last.piece || ending !== last.ending) {
      last = { piece, ending, rewritten: rewritePiece(file, piece, match.text, ending) };
    }
    result += raw.slice(at, start) + last.rewritten;
    at = end;
  }
  return result + raw.slice(at);
}

function ambiguity(text: string, matches: Match[], advice: string): Problem {
  const lineAt = (offset: number): number => {
    let line = 1;
    for (let at = text.indexOf('\n'); at >= 0 && at < offset; at = text.indexOf('\n', at + 1)) line++;
    return line;
  };
  const shown = matches.slice(0, 10);
  const lines = [...new Set(shown.map(({ start }) => String(lineAt(start))))];
  const more = matches.length > shown.length ? ' and more' : '';
  const amount = matches.length === MOST_COUNTED ? `at least ${MOST_COUNTED}` : matches.length;
  return new Problem(
    `old_string matches ${amount} places, at ${lines.length > 1 ? 'lines' : 'line'} ${listOf(lines)}${more}. ${advice}`,
  );
}

function miss(file: TextFile, text: string, find: string): Problem {
  const lines = text.split('\n');
  const wanted = find.split('\n');
  const start = nearestStart(lines, wanted);
  if (start === undefined) return new Problem('old_string is not in the file, nor is anything like it. Read the file.');
  const first = Math.max(0, start - 1);
  const shown = lines.slice(first, first + Math.min(wanted.length + 2, MOST_LINES_SHOWN));
  const excerpt = numbered(
    shown.map((line) => clip(file.show(line), 500)),
    first + 1,
  );
  return new Problem(`old_string is not in the file. Copy it from the nearest text, without the numbers:\n${excerpt}`);
}
