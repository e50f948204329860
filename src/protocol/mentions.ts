import type { Attached, Chip, Draft, Lines } from './chips';

/** The mentions that are not paths. A file of such a name is written `@./diff`. */
const NAMED_MENTIONS = ['problems', 'terminal', 'diff'] as const;

/** Chinese and Japanese put no space around a mention, so only what could be part of an address rules one out. */
const BEFORE = String.raw`(?<![\w@/\\.+-])`;
const BARE_PATH = String.raw`[^\s"'\x60@:,;!?<>|，。；：！？、（）「」]`;
const MENTION = new RegExp(
  String.raw`${BEFORE}@(?:"([^"\n]+)"|((?:[A-Za-z]:(?=[\\/]))?${BARE_PATH}+))(?::(\d{1,9})(?:-(\d{1,9}))?)?`,
  'g',
);
const UNFINISHED = new RegExp(String.raw`${BEFORE}@(?:"([^"\n]*)|([^\s"@]*))$`);
/** A letter of a script that puts no space between a path and the words around it. */
export const UNSPACED = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]`;
const WORDS_AFTER = new RegExp(String.raw`(?<=\w)${UNSPACED}[^/]{0,500}$`, 'u');
const NETWORK_PATH = /^[\\/]{2}/;
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]*`/g;

/** For each mention outside code, what it may mean, likeliest first: a full stop may end the path or the sentence. */
export function mentionsIn(text: string): Chip[][] {
  if (!text.includes('@')) return [];
  return [...text.replace(CODE, ' ').matchAll(MENTION)].map(([, quoted, bare = '', from, to = from]) => {
    const ends = [Number(from), Number(to)].map((line) => Math.max(1, line));
    const lines = from ? { lines: { first: Math.min(...ends), last: Math.max(...ends) } } : {};
    const trimmed = bare.replace(/(?<![.)\]}])[.)\]}]+$/, '');
    const kind = NAMED_MENTIONS.find((name) => name === trimmed);
    if (kind) return [{ kind }];
    const paths = quoted ? [quoted] : [...new Set([bare, trimmed, bare.replace(WORDS_AFTER, '')])].filter(Boolean);
    // On Windows, merely looking for such a path would connect to the machine that it names.
    return paths.filter((path) => !NETWORK_PATH.test(path)).map((path) => ({ kind: 'file', path, ...lines }));
  });
}

/** How a path is written so that `mentionsIn` finds it. */
export function mentionOf(path: string, lines?: Lines): string {
  const isBare = new RegExp(`^${BARE_PATH}+$`).test(path) && !NAMED_MENTIONS.some((name) => name === path);
  return `@${isBare ? path : `"${path}"`}${spanOf(lines)}`;
}

/** The mention that is being typed, given the text before the cursor. */
export function unfinishedMention(before: string): { start: number; query: string } | undefined {
  const found = UNFINISHED.exec(before);
  return found ? { start: found.index, query: found[1] ?? found[2] ?? '' } : undefined;
}

export function chipLabel(chip: Chip): string {
  switch (chip.kind) {
    case 'file':
      return chip.path + spanOf(chip.lines);
    case 'text':
      return chip.label;
    case 'upload':
      return chip.name;
    case 'problems':
      return chip.path ? `Problems in ${chip.path}` : 'Problems';
    case 'terminal':
      return 'Last terminal command';
    case 'diff':
      return 'Uncommitted changes';
  }
}

/** Each once, in the order in which they first come. */
export function distinctChips(chips: readonly Chip[]): Chip[] {
  return [...new Map(chips.map((chip) => [JSON.stringify(Object.entries(chip).sort()), chip])).values()];
}

/** A sent message as it was in the composer. */
export function draftOf({
  text,
  attached = [],
}: {
  text: string;
  attached?: Pick<Attached, 'chip' | 'mentioned'>[];
}): Draft {
  return { text, chips: attached.flatMap(({ chip, mentioned }) => (mentioned ? [] : chip)) };
}

function spanOf(lines: Lines | undefined): string {
  if (!lines) return '';
  return lines.first === lines.last ? `:${lines.first}` : `:${lines.first}-${lines.last}`;
}
