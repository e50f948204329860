// A strict, scripted Anthropic Messages server: real HTTP and SSE on loopback.
import { once } from 'node:events';
import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { blocksOf, checkRequest, prefixHashes, signThinking } from './messages-rules';

export const DUMMY_KEY = 'dummy-key';

/** One answer. With nothing set, the model says "Done." */
export interface Turn {
  text?: string;
  thinking?: string;
  /** `json` is sent in place of `input`, as it is. */
  calls?: { name: string; input?: object; json?: string }[];
  /** Whole blocks that come first, such as the results of a tool that the server runs. */
  blocks?: object[];
  stop?: string;
  /** Answer with this HTTP error. */
  status?: number;
  message?: string;
  headers?: Record<string, string>;
  /** Break off inside the last block: drop the socket, end the body, send an error event, or fall silent. */
  fault?: 'drop' | 'end' | 'overloaded' | 'stall';
  /** Between the pieces of the stream. */
  pauseMs?: number;
  /** Called as each piece is written. */
  onPiece?: () => void;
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

function describeRequest(body, bytes) {
  const userBlocks = body.messages.filter(({ role }) => role === 'user').flatMap(({ content }) => blocksOf(content));
  const sinceReply = body.messages.slice(body.messages.findLastIndex(({ role }) => role === 'assistant') + 1);
  const latest = sinceReply.flatMap(({ content }) => blocksOf(content));
  const textOf = (blocks) => blocks.flatMap((block) => block.text ?? []).join('\n');
  return {
    body,
    bytes,
    system: textOf(blocksOf(body.system)),
    tools: (body.tools ?? []).map(({ name }) => name),
    userText: textOf(userBlocks),
    /** What is new since the model last spoke: text, and the results of its calls. */
    newText: textOf(latest),
    results: latest
      .filter(({ type }) => type === 'tool_result')
      .map((block) => ({ text: textOf(blocksOf(block.content)), failed: Boolean(block.is_error) })),
  };
}

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

function fail(response, status, message, headers = {}) {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(JSON.stringify({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }));
}

function blocksFor(turn: Turn, request) {
  const { thinking, calls = [], text = calls.length ? '' : 'Done.' } = turn;
  const pieces = (whole, type, field) =>
    (whole.match(turn.pauseMs ? /.{1,16}/gsu : /.{1,4000}/gsu) ?? []).map((piece) => ({ type, [field]: piece }));
  const blocks = (turn.blocks ?? []).map((block) => [block, []]);
  if (thinking) {
    const signature = { type: 'signature_delta', signature: signThinking(request.body, thinking) };
    blocks.push([
      { type: 'thinking', thinking: '', signature: '' },
      [...pieces(thinking, 'thinking_delta', 'thinking'), signature],
    ]);
  }
  if (text) blocks.push([{ type: 'text', text: '' }, pieces(text, 'text_delta', 'text')]);
  for (const [index, { name, input, json = JSON.stringify(input) }] of calls.entries()) {
    const start = { type: 'tool_use', id: `toolu_${request.id}_${index}`, name, input: {} };
    blocks.push([start, pieces(json, 'input_json_delta', 'partial_json')]);
  }
  return blocks;
}

async function stream(response, request, turn: Turn, usage) {
  const send = (type, data = {}) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const message = {
    id: `msg_${request.id}`,
    type: 'message',
    role: 'assistant',
    model: request.body.model,
    content: [],
    usage,
  };
  send('message_start', { message });
  const blocks = blocksFor(turn, request);
  for (const [index, [content_block, deltas]] of blocks.entries()) {
    send('content_block_start', { index, content_block });
    for (const delta of deltas) {
      send('content_block_delta', { index, delta });
      turn.onPiece?.();
      if (turn.pauseMs) await sleep(turn.pauseMs);
      if (response.destroyed) return;
    }
    if (turn.fault && index === blocks.length - 1) {
      if (turn.fault === 'overloaded') send('error', { error: { type: 'overloaded_error', message: 'Overloaded' } });
      if (turn.fault === 'drop') response.write('\n', () => response.destroy());
      else if (turn.fault !== 'stall') response.end();
      return;
    }
    send('content_block_stop', { index });
  }
  const stop_reason = turn.stop ?? (turn.calls?.length ? 'tool_use' : 'end_turn');
  send('message_delta', {
    delta: { stop_reason },
    usage: { output_tokens: Math.ceil(JSON.stringify(blocks).length / 8) },
  });
  send('message_stop');
  request.answeredAt = performance.now();
  response.end();
}

/** `script` gives a `Turn` for each request, and can be replaced later. A request that breaks a rule is in `rejected`. */
export async function startModelServer(script = (_request) => ({}), { key = DUMMY_KEY } = {}) {
  const cachedTokens = new Map();
  const idPrefix = Date.now().toString(36);
  const model = {
    url: '',
    script,
    requests: [],
    rejected: [],
    open: 0,
    close: () => server.close().closeAllConnections(),
  };

  const usageOf = ({ body, bytes }) => {
    const tokens = Math.ceil(bytes / 4);
    if (!body.cache_control) return { input_tokens: tokens, output_tokens: 1 };
    const hashes = prefixHashes(body).map((hash) => body.model + hash);
    const read = Math.min(tokens, cachedTokens.get(hashes.findLast((hash) => cachedTokens.has(hash))) ?? 0);
    cachedTokens.set(hashes.at(-1), tokens);
    return {
      input_tokens: 0,
      cache_read_input_tokens: read,
      cache_creation_input_tokens: tokens - read,
      output_tokens: 1,
    };
  };

  const answer = async (incoming, response) => {
    const raw = Buffer.concat(await incoming.toArray());
    const arrivedAt = performance.now();
    if (incoming.method !== 'POST' || incoming.url !== '/v1/messages') return fail(response, 404, 'Not found');
    if (incoming.headers.authorization !== `Bearer ${key}`) return fail(response, 401, 'invalid API key');
    let request: ReturnType<typeof describeRequest> & { id: string; arrivedAt: number; answeredAt?: number };
    try {
      if (!incoming.headers['anthropic-version']) throw new Error('anthropic-version: header is required');
      const body = JSON.parse(raw.toString());
      checkRequest(body);
      request = { ...describeRequest(body, raw.length), id: `${idPrefix}${model.requests.length}`, arrivedAt };
    } catch (error) {
      model.rejected.push(error.message);
      return fail(response, 400, error.message);
    }
    model.requests.push(request);
    const turn = (await model.script(request)) ?? {};
    if (turn.status) return fail(response, turn.status, turn.message ?? 'Scripted failure', turn.headers);
    return stream(response, request, turn, usageOf(request));
  };

  const server = http.createServer((incoming, response) => {
    model.open++;
    response.on('close', () => model.open--);
    answer(incoming, response).catch((error) => {
      if (incoming.errored) return;
      model.rejected.push(`The script failed: ${error.stack}`);
      if (!response.headersSent) fail(response, 400, error.message);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}
