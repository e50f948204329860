import { count } from '../../protocol/count';
import type { Seat } from '../agent/run';
import { BYTES_PER_TOKEN } from './tokens';

export const MOST_OUTPUT_LINES = 2000;
const MOST_OUTPUT_BYTES = 50_000;
/** In a small window, one result must leave room for the conversation. */
const LARGEST_SHARE_OF_WINDOW = 0.2;

/** Room for a tool's own closing remark, so that output cut to the limits above is not cut again. */
const SLACK = 1.02;

type Reader = Pick<Seat, 'chat' | 'sessionId'> & Partial<Pick<Seat, 'role'>>;

/** How many bytes one result may have for this agent. */
export function outputLimit({ chat, sessionId }: Reader): number {
  const window = chat.log.state.session(sessionId).window || Infinity;
  return Math.min(MOST_OUTPUT_BYTES, Math.floor(window * LARGEST_SHARE_OF_WINDOW * BYTES_PER_TOKEN));
}

/** Keeps the head and the tail of a long output, and tells the model where the whole is. */
export function boundOutput(text: string, reader: Reader): string {
  const limit = outputLimit(reader);
  const lines = text.split('\n');
  if (Buffer.byteLength(text) <= limit * SLACK && lines.length <= MOST_OUTPUT_LINES * SLACK) return text;
  const { blobs } = reader.chat.log.store;
  const head = firstBytes(lines.slice(0, MOST_OUTPUT_LINES / 4).join('\n'), limit / 4);
  const tail = lastBytes(lines.slice(-MOST_OUTPUT_LINES / 4).join('\n'), limit / 4);
  const whole = `All ${count(lines.length, 'line')} are in ${blobs.pathOf(blobs.put(Buffer.from(text)))}`;
  const ways = `grep it, or read it in pages${reader.role?.delegates.length ? ', or have a researcher go through it' : ''}`;
  return `${head}\n\n[The middle is left out. ${whole}: ${ways}.]\n\n${tail}`;
}

/** A text of at most about this many bytes: the whole, or its two ends. */
export function withoutMiddle(text: string, bytes: number): string {
  if (Buffer.byteLength(text) <= bytes) return text;
  return `${firstBytes(text, bytes * 0.6)}\n[…]\n${lastBytes(text, bytes * 0.4)}`;
}

export function firstBytes(text: string, bytes: number): string {
  const cut = Buffer.from(text.slice(0, bytes)).subarray(0, bytes);
  return cut.toString().replace(/\ufffd$/, '');
}

function lastBytes(text: string, bytes: number): string {
  const cut = Buffer.from(text.slice(-bytes)).subarray(-bytes);
  return cut.toString().replace(/^\ufffd{1,3}/, '');
}
