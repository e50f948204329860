// `find … | xargs wc` reads files that the text does not name. These find every name that it could be handed.
import { minimatch } from 'minimatch';
import { matchesText } from '../patterns';
import { type Invocation, LIMITS } from './invocation';
import { Arguments } from './options';
import { patternsAndPaths } from './readers';
import { locate, type Surroundings } from './surroundings';

const MOST_VISITED = 10_000;

/** Whichever of the names they get, and in whatever order, these only read them. */
const TAKES_ANY_FILES = /^(wc|cat|head|tail|e?grep|ls|stat|du|file|basename|dirname|md5sum|sha\d+sum)$/;
/** These pass on some of their lines, unchanged. */
const KEEPS_LINES = /^(sort( -[ru]+)?|(head|tail)( -n ?\d+| -\d+)?|grep( -[viEF]+)* [^\s-]\S*)$/;
/** `xargs` would split other names, and a program could take one for an option. */
const PLAIN_NAME = /^[^\s'"\\-][^\s'"\\]*$/;
/** Takes the place of whatever operand the written command lacks, such as grep's pattern. */
const FILLER = '/dev/null';

/** The command that `find -exec` or `xargs` would start, with all the files that it might get, if those can be known. */
export async function withFiles(
  around: Surroundings,
  starter: Invocation,
  command: string[],
): Promise<string[] | undefined> {
  const { words, pipedFrom } = starter;
  const own = command.at(-1) === '{}' && words[0] === 'find' ? command.slice(0, -1) : command;
  if (!TAKES_ANY_FILES.test(own[0] ?? '') || own.some((word) => word.includes('{}'))) return undefined;
  // Handed no file, a search through folders would take the present one.
  if (/grep/.test(own[0] ?? '') && new Arguments(own, '*').mayHave('-rR --recursive')) return undefined;
  let names: string[] | undefined;
  if (words[0] === 'find') names = await foundBy(around, starter);
  else if (/^xargs( -r| -0| -n ?\d+)*$/.test(words.slice(0, -command.length).join(' '))) {
    // With only one side parting names by zero bytes, they would run together.
    const isPaired = words.slice(0, -command.length).includes('-0') === Boolean(pipedFrom?.words.includes('-print0'));
    names = isPaired ? await printedBy(around, pipedFrom) : undefined;
  }
  const isKnown = names && names.length <= LIMITS.words && names.every((name) => PLAIN_NAME.test(name));
  return isKnown ? [...own, FILLER, ...(names ?? [])] : undefined;
}

async function printedBy(around: Surroundings, source: Invocation | undefined): Promise<string[] | undefined> {
  // A redirect could bring other input, or send error messages down the pipe.
  if (!source || /[<>]/.test(source.text.replace(/ 2> ?\/dev\/null$/, ''))) return undefined;
  const [program, ...rest] = source.words;
  if (KEEPS_LINES.test(source.words.join(' '))) {
    return source.pipedFrom?.words.includes('-print0') ? undefined : printedBy(around, source.pipedFrom);
  }
  if (program === 'find')
    return rest.some((word) => /^-(exec|ok|printf|ls|fp|fls)/.test(word)) ? undefined : foundBy(around, source);
  if (program === 'grep' || program === 'rg') {
    const given = new Arguments(rest, '-EFilnrw -e= --include=');
    const words = ['find', ...patternsAndPaths(given).paths];
    // To ripgrep, `-r` and `-E` are other options, which take a value.
    const isListing = given.areListed && given.has('-l') && (program === 'grep' || !given.has('-rE'));
    return isListing ? foundBy(around, { ...source, words }) : undefined;
  }
  const [folder] = source.folders;
  const isListing = program === 'git' && rest[0] === 'ls-files' && !rest.some((word) => word.startsWith('-'));
  if (!isListing || !folder || !isPlain(source)) return undefined;
  const tracked = await around.trackedIn(folder, rest.slice(1));
  // The list is also empty if git could not be asked.
  return tracked?.length ? tracked : undefined;
}

function isPlain({ unclear, assignments, folders }: Invocation): boolean {
  return !unclear && !assignments.length && folders.length === 1;
}

/** At least the paths that this `find` would match. Of its tests, only the usual ones for names are followed. */
async function foundBy(around: Surroundings, find: Invocation): Promise<string[] | undefined> {
  const words = find.words.slice(1);
  const count = words.findIndex((word) => /^[-(!]/.test(word));
  const starts = count < 0 ? words : words.slice(0, count);
  const tests = testsOf(words.slice(starts.length));
  const [folder] = find.folders;
  if (!tests || !starts.length || !folder || !isPlain(find)) return undefined;

  const found: string[] = [];
  const waiting = starts.map((path) => ({ path, isFolder: true }));
  for (const { path, isFolder } of waiting) {
    if (tests.admits(around.path.basename(path))) found.push(path);
    const stem = path.replace(/\/$/, '');
    if (!isFolder || tests.skips(stem)) continue;
    const entries = await around.list(await locate(around, folder, path)).catch(() => []);
    if (waiting.length + entries.length > MOST_VISITED) return undefined;
    waiting.push(...entries.map(({ name, isFolder }) => ({ path: `${stem}/${name}`, isFolder })));
  }
  return found;
}

interface Tests {
  admits(name: string): boolean;
  /** Whether nothing under this folder can match. */
  skips(folder: string): boolean;
}

/** One clause of an expression whose words each end in a line break. An action must be the last. */
const CLAUSE = new RegExp(
  `^(?:${[
    String.raw`(?<names>-i?name\n.*|\((?:\n-i?name\n.*\n-o)*\n-i?name\n.*\n\))`,
    String.raw`(?:-not|!)\n-path\n(?<skipped>[\w./*-]+)/\*`,
    String.raw`(?:(?:-not|!)\n)?-(?:i?name|i?path|type|m(?:ax|in)depth|size|mtime|mmin|newer)\n.*`,
    String.raw`(?:-print0?|-exec\n(?:(?![;+]\n).*\n)+[;+])(?=\n$)`,
  ].join('|')})\n`,
);

function testsOf(words: string[]): Tests | undefined {
  const names: string[][] = [];
  const skipped: string[] = [];
  if (words.some((word) => word.includes('\n'))) return undefined;
  for (let rest = words.map((word) => `${word}\n`).join(''); rest; ) {
    const clause = CLAUSE.exec(rest);
    if (!clause) return undefined;
    const globs = clause.groups?.names?.match(/(?<=^-i?name\n).*/gm);
    if (globs?.every((glob) => /^\*?[\w.-]*\*?$/.test(glob))) names.push(globs);
    if (clause.groups?.skipped) skipped.push(clause.groups.skipped);
    rest = rest.slice(clause[0].length);
  }
  return {
    admits: (name) => names.every((globs) => globs.some((glob) => minimatch(name, glob, { dot: true, nocase: true }))),
    skips: (folder) => skipped.some((pattern) => matchesText(pattern, folder)),
  };
}
