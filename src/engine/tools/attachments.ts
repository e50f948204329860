import type { Attachment } from '../../protocol/chips';
import { MEGABYTE } from '../../protocol/settings';
import type { ToolContext, ToolOutput } from '../agent/run';
import type { Blobs } from '../ports/storage';
import { Problem } from '../problem';
import type { Place } from '../work-area/paths';

/** By how the file starts, since a wrong name would make the provider refuse the request. */
const KINDS: [start: RegExp, mediaType: string, mostMb: number][] = [
  [/^\x89PNG\r\n/, 'image/png', 3.75],
  [/^\xff\xd8\xff/, 'image/jpeg', 3.75],
  [/^GIF8[79]a/, 'image/gif', 3.75],
  [/^RIFF.{4}WEBP/s, 'image/webp', 3.75],
  [/^%PDF-\d/, 'application/pdf', 20],
];

function kindOf(bytes: Buffer): (typeof KINDS)[number] | undefined {
  return KINDS.find(([start]) => start.test(bytes.toString('latin1', 0, 16)));
}

/** Nothing for bytes that a model does not take. */
export function attachmentOf(blobs: Blobs, bytes: Buffer): Attachment | undefined {
  const [, mediaType, mostMb = 0] = kindOf(bytes) ?? [];
  return mediaType && bytes.length <= mostMb * MEGABYTE ? { blob: blobs.put(bytes), mediaType } : undefined;
}

/** Nothing unless it is an image or a PDF. Throws if it is too large for a model. */
export function mediaTypeOf(label: string, bytes: Buffer): string | undefined {
  const [, mediaType, mostMb = 0] = kindOf(bytes) ?? [];
  if (mediaType && bytes.length > mostMb * MEGABYTE)
    throw new Problem(`${label} is past the ${mostMb} MB that a model takes. Use a smaller copy.`);
  return mediaType;
}

/** An image or a PDF as something for the model to look at; nothing for any other file. */
export function attach({ run }: ToolContext, { file, label }: Place, bytes: Buffer): ToolOutput | undefined {
  const mediaType = mediaTypeOf(label, bytes);
  if (!mediaType) return undefined;
  return {
    text: `${label} (${mediaType}, ${bytes.length} bytes)`,
    attachment: attachmentOf(run.chat.log.store.blobs, bytes),
    detail: { kind: 'read', file, line: 1, summary: mediaType },
  };
}
