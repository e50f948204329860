import type { Chip } from '../../protocol/chips';
import { isBinary } from '../changes/text-file';
import type { Storage } from '../ports/storage';
import { Problem } from '../problem';
import { mediaTypeOf } from '../tools/attachments';

const LARGEST_TEXT_BYTES = 1_000_000;

/** Keeps a pasted or dropped file until its message is sent. Throws a `Problem` if no model would take it. */
export function upload(uploads: Storage['uploads'], name: string, bytes: Buffer): Chip {
  const mediaType = mediaTypeOf(name, bytes);
  if (!mediaType && isBinary(bytes, 'utf8'))
    throw new Problem(`${name} cannot be attached. Tutti takes text, PDFs, and PNG, JPEG, GIF and WebP images.`);
  if (!mediaType && bytes.length > LARGEST_TEXT_BYTES)
    throw new Problem(`${name} is past the 1 MB of text that can be attached. Put it in the workspace and name it.`);
  return { kind: 'upload', name, id: uploads.put(bytes), ...(mediaType && { mediaType }) };
}
