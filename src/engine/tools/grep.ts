import { Minimatch } from 'minimatch';
import * as z from 'zod';
import { defineTool } from '../agent/run';
import { byFile } from '../changes/parts';
import { PathRules } from '../permissions/path-rules';
import { clip, count } from '../wording';
import { AreaSearch } from '../work-area/search';
import { searchPlaces, searchText } from './search-places';

const MOST_MATCHES = 200;
const LONGEST_LINE = 240;

export const grep = defineTool({
  name: 'grep',
  description:
    'Search file contents with a ripgrep regex; (?i) ignores case. include is a glob like "*.ts". ' +
    'Skips ignored files unless path points into them.',
  schema: z.strictObject({
    pattern: z.string().min(1).max(10_000),
    include: z.string().max(1000).optional(),
    path: z.string().optional(),
  }),
  effect: 'read',
  subject: ({ pattern, include, path }) =>
    [pattern, [path, include].filter(Boolean).join(' ')].filter(Boolean).join(' in '),
  paths: ({ path }) => (path ? [{ path, use: 'read' }] : []),

  async run({ pattern, include }, context) {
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
    const lines = groups.flatMap(([file, matches]) => [
      host.paths.label(file),
      ...matches.map(({ line, text }) => `${line}:${clip(text, LONGEST_LINE)}`),
    ]);
    return {
      text: searchText(lines, found, 'No matches.'),
      detail: { kind: 'search', summary: count(found.items.length, 'match', 'matches') },
    };
  },
});
