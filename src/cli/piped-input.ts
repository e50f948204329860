import { once } from 'node:events';
import fs from 'node:fs';
import { setImmediate as afterInput, setTimeout as sleep } from 'node:timers/promises';
import { MAX_PROMPT_CHARACTERS } from '../protocol/panel';
import { BadUsage } from './arguments';
import { tell } from './output';

/** Programs and CI runners often leave standard input open and never write to it. */
const PIPE_WAIT_MS = 3000;
/** A socket is a program's doing, not a shell's, and a program has its input ready. */
const SOCKET_WAIT_MS = 20;

/** The request of `tutti run`: its words, then whatever is piped in. With no words, or a lone `-`, it waits for that. */
export async function requestFrom(words: string): Promise<string> {
  const prompt = words.replace(/(^| )-$/, '').trim();
  const mustRead = prompt !== words.trim() || (!prompt && !process.stdin.isTTY);
  const piped = mustRead || (await hasInput()) ? await readInput() : '';
  const request = [prompt, piped].filter((part) => part.trim()).join('\n\n');
  if (!request) throw new BadUsage('Say what to do: tutti run "…"');
  return request;
}

async function hasInput(): Promise<boolean> {
  const input = fs.fstatSync(0);
  if (!input.isFIFO() && !input.isSocket()) return input.isFile();
  const waiting = new AbortController();
  const hasCome = await Promise.race([
    once(process.stdin, 'readable').then(() => true),
    sleep(input.isFIFO() ? PIPE_WAIT_MS : SOCKET_WAIT_MS, undefined, waiting).then(() => afterInput(false)),
  ]);
  waiting.abort();
  if (hasCome) return true;
  process.stdin.destroy();
  if (input.isFIFO())
    tell('Nothing came on standard input, so it is left out. End the prompt with - to wait.', 'yellow');
  return false;
}

async function readInput(): Promise<string> {
  const decoder = new TextDecoder();
  let text = '';
  for await (const chunk of process.stdin) {
    text += decoder.decode(chunk, { stream: true });
    if (text.includes('\0', text.length - chunk.length)) throw new BadUsage('Standard input is not UTF-8 text.');
    // The chat refuses it, and says what to do.
    if (text.length > MAX_PROMPT_CHARACTERS) return text;
  }
  return text.replaceAll('\r\n', '\n').trimEnd();
}
