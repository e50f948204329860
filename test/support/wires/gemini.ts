// Gemini's generateContent API.
import { contentOf, data, must, onlyFields, piecesOf, resultOf, signatureOf, tokensOf, type Wire } from './wire';

const PATH = /^\/v1beta\/models\/([^:]+):streamGenerateContent$/;
const STATUSES = { 400: 'INVALID_ARGUMENT', 404: 'NOT_FOUND', 429: 'RESOURCE_EXHAUSTED', 503: 'UNAVAILABLE' };
const FINISHES = { max_tokens: 'MAX_TOKENS', refusal: 'SAFETY' };
/** Google's stand-in, for a call that another model made. */
export const UNSIGNED = 'skip_thought_signature_validator';

const declarationsOf = (body) => (body.tools ?? []).flatMap((tool) => tool.functionDeclarations);
const namesOf = (content, field) => (content?.parts ?? []).flatMap((part) => part[field]?.name ?? []);

function error(code, message) {
  if (code === 401)
    return { error: { code: 400, message, details: [{ reason: 'API_KEY_INVALID' }], status: STATUSES[400] } };
  return { error: { code, message, status: STATUSES[code] ?? 'INTERNAL' } };
}

/** `parameters` takes a subset of OpenAPI's schema, and nothing else of JSON Schema. */
function checkSchema(schema, where) {
  const fields = 'type format description nullable enum items properties required anyOf allOf oneOf default title';
  onlyFields(schema, `${fields} minItems maxItems minLength maxLength minimum maximum pattern`, where);
  must(schema.type !== 'object' || schema.properties, `${where}.properties: should be non-empty for OBJECT type`);
  must(schema.type !== 'array' || schema.items, `${where}.items: missing field`);
  for (const inner of [...Object.values(schema.properties ?? {}), ...(schema.anyOf ?? []), schema.items ?? []].flat())
    checkSchema(inner, where);
}

export const gemini: Wire = {
  path: PATH,
  contentType: 'text/event-stream',
  keyOf: (headers) => headers['x-goog-api-key'],
  overloaded: data(error(503, 'Overloaded')),
  error,
  lookUp(path, listed) {
    const describe = ({ id, ...facts }) => ({
      name: `models/${id}`,
      supportedGenerationMethods: ['generateContent'],
      ...facts,
    });
    return path === '/v1beta/models' ? { models: listed.map(describe) } : undefined;
  },

  check({ body }) {
    onlyFields(body, 'contents systemInstruction tools toolConfig generationConfig', 'body');
    for (const { name, parameters, parametersJsonSchema } of declarationsOf(body)) {
      if (parameters) checkSchema(parameters, name);
      must(
        !parametersJsonSchema || (!parameters && parametersJsonSchema.type === 'object'),
        `${name}: one schema, of an object`,
      );
    }
    must(body.contents.at(-1).role === 'user', 'The last turn must be from the user.');
    for (const [index, content] of body.contents.entries()) {
      must(content.parts.length, `contents.${index}.parts must not be empty.`);
      must(
        namesOf(body.contents[index - 1], 'functionCall').join() === namesOf(content, 'functionResponse').join(),
        'The number of function response parts must equal that of the function call turn.',
      );
      const { functionCall, thoughtSignature } = content.parts.find((part) => part.functionCall) ?? {};
      if (!functionCall) continue;
      must(thoughtSignature, 'Function call is missing a thought_signature in functionCall parts.');
      must(
        [UNSIGNED, signatureOf(functionCall.name, functionCall.args)].includes(thoughtSignature),
        'Corrupted thought signature.',
      );
    }
  },

  read: ({ body, path }) => ({
    model: PATH.exec(path)[1],
    system: body.systemInstruction.parts.map(({ text }) => text).join('\n'),
    tools: declarationsOf(body).map(({ name }) => name),
    effort: body.generationConfig.thinkingConfig?.thinkingLevel,
    messages: body.contents.map(({ role, parts }) => ({
      role: role === 'model' ? 'assistant' : role,
      texts: parts.flatMap((part) => part.text ?? []),
      results: parts.flatMap((part) => part.functionResponse?.response.content ?? []).map(resultOf),
      files: parts.flatMap((part) => part.inlineData?.mimeType ?? []),
    })),
  }),

  reply(turn, request) {
    const { thinking, text, calls } = contentOf(turn);
    const chunk = (part, candidate = {}, rest = {}) =>
      data({ candidates: [{ content: { role: 'model', parts: [part] }, index: 0, ...candidate }], ...rest });
    const parts = [
      ...piecesOf(thinking, turn).map((piece) => ({ text: piece, thought: true })),
      ...piecesOf(text, turn).map((piece) => ({ text: piece })),
      // A call comes whole and without an id, and only the first of several is signed.
      ...calls.map(({ name, json }, index) => {
        const args = JSON.parse(json);
        return { functionCall: { name, args }, thoughtSignature: index ? undefined : signatureOf(name, args) };
      }),
    ];
    const { prompt, cached, output } = tokensOf(turn, request);
    const usageMetadata = {
      promptTokenCount: prompt,
      cachedContentTokenCount: cached,
      candidatesTokenCount: output - 1,
      thoughtsTokenCount: 1,
    };
    return {
      pieces: parts.map((part) => chunk(part)),
      ending: [chunk({ text: '' }, { finishReason: FINISHES[turn.stop] ?? 'STOP' }, { usageMetadata })],
    };
  },
};
