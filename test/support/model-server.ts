// A strict, scripted server that plays every provider in its own wire format: real HTTP and streams on loopback.

import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { setTimeout as sleep } from 'node:timers/promises';
import { chat } from './wires/chat';
import { gemini } from './wires/gemini';
import { messages } from './wires/messages';
import { ollama } from './wires/ollama';
import { responses } from './wires/responses';
import type { Wire } from './wires/wire';

export const DUMMY_KEY = 'dummy-key';

const WIRES = { anthropic: messages, openai: responses, google: gemini, ollama };
const NEEDS_NO_KEY = /^(ollama|lmstudio|llamacpp|keyless)$/;

/** One answer. With nothing set, the model says "Done." */
interface Turn {
  text?: string;
  thinking?: string;
  /** `json` is sent in place of `input`, as it is. */
  calls?: { name: string; input?: object; json?: string }[];
  /** Whole blocks that come first, such as the results of a tool that the server runs. */
  blocks?: object[];
  /** By Anthropic's names. The other formats know `max_tokens` and `refusal`. */
  stop?: string;
  /** `input` is without the `cached` tokens. With null, a chat-completions server tells none. */
  usage?: { input: number; cached: number; output: number } | null;
  /** Answer with this HTTP error. */
  status?: number;
  message?: string;
  /** In place of the format's usual one. */
  error?: object;
  headers?: Record<string, string>;
  /** Break off before the end: drop the socket, end the body, send an error event, or fall silent. */
  fault?: 'drop' | 'end' | 'overloaded' | 'stall';
  /** Between the pieces of the stream. */
  pauseMs?: number;
  /** Called as each piece is written. */
  onPiece?: (piece: string) => void;
}

export function call(name, input = {}) {
  return { name, input };
}

/** `calls(a, b)` is a turn that makes those calls. */
export function calls(...made): Turn {
  return { calls: made };
}

/**
 * A script with a list of turns for each agent. A request belongs to the first key that is in its user messages, so
 * put each key in one prompt or brief. A turn may be a function of the request, and may be asynchronous.
 */
export function byAgent(turns) {
  const taken = {};
  return (request) => {
    request.agent = Object.keys(turns).find((key) => request.userText.includes(key));
    taken[request.agent] = (taken[request.agent] ?? -1) + 1;
    const turn = turns[request.agent]?.[taken[request.agent]] ?? {};
    return typeof turn === 'function' ? turn(request) : turn;
  };
}

function describeRequest(wire: Wire, request) {
  const { messages: said, ...facts } = wire.read(request);
  const latest = said.slice(said.findLastIndex(({ role }) => role === 'assistant') + 1);
  const textOf = (some) => some.flatMap(({ texts = [] }) => texts).join('\n');
  return {
    ...request,
    ...facts,
    userText: textOf(said.filter(({ role }) => role === 'user')),
    /** What is new since the model last spoke: text, the results of its calls, and the types of images and PDFs. */
    newText: textOf(latest),
    results: latest.flatMap(({ results = [] }) => results),
    files: latest.flatMap(({ files = [] }) => files),
  };
}

async function stream(response, request, wire: Wire, { pieces, ending }, { fault, pauseMs, onPiece }: Turn) {
  response.writeHead(200, { 'content-type': wire.contentType });
  for (const piece of pieces) {
    response.write(piece);
    onPiece?.(piece);
    if (pauseMs) await sleep(pauseMs);
    if (response.destroyed) return;
  }
  if (fault === 'drop') response.write('\n', () => response.destroy());
  else if (fault && fault !== 'stall') response.end(fault === 'overloaded' ? wire.overloaded : '');
  if (fault) return;
  request.answeredAt = performance.now();
  response.end(ending.join(''));
}

/**
 * `script` gives a `Turn` for each request, and can be replaced later. A request that breaks a rule is in `rejected`.
 * Anthropic is at `url`, and the others are where `addressOf` says. With `tls`, a key and a certificate, it is HTTPS.
 */
export async function startModelServer(script = (_request) => ({}), { key = DUMMY_KEY, tls = undefined } = {}) {
  const memory = new Map();
  const idPrefix = Date.now().toString(36);
  const model = {
    url: '',
    script,
    /** By provider, the models that it lists: each an `id`, with any fields of the format's own. */
    listed: {},
    requests: [],
    /** Every other request, as "provider path". */
    lookUps: [],
    rejected: [],
    open: 0,
    close: () => server.close().closeAllConnections(),
  };

  const answer = async (incoming, response) => {
    const raw = Buffer.concat(await incoming.toArray());
    const arrivedAt = performance.now();
    const { headers } = incoming;
    const [, provider = 'anthropic', path] = /^(?:\/(?!v1\/)([^/]+))?([^?]*)/.exec(incoming.url);
    const wire: Wire = WIRES[provider] ?? chat;
    const send = (status, body, extra = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...extra }).end(JSON.stringify(body));
    const fail = (status, message, { error = wire.error(status, message), headers: extra }: Turn = {}) =>
      send(provider === 'google' ? error.error.code : status, error, extra);

    const isForReply = incoming.method === 'POST' && wire.path.test(path);
    if (!isForReply) model.lookUps.push(`${provider} ${path}`);
    if (wire.keyOf(headers) !== (NEEDS_NO_KEY.test(provider) ? undefined : key)) return fail(401, 'invalid API key');
    const body = JSON.parse(raw.toString() || '{}');
    if (!isForReply) {
      const found = wire.lookUp(path, model.listed[provider] ?? [], body);
      return found ? send(200, found) : fail(404, 'Not found');
    }
    const received = {
      provider,
      path,
      headers,
      body,
      bytes: raw.length,
      arrivedAt,
      id: idPrefix + model.requests.length,
    };
    try {
      wire.check(received);
    } catch (error) {
      model.rejected.push(error.message);
      return fail(400, error.message);
    }
    const request = describeRequest(wire, received);
    model.requests.push(request);
    const turn = (await model.script(request)) ?? {};
    if (turn.status) return fail(turn.status, turn.message ?? 'Scripted failure', turn);
    return stream(response, request, wire, wire.reply(turn, request, memory), turn);
  };

  const server = (tls ? https : http).createServer({ ...tls }, (incoming, response) => {
    model.open++;
    response.on('close', () => model.open--);
    answer(incoming, response).catch((error) => {
      if (incoming.errored) return;
      model.rejected.push(`The script failed: ${error.stack}`);
      if (!response.headersSent) response.writeHead(400).end(error.message);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  model.url = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  return model;
}
