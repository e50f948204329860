// Ollama's native API.
import { checkAnswers } from './chat';
import { bearerOf, contentOf, must, onlyFields, piecesOf, resultOf, tokensOf, type Wire } from './wire';

const DEFAULT_WINDOW = 4096;

const line = (value) => `${JSON.stringify(value)}\n`;

export const ollama: Wire = {
  path: /^\/api\/chat$/,
  contentType: 'application/x-ndjson',
  keyOf: bearerOf,
  overloaded: line({ error: 'Overloaded' }),
  error: (_status, message) => ({ error: message }),
  lookUp(path, listed, body) {
    if (path === '/api/tags') return { models: listed.map(({ id }) => ({ name: id, model: id })) };
    const found = path === '/api/show' && listed.find(({ id }) => id === body.model);
    if (!found) return undefined;
    const { window = 262_144, capabilities = ['completion', 'tools', 'thinking', 'vision'], parameters } = found;
    return {
      capabilities,
      parameters,
      model_info: { 'general.architecture': 'qwen3', 'qwen3.context_length': window },
    };
  },

  check({ body, bytes }) {
    onlyFields(body, 'model messages tools options think stream truncate shift keep_alive', 'body');
    // The real one would answer, from what is left of the prompt.
    must(
      bytes / 4 <= (body.options?.num_ctx ?? DEFAULT_WINDOW) || body.truncate === false,
      'The prompt was cut silently.',
    );
    checkAnswers(body.messages);
    for (const { content, tool_calls = [] } of body.messages) {
      must(typeof content === 'string', 'json: cannot unmarshal content into a string');
      for (const call of tool_calls)
        must(call.function.arguments.constructor === Object, 'json: arguments must be an object');
    }
  },

  read: ({ body }) => ({
    model: body.model,
    system: body.messages[0].content,
    tools: body.tools.map((tool) => tool.function.name),
    effort: body.think,
    messages: body.messages
      .slice(1)
      .map(({ role, content, images = [] }) =>
        role === 'tool'
          ? { role: 'user', results: [resultOf(content)] }
          : { role, texts: content ? [content] : [], files: images.map(() => 'image/png') },
      ),
  }),

  reply(turn, request) {
    const { thinking, text, calls } = contentOf(turn);
    const chunk = (message, end = { done: false }) =>
      line({ model: request.body.model, message: { role: 'assistant', content: '', ...message }, ...end });
    const { prompt, output } = tokensOf(turn, request);
    const isCut = turn.stop === 'max_tokens';
    const counts = { prompt_eval_count: prompt, eval_count: isCut ? request.body.options.num_predict : output };
    return {
      pieces: [
        ...piecesOf(thinking, turn).map((piece) => chunk({ thinking: piece })),
        ...piecesOf(text, turn).map((content) => chunk({ content })),
        ...calls.map(({ name, json }, index) =>
          chunk({
            tool_calls: [{ id: `call_${request.id}_${index}`, function: { index, name, arguments: JSON.parse(json) } }],
          }),
        ),
      ],
      ending: [chunk({}, { done: true, done_reason: isCut ? 'length' : 'stop', ...counts })],
    };
  },
};
