import type { FileContent } from '../ports/files';
import { bareLines } from './lines';
import { displayText, isBinary } from './text-file';

/** A file's lines for people and models to look at, numbered as its splices are. A binary file has none. */
export async function shownLines(content: FileContent | null, encoding: string): Promise<string[]> {
  if (!content || isBinary(content.bytes, encoding)) return [];
  return bareLines(await displayText(content.bytes, encoding));
}
