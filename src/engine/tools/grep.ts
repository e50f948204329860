import { Minimatch } from 'minimatch';
import * as z from 'zod';
import { count } from '../../protocol/count';
import { MEGABYTE } from '../../protocol/settings';
import { defineTool, type ToolContext } from '../agent/run';
import { bareLines } from '../changes/lines';
import { byFile } from '../changes/parts';
import { displayText } from '../changes/text-file';
import { PathRules } from '../permissions/path-rules';
import { clip } from '../wording';
import { AreaSearch } from '../work-area/search';
import { searchPlaces, searchText } from './search-places';

const MOST_MATCHES = 200;
const LONGEST_LINE = 240;

export const grep = defineTool({
  name: 'grep',
  description:
    'Search file contents with a ripgrep regex; (?i) ignores case. include is a glob like "*.ts". ' +
    'context is lines to show around each match. Skips ignored files unless path points into them.',
  schema: z.strictObject({
    pattern: z.string().min(1).max(10_000),
    include: z.string().max(1000).optional(),
    path: z.string().optional(),
    context: z.int().min(0).max(20).optional(),
  }),
  effect: 'read',
  subject: ({ pattern, include, path }) =>
    [pattern, [path, include].filter(Boolean).join(' ')].filter(Boolean).join(' in '),
  paths: ({ path }) => (path ? [{ path, use: 'read' }] : []),

  async run({ pattern, include, context: around }, context) {
    const { host } = context.run.chat;
    const matcher = include
      ? new Minimatch(include.replace(/^\.\//, ''), { dot: true, matchBase: true, nocomment: true })
      : undefined;
    const isIncluded = (file: string, relative: string): boolean =>
      !matcher || matcher.match(relative) || (!matcher.negate && matcher.match(host.paths.label(file)));
    const isShown = new PathRules(context.run, 'grep').shows(context.places, 'contents');
    const found = await new AreaSearch(host, context.draft).text({
      pattern,
      names: include && /^[\w*.,{}-]+$/.test(include) ? include : undefined,
      places: await searchPlaces(context),
      wants: (file, relative) => relative === '' || (isIncluded(file, relative) && isShown(file)),
      most: MOST_MATCHES,
      signal: context.run.signal,
    });
    const groups = [...byFile(found.items)].sort(([left], [right]) => (left < right ? -1 : 1));
    const lines: string[] = [];
    for (const [file, matches] of groups) {
      const shown = new Map(around ? await linesAround(context, file, matches, around) : []);
      for (const { line, text } of matches) shown.set(line, `${line}:${clip(text, LONGEST_LINE)}`);
      lines.push(host.paths.label(file), ...shown.values());
    }
    return {
      text: searchText(lines, found, 'No matches.'),
      detail: { kind: 'search', summary: count(found.items.length, 'match', 'matches') },
    };
  },
});

/** In order, by their numbers. They are marked as grep marks lines that are no match. */
async function linesAround(
  { draft, run }: ToolContext,
  file: string,
  matches: readonly { line: number }[],
  around: number,
): Promise<[number, string][]> {
  const isSmall = ((await draft.info(file))?.size ?? 0) <= run.chat.host.ports.settings().maxFileMb * MEGABYTE;
  const content = isSmall && (await draft.read(file));
  const lines = content ? bareLines(await displayText(content.bytes, run.chat.encodingOf(file))) : [];
  return matches.flatMap(({ line }) => {
    const first = Math.max(1, line - around);
    return lines
      .slice(first - 1, line + around)
      .map((text, index): [number, string] => [first + index, `${first + index}-${clip(text, LONGEST_LINE)}`]);
  });
}
