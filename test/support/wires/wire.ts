// What the scripted server needs to know of each wire format.
import { createHash } from 'node:crypto';

/** A message in any format. `files` are the media types of its images and PDFs. */
export interface Said {
  role: 'user' | 'assistant';
  texts?: string[];
  results?: { text: string; failed: boolean }[];
  files?: string[];
}

export interface Wire {
  /** Of the request for a reply, below the provider's address. */
  path: RegExp;
  contentType: string;
  keyOf(headers): string | undefined;
  /** Throws the sentence that the real API answers 400 with. */
  check(request): void;
  read(request): { model: string; system: string; tools: string[]; effort?: string; messages: Said[] };
  /** The reply's stream. A scripted fault strikes between `pieces` and `ending`. */
  reply(turn, request, memory: Map<string, number>): { pieces: string[]; ending: string[] };
  /** An error inside a stream. */
  overloaded: string;
  error(status: number, message: string): object;
  /** The answer to any other request, from the models that the test listed. Nothing means 404. */
  lookUp(path: string, listed: { id: string }[], body): object | undefined;
}

export function must(condition, message) {
  if (!condition) throw new Error(message);
}

export function onlyFields(object, fields, where) {
  for (const name of Object.keys(object)) must(fields.split(' ').includes(name), `${where}: unknown field ${name}`);
}

export function signatureOf(...facts) {
  return createHash('sha1').update(JSON.stringify(facts)).digest('base64');
}

export function bearerOf({ authorization }) {
  return authorization?.replace(/^Bearer /, '');
}

export function data(value) {
  return `data: ${JSON.stringify(value)}\n\n`;
}

export function event(type, fields = {}) {
  return `event: ${type}\n${data({ type, ...fields })}`;
}

/** Short ones where the test wants to watch the stream, and otherwise at least two. */
export function piecesOf(whole, { pauseMs }) {
  const length = pauseMs ? 16 : Math.min(4000, Math.ceil(whole.length / 2) || 1);
  return whole.match(new RegExp(`.{1,${length}}`, 'gsu')) ?? [];
}

/** With the defaults filled in, and each call's arguments as text. */
export function contentOf(turn) {
  const { thinking = '', calls = [], text = calls.length ? '' : 'Done.' } = turn;
  return { thinking, text, calls: calls.map(({ name, input, json = JSON.stringify(input) }) => ({ name, json })) };
}

export function tokensOf(turn, { bytes }) {
  const { input = Math.ceil(bytes / 4), cached = 0, output = 10 } = turn.usage ?? {};
  return { prompt: input + cached, cached, output };
}

/** Only Anthropic's format has a field for a failure. */
export function resultOf(text) {
  return { text, failed: text.startsWith('Error: ') };
}

export function mediaTypeOf(dataUrl) {
  return /^data:([^;]+);base64,./.exec(dataUrl)[1];
}

/** Of a message in either of OpenAI's formats. */
export function partsOf({ content }) {
  return typeof content === 'string' ? [{ text: content }] : (content ?? []);
}

export function textsOf(message) {
  return partsOf(message).flatMap((part) => part.text ?? []);
}
