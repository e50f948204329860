import { UNSPACED } from '../../src/protocol/mentions';

export interface FileLink {
  file: string;
  line?: number;
}

/** Never a path that starts with two slashes, which on Windows names another machine. */
const PATH = String.raw`(?:[A-Za-z]:[\\/]|/)?(?:[\p{L}\p{N}_.@+[\]-]{1,100}[\\/]){0,20}[\p{L}\p{N}_.@+[\]-]{1,100}\.[A-Za-z]\w{0,9}`;
const LINE = String.raw`(?::|#L)(\d{1,7})(?:[-:–]L?\d{1,7})?`;
const WHOLE = new RegExp(`^(${PATH})(?:${LINE})?$`, 'u');
const IN_PROSE = new RegExp(String.raw`(?<![\p{L}\p{N}_.@+[\]\\/:-])(${PATH})${LINE}(?!\w)`, 'gu');

const WORDS_BEFORE = new RegExp(`^${UNSPACED}+(?=[A-Za-z])`, 'u');

/** For a text that is nothing but a path, with or without a line. */
export function fileLinkOf(text: string): FileLink | undefined {
  const [, file, line] = WHOLE.exec(text) ?? [];
  return file ? { file, line: line ? Number(line) : undefined } : undefined;
}

/** In code, `cart.total` is no file, so it takes a folder or a line to make one. */
export function fileLinkInCode(code: string): FileLink | undefined {
  const link = fileLinkOf(code);
  return link && (link.line || /[\\/]/.test(link.file)) ? link : undefined;
}

/** The text in pieces, of which each `path:line` is one. */
export function splitAtFileLinks(text: string): { text: string; link?: FileLink }[] {
  const pieces: { text: string; link?: FileLink }[] = [];
  let at = 0;
  for (const { 0: whole, 1: file = '', 2: line, index } of /[:L]\d/.test(text) ? text.matchAll(IN_PROSE) : []) {
    const start = WORDS_BEFORE.exec(file)?.[0].length ?? 0;
    const link = { file: file.slice(start), line: Number(line) };
    pieces.push({ text: text.slice(at, index + start) }, { text: whole.slice(start), link });
    at = index + whole.length;
  }
  return [...pieces, { text: text.slice(at) }];
}
