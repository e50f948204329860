import { MEGABYTE } from '../../protocol/settings';
import type { ToolContext, ToolOutput } from '../agent/run';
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

/** An image or a PDF as something for the model to look at; nothing for any other file. */
export function attach({ run }: ToolContext, { file, label }: Place, bytes: Buffer): ToolOutput | undefined {
  const [, mediaType, mostMb = 0] = KINDS.find(([start]) => start.test(bytes.toString('latin1', 0, 16))) ?? [];
  if (!mediaType) return undefined;
  if (bytes.length > mostMb * MEGABYTE)
    throw new Problem(`${label} is past the ${mostMb} MB that a model takes. Use a smaller copy.`);
  return {
    text: `${label} (${mediaType}, ${bytes.length} bytes)`,
    attachment: { blob: run.chat.log.store.blobs.put(bytes), mediaType },
    detail: { kind: 'read', file, line: 1, summary: mediaType },
  };
}
