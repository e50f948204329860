import fs from 'node:fs';
import { byteOrderMark } from '../../engine/changes/text-file';
import { BadLine } from '../../engine/problem';
import { MEGABYTE } from '../../protocol/settings';

const START = Buffer.alloc(2048);
const MAY_BE_MARK = /^[\ufeff\ufffd]/;

/** A file that a person wrote to configure something: UTF-8, or what its byte-order mark says, with plain line feeds. */
export function readText(file: string, stat: fs.Stats, mostMb = 1): string {
  if (!stat.isFile() || stat.size > mostMb * MEGABYTE)
    throw new BadLine(file, 1, `It must be a file of at most ${mostMb} MB.`);
  // Straight to text is twice as fast as by way of bytes, which counts with a thousand files.
  const asUtf8 = fs.readFileSync(file, 'utf8');
  const text = MAY_BE_MARK.test(asUtf8) ? byItsMark(fs.readFileSync(file)) : asUtf8;
  if (text.includes('\0')) throw new BadLine(file, 1, 'It is not text. Save it as UTF-8.');
  return withLineFeeds(text);
}

/** The start of a long file, taken as UTF-8. Nothing for a short one, or one that `readText` would refuse. */
export function readStart(file: string, stat: fs.Stats): string | undefined {
  if (!stat.isFile() || stat.size <= START.length || stat.size > MEGABYTE) return undefined;
  const descriptor = fs.openSync(file, 'r');
  try {
    return withLineFeeds(START.toString('utf8', 0, fs.readSync(descriptor, START, 0, START.length, 0)));
  } finally {
    fs.closeSync(descriptor);
  }
}

function withLineFeeds(text: string): string {
  return text.includes('\r') ? text.replace(/\r\n?/g, '\n') : text;
}

function byItsMark(bytes: Buffer): string {
  return new TextDecoder(byteOrderMark(bytes)?.encoding.replace('utf', 'utf-')).decode(bytes);
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}
