import { Minimatch } from 'minimatch';
import * as z from 'zod';
import { count } from '../../protocol/count';
import { defineTool } from '../agent/run';
import { PathRules } from '../permissions/path-rules';
import { AreaSearch } from '../work-area/search';
import { searchPlaces, searchText } from './search-places';

const MOST_FILES = 500;

/** The folders before the first wildcard say where to look, so that a pattern can point into a skipped folder. */
function split(pattern: string): { folder?: string; rest: string } {
  const wildcard = pattern.search(/[*?[{]|[!+@]\(/);
  const slash = pattern.lastIndexOf('/', wildcard < 0 ? pattern.length : wildcard);
  return slash < 0
    ? { rest: pattern }
    : { folder: pattern.slice(0, slash) || '/', rest: pattern.slice(slash + 1) || '**' };
}

export const glob = defineTool({
  name: 'glob',
  description:
    'List files whose path matches, like "src/**/*.ts". With no "/" it matches names anywhere. Skips ignored files.',
  schema: z.strictObject({ pattern: z.string().min(1).max(1000) }),
  effect: 'read',
  subject: (input) => input.pattern,
  paths({ pattern }) {
    const { folder } = split(pattern);
    return folder ? [{ path: folder, use: 'read' }] : [];
  },

  async run({ pattern }, context) {
    const { chat, signal } = context.run;
    const matcher = new Minimatch(split(pattern).rest, {
      dot: true,
      matchBase: !pattern.includes('/'),
      nocomment: true,
    });
    const isShown = new PathRules(context.run, 'glob').shows(context.places, 'names');
    const found = await new AreaSearch(chat.host, context.draft).files({
      places: await searchPlaces(context),
      wants: (file, relative) => matcher.match(relative) && isShown(file),
      most: MOST_FILES,
      signal,
    });
    const labels = found.items.map((file) => chat.host.paths.label(file)).sort();
    return {
      text: searchText(labels, found, 'No file matches.'),
      detail: { kind: 'search', summary: count(labels.length, 'file') },
    };
  },
});
