import * as z from 'zod';
import { defineTool, type ToolContext, type ToolOutput } from '../agent/run';
import { unlessCleaned } from '../changes/cleaned';
import { diffOfVersions } from '../changes/excerpts';
import { mergeFile, sameContent } from '../changes/merge';
import { encodingFor, isNotebook } from '../changes/replace';
import { rewriteFile } from '../changes/rewrite';
import { decodeText, encodeNew } from '../changes/text-file';
import type { FileContent } from '../ports/files';
import { Problem } from '../problem';
import type { Place } from '../work-area/paths';
import {
  draftEdit,
  hasClippedLine,
  placeOf,
  readIfPresent,
  requireRoomFor,
  requireText,
  sighting,
} from './file-access';

const MOST_CONFLICT_LINES = 60;

export const write = defineTool({
  name: 'write',
  description: 'Create a file, with its folders, or replace one that you have read. Prefer edit for part of a file.',
  schema: z.strictObject({ file_path: z.string().min(1), content: z.string() }),
  effect: 'edit',
  subject: (input) => input.file_path,
  paths: (input) => [{ path: input.file_path, use: 'write' }],

  async run({ content }, context) {
    const place = placeOf(context);
    const before = await readIfPresent(context, place);
    if (isNotebook(place.file)) {
      if (before?.bytes.length) throw new Problem('Change a notebook by cell, with edit or notebook.');
      (await import('../changes/notebook')).parseNotebook(content);
    }
    if (before) return overwrite(context, place, before, content);

    await requireRoomFor(context, place);
    const bytes = await encodeNew(content, encodingFor(place.file, context.run.chat.encodingOf(place.file)));
    const saw = sighting(context, place, bytes);
    return { ...(await draftEdit(context, place, { before, after: { bytes } })), text: `Created ${place.label}.`, saw };
  },
});

/** The new text is a change to the version that the agent saw, merged with whatever others did since. */
async function overwrite(
  context: ToolContext,
  place: Place,
  before: FileContent,
  content: string,
): Promise<ToolOutput> {
  const { chat } = context.run;
  const encoding = encodingFor(place.file, chat.encodingOf(place.file));
  requireText(context, place, before);
  const seen = await seenBytes(context, place, before.bytes);
  const base = { ...before, bytes: seen ?? before.bytes };
  const text = await decodeText(base.bytes, encoding);
  const wanted = { ...before, bytes: rewriteFile(text, content) };
  const saw = sighting(context, place, wanted.bytes);
  if (wanted.bytes.equals(before.bytes)) return { text: `${place.label} already has this content.`, saw };
  if (!seen && text.text) {
    throw new Problem(
      hasClippedLine(text.show(text.text))
        ? `${place.label} has lines too long for read to show, and write would lose their ends. Use edit.`
        : `${place.label} exists, and you have not read all of it. Read it first, or use edit.`,
    );
  }

  const merge = mergeFile(base, before, wanted);
  const theirChange = (): Promise<string> => diffOfVersions(base, before, encoding, MOST_CONFLICT_LINES);
  if ('conflict' in merge) {
    throw new Problem(
      `Not written: ${place.label} ${merge.conflict}, where you change it too. ` +
        `Read it again, and keep this change:\n${await theirChange()}`,
    );
  }
  if (sameContent(merge.merged, before)) {
    throw new Problem(
      `Not written: ${place.label} has changed since you saw it, and your text would only undo that. ` +
        `Read it again. The change:\n${await theirChange()}`,
    );
  }
  const output = await draftEdit(context, place, { before, after: merge.merged });
  const merged = base.bytes.equals(before.bytes)
    ? ''
    : ` It had changed since you read it, and this was kept:\n${await theirChange()}`;
  return { ...output, text: `Wrote ${place.label}.${merged}`, saw };
}

/** The version that the agent has seen all of, unless a clean-up has taken it. */
async function seenBytes(context: ToolContext, place: Place, present: Buffer): Promise<Buffer | undefined> {
  const seen = context.seen(place.file);
  if (!seen?.whole) return undefined;
  if (seen.blob === sighting(context, place, present).blob) return present;
  return unlessCleaned(() => context.run.chat.log.store.blobs.get(seen.blob));
}
