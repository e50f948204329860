import type Anthropic from '@anthropic-ai/sdk';
import type { Message, ModelRequest, UserPart } from '../../engine/ports/models';
import type { Attachment } from '../../protocol/chips';
import type { Block } from '../../protocol/replies';
import { bytesOf, wellFormed } from './turns';

const CACHE = { type: 'ephemeral' } as const;

const converted = new WeakMap<Message, Anthropic.MessageParam>();

export function toWire(request: ModelRequest): Anthropic.MessageCreateParamsStreaming {
  return {
    model: request.model,
    max_tokens: request.maxOutputTokens,
    stream: true,
    // Unless `display` is set, what the model says between tool calls never arrives.
    ...(request.effort && {
      thinking: { type: 'adaptive', display: 'summarized' },
      output_config: { effort: request.effort },
    }),
    // This marker follows the end of the conversation; the one on the system prompt serves every agent of a role.
    cache_control: CACHE,
    system: [{ type: 'text', text: request.system, cache_control: CACHE }],
    tools: request.tools.map(({ name, description, schema }) => ({
      name,
      description,
      input_schema: schema as Anthropic.Tool.InputSchema,
    })),
    messages: request.messages.map((message) => messageToWire(message, request)),
  };
}

function messageToWire(message: Message, request: ModelRequest): Anthropic.MessageParam {
  let wire = converted.get(message);
  if (!wire) {
    wire =
      message.role === 'user'
        ? { role: 'user', content: message.parts.flatMap((part) => partToWire(part, request)) }
        : { role: 'assistant', content: message.blocks.flatMap(blockToWire) };
    converted.set(message, wire);
  }
  return wire;
}

function partToWire(
  part: UserPart,
  request: ModelRequest,
): Anthropic.ContentBlockParam | Anthropic.ContentBlockParam[] {
  const text = wellFormed(part.text);
  if (part.type === 'text') return { type: 'text', text };
  if (part.type === 'attached')
    return [{ type: 'text', text }, ...(part.attachment ? [attachmentToWire(part.attachment, request)] : [])];
  return {
    type: 'tool_result',
    tool_use_id: part.callId,
    content: part.attachment ? [{ type: 'text', text }, attachmentToWire(part.attachment, request)] : text,
    ...(part.failed && { is_error: true }),
  };
}

function attachmentToWire(
  attachment: Attachment,
  request: ModelRequest,
): Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam {
  const { mediaType } = attachment;
  const data = bytesOf(attachment, request).toString('base64');
  if (mediaType === 'application/pdf')
    return { type: 'document', source: { type: 'base64', media_type: mediaType, data } };
  return {
    type: 'image',
    source: { type: 'base64', media_type: mediaType as Anthropic.Base64ImageSource['media_type'], data },
  };
}

function blockToWire(block: Block): Anthropic.ContentBlockParam[] {
  switch (block.type) {
    case 'text':
      return block.text.trim() ? [{ type: 'text', text: wellFormed(block.text) }] : [];
    case 'thinking':
      return block.original ? [block.original as Anthropic.ThinkingBlockParam] : [];
    case 'call':
      return [{ type: 'tool_use', id: block.id, name: block.name, input: block.input }];
  }
}
