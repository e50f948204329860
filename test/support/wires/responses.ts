// OpenAI's Responses API, for a client that stores nothing there.
import {
  bearerOf,
  contentOf,
  event,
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

const PARAMETERS = 'model input tools tool_choice stream store include reasoning max_output_tokens prompt_cache_key';
const INCOMPLETE = { max_tokens: 'max_output_tokens', refusal: 'content_filter' };

const isInstruction = ({ role }) => role === 'system' || role === 'developer';

export function openAiError(status, message) {
  const code = { 401: 'invalid_api_key', 429: 'rate_limit_exceeded' }[status] ?? null;
  return { error: { message, type: status < 500 ? 'invalid_request_error' : 'server_error', param: null, code } };
}

function checkItems(input) {
  const idsOf = (type, field) => input.flatMap((item) => (item.type === type ? item[field] : []));
  const asked = idsOf('function_call', 'call_id');
  must(asked.join() === idsOf('function_call_output', 'call_id').join(), 'No tool output found for a function call.');
  must(
    asked.every((id) => id.length <= 64),
    'call_id: string too long.',
  );
  for (const [index, { type, id, encrypted_content }] of input.entries()) {
    must(type !== 'item_reference', `Item with id '${id}' not found. Items are not persisted when store is false.`);
    if (type === 'reasoning') {
      must(encrypted_content === signatureOf(id), `The encrypted content for item ${id} could not be verified.`);
      must(input[index + 1]?.role !== 'user', `Item '${id}' was provided without its required following item.`);
    }
    const reasoning = /_after_(rs_.*)/.exec(id)?.[1];
    must(
      !reasoning || idsOf('reasoning', 'id').includes(reasoning),
      `Item '${id}' was provided without its required 'reasoning' item: '${reasoning}'.`,
    );
  }
}

/** Each with how it begins, and the events between that and its end. */
function itemsFor(turn, request) {
  const { thinking, text, calls } = contentOf(turn);
  const deltas = (type, whole, fields) => piecesOf(whole, turn).map((delta) => [type, { ...fields, delta }]);
  const reasoningId = `rs_${request.id}`;
  const after = thinking ? `_after_${reasoningId}` : '';
  const items = [];
  if (thinking) {
    const isAsked = request.body.include?.includes('reasoning.encrypted_content');
    const part = { summary_index: 0 };
    items.push({
      item: {
        type: 'reasoning',
        id: reasoningId,
        summary: [{ type: 'summary_text', text: thinking }],
        encrypted_content: isAsked ? signatureOf(reasoningId) : null,
      },
      start: { summary: [], encrypted_content: 'incomplete' },
      events: [
        ['response.reasoning_summary_part.added', part],
        ...deltas('response.reasoning_summary_text.delta', thinking, part),
        ['response.reasoning_summary_part.done', part],
      ],
    });
  }
  if (text) {
    const phase = calls.length ? 'commentary' : 'final_answer';
    const content = [{ type: 'output_text', text, annotations: [] }];
    items.push({
      item: { type: 'message', id: `msg_${request.id}${after}`, role: 'assistant', phase, content },
      start: { content: [] },
      events: deltas('response.output_text.delta', text, { content_index: 0 }),
    });
  }
  for (const [index, { name, json }] of calls.entries()) {
    const own = `${request.id}_${index}`;
    items.push({
      item: {
        type: 'function_call',
        id: `fc_${own}${after}`,
        call_id: `call_${own}`,
        name,
        arguments: json,
        status: 'completed',
      },
      start: { arguments: '', status: 'in_progress' },
      events: deltas('response.function_call_arguments.delta', json, {}),
    });
  }
  return items;
}

export const responses: Wire = {
  path: /^\/v1\/responses$/,
  contentType: 'text/event-stream',
  keyOf: bearerOf,
  overloaded: event('error', {
    sequence_number: 99,
    error: { type: 'server_error', code: 'server_is_overloaded', message: 'Overloaded', param: null },
  }),
  error: openAiError,
  lookUp: (path, listed) => (path === '/v1/models' ? { object: 'list', data: listed } : undefined),

  check({ body }) {
    onlyFields(body, PARAMETERS, 'body');
    must(body.store === false, 'This request would be kept for 30 days.');
    must(body.max_output_tokens >= 16, 'max_output_tokens: integer below minimum value.');
    must(!body.reasoning || !/^gpt-4/.test(body.model), "Unsupported parameter: 'reasoning.effort'.");
    for (const { name, strict } of body.tools ?? []) {
      must(/^[\w-]{1,64}$/.test(name), `tools: bad name ${name}`);
      must(strict === false, `Invalid schema for function '${name}': 'required' must include every key.`);
    }
    checkItems(body.input);
  },

  read: ({ body }) => ({
    model: body.model,
    system: body.input.filter(isInstruction).flatMap(textsOf).join('\n'),
    tools: (body.tools ?? []).map(({ name }) => name),
    effort: body.reasoning?.effort,
    messages: body.input
      .filter((item) => !isInstruction(item))
      .map((item) =>
        item.type === 'function_call_output'
          ? { role: 'user', results: [resultOf(item.output)] }
          : {
              role: item.role ?? 'assistant',
              texts: textsOf(item),
              files: partsOf(item)
                .flatMap((part) => part.image_url ?? part.file_data ?? [])
                .map(mediaTypeOf),
            },
      ),
  }),

  reply(turn, request) {
    const response = { id: `resp_${request.id}`, created_at: 1, model: request.body.model };
    const events = itemsFor(turn, request).flatMap(({ item, start, events: between }, output_index) => [
      event('response.output_item.added', { output_index, item: { ...item, ...start } }),
      ...between.map(([type, fields]) => event(type, { item_id: item.id, output_index, ...fields })),
      event('response.output_item.done', { output_index, item }),
    ]);
    const { prompt, cached, output } = tokensOf(turn, request);
    const usage = { input_tokens: prompt, input_tokens_details: { cached_tokens: cached }, output_tokens: output };
    const reason = INCOMPLETE[turn.stop];
    const end = { response: { ...response, usage, incomplete_details: reason ? { reason } : null } };
    return {
      pieces: [event('response.created', { response }), ...events],
      ending: [event(reason ? 'response.incomplete' : 'response.completed', end)],
    };
  },
};
