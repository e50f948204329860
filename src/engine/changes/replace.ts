import type { Replacement } from '../../protocol/changes';
import { replaceText } from './match';
import { decodeText } from './text-file';

export function isNotebook(file: string): boolean {
  return file.toLowerCase().endsWith('.ipynb');
}

/** A file's bytes after one `edit` call. */
export async function replaceIn(file: string, bytes: Buffer, encoding: string, edit: Replacement): Promise<Buffer> {
  const text = await decodeText(bytes, encoding);
  const replace = isNotebook(file) ? (await import('./notebook')).replaceInCells : replaceText;
  return text.encode(replace(text, edit));
}
