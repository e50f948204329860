import fs from 'node:fs';
import { byteOrderMark } from '../../engine/changes/text-file';
import { BadLine } from '../../engine/problem';
import { MEGABYTE } from '../../protocol/settings';

/** A file that a person wrote to configure something: UTF-8, or what its byte-order mark says, with plain line feeds. */
export function readText(file: string, stat: fs.Stats, mostMb = 1): string {
  if (!stat.isFile() || stat.size > mostMb * MEGABYTE)
    throw new BadLine(file, 1, `It must be a file of at most ${mostMb} MB.`);
  const bytes = fs.readFileSync(file);
  const mark = byteOrderMark(bytes);
  const text = mark ? new TextDecoder(mark.encoding.replace('utf', 'utf-')).decode(bytes) : bytes.toString();
  if (text.includes('\0')) throw new BadLine(file, 1, 'It is not text. Save it as UTF-8.');
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
