import { isUtf8 } from 'node:buffer';
import { Problem } from '../problem';

const MARKS = [
  { encoding: 'utf8', bytes: Buffer.from([0xef, 0xbb, 0xbf]) },
  { encoding: 'utf16le', bytes: Buffer.from([0xff, 0xfe]) },
  { encoding: 'utf16be', bytes: Buffer.from([0xfe, 0xff]) },
] as const;

const NO_MARK = Buffer.alloc(0);

/** As git judges it: a zero byte near the start. */
const BINARY_SAMPLE_BYTES = 8000;

export function byteOrderMark(bytes: Buffer): (typeof MARKS)[number] | undefined {
  return MARKS.find((mark) => mark.bytes.equals(bytes.subarray(0, mark.bytes.length)));
}

export function isBinary(bytes: Buffer, encoding = 'utf8'): boolean {
  const wide = (byteOrderMark(bytes)?.encoding ?? encoding).startsWith('utf16');
  return !wide && bytes.subarray(0, BINARY_SAMPLE_BYTES).includes(0);
}

/** A file's text, and the way back to its bytes. */
export interface TextFile {
  /** Without the byte-order mark. In a file that is not valid in its encoding, each byte is one character. */
  text: string;
  /** Whether it is such a file. */
  isRaw: boolean;
  /** Makes a piece of `text` fit to show. */
  show(piece: string): string;
  /** Throws unless this piece of new text can go into the file without loss. */
  check(piece: string): void;
  encode(text: string): Buffer;
}

interface Codec {
  decode(bytes: Buffer): string;
  encode(text: string): Buffer;
}

const UTF8: Codec = { decode: (bytes) => bytes.toString(), encode: (text) => Buffer.from(text) };

async function codecFor(encoding: string): Promise<Codec> {
  if (encoding === 'utf8') return UTF8;
  const { default: iconv } = await import('iconv-lite');
  if (!iconv.encodingExists(encoding)) throw new Problem(`The files.encoding setting "${encoding}" is not known.`);
  return {
    decode: (bytes) => iconv.decode(bytes, encoding, { stripBOM: false }),
    encode: (text) => Buffer.from(iconv.encode(text, encoding, { addBOM: false })),
  };
}

/** Decodes by the byte-order mark, or else by the configured encoding. Nothing is guessed. */
export async function decodeText(bytes: Buffer, configured: string): Promise<TextFile> {
  const mark = byteOrderMark(bytes);
  const encoding = mark?.encoding ?? (configured === 'utf8bom' ? 'utf8' : configured);
  const prefix = mark?.bytes ?? NO_MARK;
  const body = bytes.subarray(prefix.length);
  const codec = await codecFor(encoding);
  const text = codec.decode(body);
  const valid = codec === UTF8 ? isUtf8(body) : codec.encode(text).equals(body);

  if (valid) {
    return {
      text,
      isRaw: false,
      show: (piece) => piece,
      check(piece): void {
        if (codec.decode(codec.encode(piece)) === piece) return;
        throw new Problem(
          `The new text has characters that ${encoding}, this file's encoding (files.encoding), cannot hold. ` +
            'Write them as escapes, or leave them out.',
        );
      },
      encode: (next) => Buffer.concat([prefix, codec.encode(next)]),
    };
  }
  return {
    text: body.toString('latin1'),
    isRaw: true,
    show: (piece) => codec.decode(Buffer.from(piece, 'latin1')),
    check(piece): void {
      if (!encoding.startsWith('utf16') && !/\P{ASCII}/u.test(piece)) return;
      throw new Problem(
        `This file is not valid ${encoding}, so only ASCII text can be matched or written in it. ` +
          "Keep other characters out of the edit, or ask the user to set files.encoding to the file's encoding.",
      );
    },
    encode: (next) => Buffer.concat([prefix, Buffer.from(next, 'latin1')]),
  };
}

/** A new file's bytes, with the byte-order mark that VS Code gives one in this encoding. */
export async function encodeNew(text: string, configured: string): Promise<Buffer> {
  const mark = MARKS.find(({ encoding }) => configured === (encoding === 'utf8' ? 'utf8bom' : encoding));
  const file = await decodeText(mark?.bytes ?? NO_MARK, configured);
  file.check(text);
  return file.encode(mark ? text.replace(/^\ufeff/, '') : text);
}

/** A file's text for people and models to look at. */
export async function displayText(bytes: Buffer, configured: string): Promise<string> {
  const file = await decodeText(bytes, configured);
  return file.show(file.text);
}
