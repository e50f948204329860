// Anthropic's Messages API.
import { blocksOf, checkRequest, prefixHashes, signThinking } from './messages-rules';
import { bearerOf, contentOf, event, must, piecesOf, type Wire } from './wire';

const ERROR_TYPES = {
  400: 'invalid_request_error',
  401: 'authentication_error',
  429: 'rate_limit_error',
  529: 'overloaded_error',
};

const textsOf = (content) => blocksOf(content).flatMap((block) => block.text ?? []);

function blocksFor(turn, request) {
  const { thinking, text, calls } = contentOf(turn);
  const pieces = (whole, type, field) => piecesOf(whole, turn).map((piece) => ({ type, [field]: piece }));
  const blocks = (turn.blocks ?? []).map((block) => [block, []]);
  if (thinking) {
    const signature = { type: 'signature_delta', signature: signThinking(request.body, thinking) };
    blocks.push([
      { type: 'thinking', thinking: '', signature: '' },
      [...pieces(thinking, 'thinking_delta', 'thinking'), signature],
    ]);
  }
  if (text) blocks.push([{ type: 'text', text: '' }, pieces(text, 'text_delta', 'text')]);
  for (const [index, { name, json }] of calls.entries()) {
    const start = { type: 'tool_use', id: `toolu_${request.id}_${index}`, name, input: {} };
    blocks.push([start, pieces(json, 'input_json_delta', 'partial_json')]);
  }
  return blocks;
}

function promptUsage({ usage }, { body, bytes }, cachedTokens) {
  if (usage) return { input_tokens: usage.input, cache_read_input_tokens: usage.cached };
  const tokens = Math.ceil(bytes / 4);
  if (!body.cache_control) return { input_tokens: tokens };
  const hashes = prefixHashes(body).map((hash) => body.model + hash);
  const read = Math.min(tokens, cachedTokens.get(hashes.findLast((hash) => cachedTokens.has(hash))) ?? 0);
  cachedTokens.set(hashes.at(-1), tokens);
  return { input_tokens: 0, cache_read_input_tokens: read, cache_creation_input_tokens: tokens - read };
}

export const messages: Wire = {
  path: /^\/v1\/messages$/,
  contentType: 'text/event-stream',
  keyOf: bearerOf,
  overloaded: event('error', { error: { type: 'overloaded_error', message: 'Overloaded' } }),
  error: (status, message) => ({ type: 'error', error: { type: ERROR_TYPES[status] ?? 'api_error', message } }),
  lookUp: (path, listed) => (path === '/v1/models' ? { data: listed, has_more: false } : undefined),

  check({ headers, body }) {
    must(headers['anthropic-version'], 'anthropic-version: header is required');
    checkRequest(body);
  },

  read: ({ body }) => ({
    model: body.model,
    system: textsOf(body.system).join('\n'),
    tools: (body.tools ?? []).map(({ name }) => name),
    effort: body.output_config?.effort,
    messages: body.messages.map(({ role, content }) => ({
      role,
      texts: textsOf(content),
      results: blocksOf(content)
        .filter(({ type }) => type === 'tool_result')
        .map((block) => ({ text: textsOf(block.content).join('\n'), failed: Boolean(block.is_error) })),
      files: blocksOf(content)
        .flatMap((block) => [block, ...blocksOf(block.content)])
        .flatMap((block) => block.source?.media_type ?? []),
    })),
  }),

  reply(turn, request, memory) {
    const usage = { ...promptUsage(turn, request, memory), output_tokens: 1 };
    const { model } = request.body;
    const message = { id: `msg_${request.id}`, type: 'message', role: 'assistant', model, content: [], usage };
    const blocks = blocksFor(turn, request);
    const events = blocks.flatMap(([content_block, deltas], index) => [
      event('content_block_start', { index, content_block }),
      ...deltas.map((delta) => event('content_block_delta', { index, delta })),
      event('content_block_stop', { index }),
    ]);
    const stop_reason = turn.stop ?? (turn.calls?.length ? 'tool_use' : 'end_turn');
    const output_tokens = turn.usage?.output ?? Math.ceil(JSON.stringify(blocks).length / 8);
    return {
      pieces: [event('message_start', { message }), ...events.slice(0, -1)],
      ending: [
        ...events.slice(-1),
        event('message_delta', { delta: { stop_reason }, usage: { output_tokens } }),
        event('message_stop'),
      ],
    };
  },
};
