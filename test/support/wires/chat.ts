// OpenAI's chat completions, as the servers that copy it speak it.
import { openAiError } from './responses';
import {
  bearerOf,
  contentOf,
  data,
  mediaTypeOf,
  must,
  onlyFields,
  partsOf,
  piecesOf,
  resultOf,
  signatureOf,
  textsOf,
  tokensOf,
  type Wire,
} from './wire';

const PARAMETERS = 'model messages tools tool_choice stream stream_options max_tokens max_completion_tokens';
const FINISHES = { max_tokens: 'length', refusal: 'content_filter' };

/** Where each puts its reasoning. Any other server uses `reasoning`, and refuses the fields that it does not know. */
const REASONING_FIELDS = {
  deepseek: 'reasoning_content',
  moonshot: 'reasoning_content',
  llamacpp: 'reasoning_content',
  openrouter: 'reasoning reasoning_details',
};

/** Each call is answered at once, in order, by a message of its own. */
export function checkAnswers(messages) {
  const open = [];
  for (const { role, tool_calls = [], tool_call_id } of [...messages, {}]) {
    if (role === 'tool') must(open.shift() === tool_call_id, "A 'tool' message must answer a preceding tool call.");
    else must(!open.length, "A message with 'tool_calls' must be followed by a 'tool' message for each.");
    open.push(...tool_calls.map(({ id }) => id));
  }
}

/** The rules that one server has and the others lack. */
const OWN_RULES = {
  azure({ max_tokens }) {
    must(!max_tokens, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
  },
  groq({ max_tokens, messages }) {
    must(max_tokens <= 8192, '`max_tokens` must be less than or equal to `8192`, which is below the `context_window`');
    must(
      messages.every((message) => !('reasoning_content' in message)),
      "property 'reasoning_content' is unsupported",
    );
  },
  mistral({ messages }) {
    for (const [index, { role, tool_calls = [] }] of messages.entries()) {
      must(role !== 'user' || messages[index - 1].role !== 'tool', "Unexpected role 'user' after role 'tool'");
      for (const { id } of tool_calls)
        must(/^[a-z\d]{9}$/i.test(id), `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`);
    }
  },
};

function checkReply(message, provider) {
  onlyFields(message, `role content tool_calls ${REASONING_FIELDS[provider] ?? 'reasoning'}`, 'assistant message');
  for (const call of message.tool_calls ?? []) must(JSON.parse(call.function.arguments), 'arguments must be JSON.');
  if (message.tool_calls && /deepseek|moonshot/.test(provider))
    must(
      // Kimi takes an empty one for a missing one.
      provider === 'moonshot' ? message.reasoning_content : typeof message.reasoning_content === 'string',
      'The reasoning_content in the thinking mode must be passed back.',
    );
  for (const { text, signature } of message.reasoning_details ?? [])
    must(signature === signatureOf(text), 'Invalid signature in thinking block.');
}

function thoughtsOf(thinking, turn, provider) {
  const pieces = piecesOf(thinking, turn);
  if (provider !== 'openrouter') return pieces.map((piece) => ({ [REASONING_FIELDS[provider] ?? 'reasoning']: piece }));
  const detail = (fields) => [{ type: 'reasoning.text', index: 0, format: 'anthropic-claude-v1', ...fields }];
  return [
    ...pieces.map((text) => ({ reasoning: text, reasoning_details: detail({ text }) })),
    ...(thinking ? [{ reasoning_details: detail({ signature: signatureOf(thinking) }) }] : []),
  ];
}

export const chat: Wire = {
  path: /^\/v1\/chat\/completions$/,
  contentType: 'text/event-stream',
  keyOf: bearerOf,
  overloaded: data({ error: { code: 502, message: 'Overloaded' } }),
  error: openAiError,
  lookUp(path, listed) {
    if (path === '/props') return { default_generation_settings: { n_ctx: listed[0]?.window } };
    if (path.startsWith('/api/v0/models/')) return { loaded_context_length: listed[0]?.window };
    return path === '/v1/models' ? { object: 'list', data: listed } : undefined;
  },

  check({ body, provider }) {
    OWN_RULES[provider]?.(body);
    onlyFields(
      body,
      `${PARAMETERS} ${provider === 'openrouter' ? 'reasoning cache_control' : 'reasoning_effort'}`,
      'body',
    );
    must(body.tools?.length !== 0, "Invalid 'tools': empty array.");
    checkAnswers(body.messages);
    for (const [index, message] of body.messages.entries()) {
      const { role } = message;
      // As the templates of many local models demand.
      must(role === 'tool' || role !== body.messages[index - 1]?.role, 'Conversation roles must alternate.');
      if (role === 'assistant') checkReply(message, provider);
      must(
        body.model !== 'deepseek-v4-pro' || partsOf(message).every((part) => !part.image_url),
        'unknown variant `image_url`',
      );
    }
  },

  read: ({ body }) => ({
    model: body.model,
    system: textsOf(body.messages[0]).join('\n'),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    effort: body.reasoning_effort ?? body.reasoning?.effort,
    messages: body.messages.slice(1).map((message) =>
      message.role === 'tool'
        ? { role: 'user', results: [resultOf(message.content)] }
        : {
            role: message.role,
            texts: textsOf(message),
            files: partsOf(message)
              .flatMap((part) => part.image_url?.url ?? part.file?.file_data ?? [])
              .map(mediaTypeOf),
          },
    ),
  }),

  reply(turn, { id, body, bytes, provider }) {
    const { thinking, text, calls } = contentOf(turn);
    const chunk = (choices, usage = null) =>
      data({ id, object: 'chat.completion.chunk', created: 1, model: body.model, choices, usage });
    const deltas = [
      { role: 'assistant', content: '' },
      ...thoughtsOf(thinking, turn, provider),
      ...piecesOf(text, turn).map((content) => ({ content })),
      ...calls.flatMap(({ name, json }, index) => [
        // Kimi's ids begin anew in each reply.
        {
          tool_calls: [
            {
              index,
              id: provider === 'moonshot' ? `${name}:${index}` : `call_${id}_${index}`,
              type: 'function',
              function: { name, arguments: '' },
            },
          ],
        },
        ...piecesOf(json, turn).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
      ]),
    ];
    const { prompt, cached, output } = tokensOf(turn, { bytes });
    const usage = {
      prompt_tokens: prompt,
      completion_tokens: output,
      prompt_tokens_details: { cached_tokens: cached },
    };
    const finish_reason = FINISHES[turn.stop] ?? (calls.length ? 'tool_calls' : 'stop');
    const tellsUsage = body.stream_options?.include_usage && turn.usage !== null;
    return {
      pieces: [': keep-alive\n\n', ...deltas.map((delta) => chunk([{ index: 0, delta, finish_reason: null }]))],
      ending: [chunk([{ index: 0, delta: {}, finish_reason }]), tellsUsage ? chunk([], usage) : '', 'data: [DONE]\n\n'],
    };
  },
};
