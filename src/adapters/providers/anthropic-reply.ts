import type Anthropic from '@anthropic-ai/sdk';
import type { Delta } from '../../protocol/events';
import type { Block, Reply, Usage } from '../../protocol/replies';
import { cutShort, unusable } from './problems';
import { argumentsOf } from './turns';

const STOPS: Record<string, Reply['stop']> = {
  end_turn: 'complete',
  tool_use: 'complete',
  stop_sequence: 'complete',
  max_tokens: 'length',
  refusal: 'refusal',
  model_context_window_exceeded: 'overflow',
};

interface OpenBlock {
  start: Anthropic.ContentBlock;
  /** Its text, its thinking or its JSON so far. */
  text: string;
  signature: string;
}

/**
 * Builds a reply from the raw events. The SDK's own helper would turn a tool call that was cut off into a plausible
 * one, and the raw stream ends without a word when the connection does.
 */
export async function readReply(
  events: AsyncIterable<Anthropic.RawMessageStreamEvent>,
  onDelta: (delta: Delta) => void,
): Promise<Reply> {
  const blocks: OpenBlock[] = [];
  const usage: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  let reason: string | null = null;
  let ended = false;

  for await (const event of events) {
    switch (event.type) {
      case 'message_start':
        takeUsage(usage, event.message.usage);
        break;
      case 'content_block_start': {
        const start = event.content_block;
        blocks[event.index] = { start, text: start.type === 'text' ? start.text : '', signature: '' };
        onDelta({ index: event.index, kind: 'call', text: start.type === 'tool_use' ? start.name : '' });
        break;
      }
      case 'content_block_delta':
        takeDelta(blocks[event.index], event, onDelta);
        break;
      case 'message_delta':
        reason = event.delta.stop_reason;
        takeUsage(usage, event.usage);
        break;
      case 'message_stop':
        ended = true;
        break;
    }
  }
  const stop = STOPS[reason ?? ''];
  if (!ended) throw cutShort();
  if (!stop) throw unusable(reason);
  return { blocks: blocks.flatMap(finish), stop, usage };
}

function takeUsage(usage: Usage, wire: Partial<Anthropic.Usage | Anthropic.MessageDeltaUsage> = {}): void {
  usage.input = wire.input_tokens ?? usage.input;
  usage.output = wire.output_tokens ?? usage.output;
  usage.cacheRead = wire.cache_read_input_tokens ?? usage.cacheRead;
  usage.cacheWrite = wire.cache_creation_input_tokens ?? usage.cacheWrite;
}

function takeDelta(
  block: OpenBlock | undefined,
  { index, delta }: Anthropic.RawContentBlockDeltaEvent,
  onDelta: (delta: Delta) => void,
): void {
  if (!block) return;
  if (delta.type === 'signature_delta') block.signature += delta.signature;
  else if (delta.type === 'input_json_delta') {
    block.text += delta.partial_json;
    onDelta({ index, kind: 'call', text: '' });
  } else if (delta.type === 'text_delta' || delta.type === 'thinking_delta') {
    const text = delta.type === 'text_delta' ? delta.text : delta.thinking;
    block.text += text;
    onDelta({ index, kind: delta.type === 'text_delta' ? 'text' : 'thinking', text });
  }
}

function finish({ start, text, signature }: OpenBlock): Block[] {
  switch (start.type) {
    case 'text':
      return [{ type: 'text', text }];
    case 'thinking':
      // Thinking that was cut off has no signature, and cannot be sent back.
      return [{ type: 'thinking', text, original: signature ? { ...start, thinking: text, signature } : null }];
    case 'redacted_thinking':
      return [{ type: 'thinking', text: '', original: start }];
    case 'tool_use':
      return [{ type: 'call', id: start.id, name: start.name, ...argumentsOf(text || JSON.stringify(start.input)) }];
    default:
      return [];
  }
}
