import type {
  LanguageModelV3,
  LanguageModelV3Message,
  LanguageModelV3StreamPart,
  SharedV3ProviderMetadata,
  SharedV3ProviderOptions,
} from '@ai-sdk/provider';
import type { ModelRequest } from '../../engine/ports/models';
import type { Delta } from '../../protocol/events';
import type { Block, Reply } from '../../protocol/replies';
import type { Outgoing } from '../node/network';
import { Demands } from './demands';
import { Endpoint } from './endpoint';
import { cutShort, unusable } from './problems';
import { newCall, originOf, type Turn, turnsOf } from './turns';

export type Packages = typeof import('./ai-sdk-packages');

/** One request in a provider's dialect. */
export interface Dialogue {
  model: LanguageModelV3;
  options: SharedV3ProviderOptions;
  /** For what the package does not send back by itself: options for one of the model's earlier replies. */
  replayOptions?(blocks: Block[]): SharedV3ProviderOptions;
  /** For what the package does not read: sees each chunk of the stream, and then completes the reply's blocks. */
  watcher?: { see(chunk: unknown): void; finish(blocks: Block[]): void };
}

const STOPS: Record<string, Reply['stop']> = {
  stop: 'complete',
  'tool-calls': 'complete',
  length: 'length',
  'content-filter': 'refusal',
};
/** What some chat-completions servers say in place of the usual reasons. */
const OTHER_STOPS: Record<string, Reply['stop']> = {
  eos: 'complete',
  end_turn: 'complete',
  sensitive: 'refusal',
  model_length: 'overflow',
  model_context_window_exceeded: 'overflow',
};

/** The one adapter over the `@ai-sdk` packages. It calls their models directly, so nothing below the engine retries. */
export abstract class AiSdkProvider extends Endpoint {
  private readonly demands = new Map<string, Demands>();

  protected abstract dialogue(packages: Packages, request: ModelRequest): Dialogue;

  protected readonly fetch = async (address: string | URL | Request, init?: RequestInit): Promise<Response> => {
    const incoming = await this.send(String(address), init as Outgoing);
    return new Response(ReadableStream.from(incoming), { headers: incoming.headers as Record<string, string> });
  };

  /** A `fetch` that meets what this model's server demands. */
  protected fetchFor(model: string): typeof this.fetch {
    const demands = this.demands.get(model) ?? new Demands();
    this.demands.set(model, demands);
    return (address, init) => demands.post(String(init?.body), (body) => this.fetch(address, { ...init, body }));
  }

  protected async reply(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply> {
    const dialogue = this.dialogue(await import('./ai-sdk-packages'), request);
    const turns = turnsOf(request, this.name, true).flatMap((turn) => this.turnToPrompt(turn, dialogue));
    const { stream } = await dialogue.model.doStream({
      prompt: [{ role: 'system', content: request.system }, ...turns],
      tools: request.tools.map(({ name, description, schema }) => ({
        type: 'function',
        name,
        description,
        inputSchema: schema,
        // OpenAI would otherwise make every optional argument a required one.
        ...(this.kind.api === 'responses' && { strict: false }),
      })),
      maxOutputTokens: request.maxOutputTokens,
      providerOptions: dialogue.options,
      includeRawChunks: dialogue.watcher !== undefined,
      abortSignal: signal,
    });
    return this.read(stream, dialogue, onDelta);
  }

  private turnToPrompt(turn: Turn, dialogue: Dialogue): LanguageModelV3Message[] {
    if (turn.role === 'assistant') {
      const content = turn.blocks.flatMap((block) => this.blockToPrompt(block));
      return [{ role: 'assistant', content, providerOptions: dialogue.replayOptions?.(turn.blocks) }];
    }
    const results = turn.results.map(({ callId, name, text }) => ({
      type: 'tool-result' as const,
      toolCallId: callId,
      toolName: name,
      output: { type: 'text' as const, value: text },
    }));
    const said = [
      ...(turn.text ? [{ type: 'text' as const, text: turn.text }] : []),
      ...turn.files.map(({ mediaType, bytes }) => ({
        type: 'file' as const,
        mediaType,
        data: bytes.toString('base64'),
      })),
    ];
    return [
      ...(results.length ? [{ role: 'tool' as const, content: results }] : []),
      ...(said.length ? [{ role: 'user' as const, content: said }] : []),
    ];
  }

  private blockToPrompt(block: Block): Extract<LanguageModelV3Message, { role: 'assistant' }>['content'] {
    const providerOptions = originOf<SharedV3ProviderMetadata>(block, this.name)?.data;
    switch (block.type) {
      case 'text':
        return block.text.trim() ? [{ type: 'text', text: block.text, providerOptions }] : [];
      case 'thinking':
        return providerOptions ? [{ type: 'reasoning', text: block.text, providerOptions }] : [];
      case 'call':
        return [{ type: 'tool-call', toolCallId: block.id, toolName: block.name, input: block.input, providerOptions }];
    }
  }

  private async read(
    stream: AsyncIterable<LanguageModelV3StreamPart>,
    { watcher }: Dialogue,
    onDelta: (delta: Delta) => void,
  ): Promise<Reply> {
    const provider = this.name;
    const blocks: Block[] = [];
    /** Where each text or thought that is still being written stands among the blocks. */
    const open = new Map<string, number>();
    let finish: Extract<LanguageModelV3StreamPart, { type: 'finish' }> | undefined;

    for await (const part of stream) {
      switch (part.type) {
        case 'text-start':
        case 'text-delta':
        case 'text-end':
        case 'reasoning-start':
        case 'reasoning-delta':
        case 'reasoning-end': {
          const kind = part.type.startsWith('text') ? 'text' : 'thinking';
          const key = `${kind} ${part.id}`;
          if (part.type.endsWith('start') || !open.has(key))
            open.set(key, blocks.push({ type: kind, text: '', original: undefined }) - 1);
          const index = open.get(key) ?? 0;
          const block = blocks[index] as Exclude<Block, { type: 'call' }>;
          const text = 'delta' in part ? part.delta : '';
          block.text += text;
          // The last word on a block is the whole one: OpenAI's encrypted reasoning is complete only at its end.
          if (part.providerMetadata) block.original = { provider, data: part.providerMetadata };
          onDelta({ index, kind, text });
          break;
        }
        case 'tool-input-start':
        case 'tool-input-delta':
          onDelta({ index: blocks.length, kind: 'call', text: 'toolName' in part ? part.toolName : '' });
          break;
        case 'tool-call':
          blocks.push(
            newCall(part.toolName, part.input, { provider, id: part.toolCallId, data: part.providerMetadata }),
          );
          break;
        case 'raw':
          watcher?.see(part.rawValue);
          break;
        case 'error':
          // This is how the chat-completions package reports a stream that ended early.
          throw (part.error as Error | undefined)?.name === 'AI_InvalidResponseDataError' ? cutShort() : part.error;
        case 'finish':
          finish = part;
          break;
      }
    }
    const { unified = 'other', raw } = finish?.finishReason ?? {};
    const stop = STOPS[unified] ?? OTHER_STOPS[raw ?? ''];
    if (!finish || !stop) throw raw ? unusable(raw) : cutShort();
    watcher?.finish(blocks);
    const { noCache = 0, cacheRead = 0, cacheWrite = 0 } = finish.usage.inputTokens;
    return {
      blocks,
      stop,
      usage: { input: noCache, output: finish.usage.outputTokens.total ?? 0, cacheRead, cacheWrite },
    };
  }
}
