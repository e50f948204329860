import path from 'node:path';
import type { Replacement } from '../../protocol/changes';
import type { Sighting } from '../../protocol/chips';
import { MEGABYTE } from '../../protocol/settings';
import type { ToolContext, ToolOutput } from '../agent/run';
import { changedLines, unifiedDiff } from '../changes/excerpts';
import { countLines, diffLines } from '../changes/line-diff';
import { bareLines } from '../changes/lines';
import { shownLines } from '../changes/shown-lines';
import { isBinary } from '../changes/text-file';
import type { FileContent } from '../ports/files';
import { Problem } from '../problem';
import { listOf } from '../wording';
import type { Place } from '../work-area/paths';

/** `read` clips a longer line, so the agent has not seen all of it. */
export const LONGEST_LINE = 2000;
const MOST_RESULT_LINES = 40;
const MOST_CARD_LINES = 80;

/** One of the tool's `paths`, by its position, resolved and allowed. */
export function placeOf({ places }: ToolContext, index = 0): Place {
  return places[index] as Place;
}

/** The file, or null if there is none. Refuses a folder, a device and a file past the size limit. */
export async function readIfPresent({ draft, run }: ToolContext, { file, label }: Place): Promise<FileContent | null> {
  const info = await draft.info(file);
  if (!info) return null;
  if (info.kind === 'folder') throw new Problem(`${label} is a folder. Name a file in it.`);
  if (info.kind === 'special') throw new Problem(`${label} is a device, socket or pipe, not a file.`);
  const { maxFileMb } = run.chat.host.ports.settings();
  if (info.size > maxFileMb * MEGABYTE) {
    const size = Math.ceil(info.size / MEGABYTE);
    throw new Problem(
      `${label} is ${size} MB, past the limit of ${maxFileMb} MB (maxFileMb). Search it with grep instead.`,
    );
  }
  return draft.read(file);
}

export async function readExisting(context: ToolContext, place: Place): Promise<FileContent> {
  const content = await readIfPresent(context, place);
  if (content) return content;
  const { dir, name } = path.parse(place.file);
  const siblings =
    place.root && (await context.draft.info(dir))?.kind === 'folder' ? await context.draft.list(dir) : [];
  const alike = siblings.map((entry) => entry.name).filter((other) => other.toLowerCase().includes(name.toLowerCase()));
  const advice = alike.length ? `That folder has: ${listOf(alike, 5)}.` : 'Find it with glob.';
  throw new Problem(`${place.label} does not exist. ${advice}`);
}

/** Refuses a new file whose folder cannot be made. */
export async function requireRoomFor({ draft, run }: ToolContext, { file, label }: Place): Promise<void> {
  const { paths } = run.chat.host;
  for (const folder of paths.foldersAbove(file)) {
    const info = await draft.info(folder);
    if (info?.kind === 'folder') return;
    if (info)
      throw new Problem(`${label} cannot be made, since ${paths.label(folder)} is a file. Choose another path.`);
  }
}

export function hasClippedLine(text: string): boolean {
  return bareLines(text).some((line) => line.length > LONGEST_LINE);
}

export function requireText({ run }: ToolContext, { file, label }: Place, { bytes }: FileContent): void {
  if (isBinary(bytes, run.chat.encodingOf(file))) {
    throw new Problem(`${label} is a binary file of ${bytes.length} bytes, and cannot be read or edited as text.`);
  }
}

/** The agent now knows these bytes as the whole file. */
export function sighting({ run }: ToolContext, { file }: Place, bytes: Buffer): Sighting {
  return { file, blob: run.chat.log.store.blobs.put(bytes), lines: 0, whole: true };
}

/** An agent that knew the file before its own edit knows it afterwards too. */
export function sightingAfterEdit(
  context: ToolContext,
  place: Place,
  before: Buffer,
  after: Buffer,
): Sighting | undefined {
  const seen = context.seen(place.file);
  const knewIt = seen?.whole && seen.blob === sighting(context, place, before).blob;
  return knewIt ? sighting(context, place, after) : undefined;
}

interface Drafted {
  before: FileContent | null;
  after: FileContent | null;
  replacements?: Replacement[];
}

/** Puts an edit into the reply's draft. The output's text is the changed lines. */
export async function draftEdit(context: ToolContext, { file, label }: Place, edit: Drafted): Promise<ToolOutput> {
  const { chat, sessionId } = context.run;
  const { maxFileMb } = chat.host.ports.settings();
  if ((edit.after?.bytes.length ?? 0) > maxFileMb * MEGABYTE) {
    throw new Problem(`That would make ${label} larger than the limit of ${maxFileMb} MB (maxFileMb).`);
  }
  const before = await shownLines(edit.before, chat.encodingOf(file));
  const after = await shownLines(edit.after, chat.encodingOf(file));
  const splices = diffLines(before, after);
  context.draft.write({ file, label, sessionId, requestId: chat.log.state.requestId, source: 'tool', ...edit });
  return {
    text: changedLines(after, splices, MOST_RESULT_LINES),
    detail: { kind: 'edit', file, ...countLines(splices), diff: unifiedDiff(before, after, splices, MOST_CARD_LINES) },
    drafted: [{ sessionId, file }],
  };
}
