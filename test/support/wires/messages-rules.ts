// What the Anthropic Messages API rejects. Each rule throws the sentence that the server answers 400 with.
import { createHash } from 'node:crypto';
import { must } from './wire';

const PARAMETERS = new Set([
  ...['model', 'max_tokens', 'messages', 'stream', 'system', 'tools', 'tool_choice', 'thinking', 'cache_control'],
  ...['output_config', 'metadata', 'stop_sequences', 'service_tier'],
]);

export function blocksOf(content) {
  return typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
}

function hashOf(value) {
  const json = JSON.stringify(value, (key, inner) => (key === 'cache_control' ? undefined : inner));
  return createHash('sha1').update(json).digest('hex');
}

const isThinking = (block) => block.type === 'thinking' || block.type === 'redacted_thinking';

/** A hash of all that comes before each message, and of the whole, leaving thinking out. */
export function prefixHashes(body) {
  const hashes = [hashOf([body.tools ?? [], blocksOf(body.system)])];
  for (const { role, content } of body.messages) {
    hashes.push(hashOf([hashes.at(-1), role, blocksOf(content).filter((block) => !isThinking(block))]));
  }
  return hashes;
}

/** Binds thinking to its own words, to everything before it, and to the thinking that it followed. */
export function signThinking(body, text) {
  const previous = body.messages.flatMap(({ content }) => blocksOf(content)).findLast(isThinking);
  return `${hashOf([prefixHashes(body).at(-1), text])}.${previous?.signature.split('.')[0] ?? ''}`;
}

function checkParameters(body) {
  for (const name of Object.keys(body)) must(PARAMETERS.has(name), `${name}: Extra inputs are not permitted`);
  must(Number.isInteger(body.max_tokens) && body.max_tokens <= 128_000, 'max_tokens: must be an integer up to 128000');
  must(!['any', 'tool'].includes(body.tool_choice?.type), 'tool_choice: a forced tool is not supported');
  must(!/sonnet-5-6/.test(body.model) || body.thinking?.type !== 'disabled', 'thinking: this model always thinks');
  must(!/-4-5/.test(body.model) || body.thinking?.type !== 'adaptive', 'thinking: adaptive is not supported');

  const names = (body.tools ?? []).map(({ name }) => name);
  must(new Set(names).size === names.length, 'tools: names must be unique');
  for (const { name, type, input_schema } of body.tools ?? []) {
    must(/^[\w-]{1,128}$/.test(name), `tools: bad name ${name}`);
    must(
      /^web_search_/.test(type) || input_schema?.type === 'object',
      `tools.${name}.input_schema: type must be object`,
    );
  }
  const blocks = [
    body,
    ...(body.tools ?? []),
    ...blocksOf(body.system),
    ...body.messages.flatMap((m) => blocksOf(m.content)),
  ];
  must(
    blocks.filter((block) => block.cache_control).length <= 4,
    'A maximum of 4 blocks with cache_control may be provided',
  );
  must(
    !/\\ud[89a-f]/.test(JSON.stringify(body).replaceAll('\\\\', '')),
    'The request body is not valid JSON: lone surrogate',
  );
}

function checkMessages({ messages }) {
  must(messages[0]?.role === 'user', 'messages: the first must be from the user');
  must(messages.at(-1).role === 'user', 'messages: this model does not support prefill');
  const callIds = new Set();
  for (const [index, { role, content }] of messages.entries()) {
    const where = `messages.${index}`;
    const blocks = blocksOf(content);
    must(blocks.length, `${where}: content must not be empty`);
    for (const block of blocks) {
      must(block.type !== 'text' || block.text.trim(), `${where}: text blocks must contain non-whitespace text`);
      must(
        !block.is_error || blocksOf(block.content).some((inner) => inner.text),
        `${where}: an error result needs content`,
      );
      if (block.type !== 'tool_use') continue;
      must(role === 'assistant' && !callIds.has(block.id), `${where}: tool_use ids must be unique`);
      must(block.input?.constructor === Object, `${where}: tool_use.input must be an object`);
      callIds.add(block.id);
    }
    const asked = blocksOf(messages[index - 1]?.content).flatMap((block) =>
      block.type === 'tool_use' ? block.id : [],
    );
    const answered = blocks.flatMap((block) => (block.type === 'tool_result' ? block.tool_use_id : []));
    must(
      asked.toSorted().join() === answered.toSorted().join(),
      `${where}: each tool_use needs its tool_result in the next message`,
    );
    must(
      blocks.slice(0, answered.length).every((block) => block.type === 'tool_result'),
      `${where}: tool_result blocks must come first`,
    );
  }
}

function checkThinking(body) {
  const prefixes = prefixHashes(body);
  let previous: string | undefined;
  for (const [index, { content }] of body.messages.entries()) {
    for (const block of blocksOf(content).filter(isThinking)) {
      const [own, follows] = String(block.signature).split('.');
      must(own === hashOf([prefixes[index], block.thinking]), `messages.${index}: thinking does not match its prefix`);
      must(previous === undefined || previous === follows, `messages.${index}: thinking before this block was changed`);
      previous = own;
    }
  }
}

export function checkRequest(body) {
  must(Array.isArray(body.messages), 'messages: Field required');
  checkParameters(body);
  checkMessages(body);
  checkThinking(body);
}
