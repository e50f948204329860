import * as z from 'zod';
import { count } from '../../protocol/count';
import { defineTool, type ToolContext, type ToolOutput } from '../agent/run';
import { bareLines } from '../changes/lines';
import { encodingFor, isNotebook } from '../changes/replace';
import { displayText } from '../changes/text-file';
import { MOST_OUTPUT_LINES, outputLimit } from '../context/truncate';
import { Problem } from '../problem';
import { clip } from '../wording';
import type { Place } from '../work-area/paths';
import { attach } from './attachments';
import { LONGEST_LINE, placeOf, readExisting, requireText, sighting } from './file-access';

export const read = defineTool({
  name: 'read',
  description:
    'Read a file as numbered lines, see an image or PDF, or list a folder. ' +
    `Gives up to ${MOST_OUTPUT_LINES} lines from offset (1 is the first).`,
  schema: z.strictObject({
    file_path: z.string().min(1),
    offset: z.int().min(0).optional(),
    limit: z.int().min(1).optional(),
  }),
  effect: 'read',
  subject: (input) => input.file_path,
  paths: (input) => [{ path: input.file_path, use: 'read' }],

  async run({ offset, limit }, context) {
    const place = placeOf(context);
    const first = offset || 1;
    const most = Math.min(limit ?? MOST_OUTPUT_LINES, MOST_OUTPUT_LINES);
    if ((await context.draft.info(place.file))?.kind === 'folder') return listFolder(context, place, first, most);

    const content = await readExisting(context, place);
    const attached = attach(context, place, content.bytes);
    if (attached) return attached;
    requireText(context, place, content);
    const text = await displayText(content.bytes, encodingFor(place.file, context.run.chat.encodingOf(place.file)));
    const cells = isNotebook(place.file) ? (await import('../changes/notebook')).showNotebook(text) : undefined;
    const lines = bareLines(cells ?? text);
    const shown = page(
      lines,
      first,
      most,
      outputLimit(context.run),
      (line, number) => `${number}\t${clip(line, LONGEST_LINE)}`,
    );

    // Pages count as seen only while they follow on from the top of the same version.
    const saw = sighting(context, place, content.bytes);
    const earlier = context.seen(place.file);
    const known = earlier?.blob === saw.blob ? earlier : { lines: 0, whole: false };
    const seenLines = first <= known.lines + 1 ? Math.max(known.lines, shown.last) : known.lines;
    // The notebook tool looks out for clipped lines cell by cell.
    const isClipped = cells === undefined && lines.some((line) => line.length > LONGEST_LINE);
    const summary = shown.isAll ? count(lines.length, 'line') : `lines ${first}–${shown.last}`;
    return {
      text: shown.text || '(empty file)',
      detail: { kind: 'read', file: place.file, line: first, summary },
      saw: { ...saw, lines: seenLines, whole: known.whole || (seenLines >= lines.length && !isClipped) },
    };
  },
});

async function listFolder({ draft, run }: ToolContext, place: Place, first: number, most: number): Promise<ToolOutput> {
  const names = (await draft.list(place.file)).map(({ name, isFolder }) => (isFolder ? `${name}/` : name)).sort();
  const { text } = page(names, first, most, outputLimit(run), (name) => name);
  return {
    text: text || '(empty folder)',
    detail: { kind: 'search', summary: count(names.length, 'entry', 'entries') },
  };
}

function page(
  lines: string[],
  first: number,
  most: number,
  mostBytes: number,
  show: (line: string, number: number) => string,
): { text: string; last: number; isAll: boolean } {
  if (first > Math.max(lines.length, 1))
    throw new Problem(`offset ${first} is past the end: there are ${lines.length} lines.`);
  const shown: string[] = [];
  let size = 0;
  for (const line of lines.slice(first - 1, first - 1 + most)) {
    const text = show(line, first + shown.length);
    size += Buffer.byteLength(text) + 1;
    if (size > mostBytes && shown.length) break;
    shown.push(text);
  }
  const last = first - 1 + shown.length;
  if (last < lines.length) shown.push(`[Lines ${first}-${last} of ${lines.length}. Continue with offset ${last + 1}.]`);
  return { text: shown.join('\n'), last, isAll: first === 1 && last === lines.length };
}
