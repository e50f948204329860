import type { Replacement } from '../../protocol/changes';
import { replaceText } from './match';
import { decodeText } from './text-file';

export function isNotebook(file: string): boolean {
  return file.toLowerCase().endsWith('.ipynb');
}

/** A notebook is UTF-8 whatever the settings say. */
export function encodingFor(file: string, configured: string): string {
  return isNotebook(file) ? 'utf8' : configured;
}

/** A file's bytes after one `edit` call. */
export async function replaceIn(file: string, bytes: Buffer, encoding: string, edit: Replacement): Promise<Buffer> {
  const text = await decodeText(bytes, encodingFor(file, encoding));
  const replace = isNotebook(file) ? (await import('./notebook')).replaceInCells : replaceText;
  return text.encode(replace(text, edit));
}
