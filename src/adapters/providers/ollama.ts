import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { ModelListing, ModelRequest } from '../../engine/ports/models';
import type { Delta } from '../../protocol/events';
import type { ModelSettings } from '../../protocol/models';
import type { Block, Reply } from '../../protocol/replies';
import { Endpoint } from './endpoint';
import { cutShort } from './problems';
import { appendWords, newCall, originOf, type Turn, turnsOf } from './turns';

/** What Ollama advises for agents. A model's full length would take more memory than most machines have. */
const USUAL_WINDOW = 65_536;
const FREE = { input: 0, output: 0 };

const Tags = z.object({ models: z.array(z.object({ name: z.string() })) });

const Details = z.object({
  capabilities: z.array(z.string()).optional(),
  parameters: z.string().default(''),
  model_info: z.record(z.string(), z.unknown()).default({}),
});

const WireCall = z.object({
  id: z.string().optional(),
  function: z.object({ name: z.string(), arguments: z.unknown() }),
});

const Chunk = z.object({
  error: z.string().optional(),
  message: z
    .object({ content: z.string(), thinking: z.string(), tool_calls: z.array(WireCall) })
    .partial()
    .default({}),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().default(0),
  eval_count: z.number().default(0),
});

/** Ollama's native API. Its chat-completions endpoint cannot set the window, and silently cuts what does not fit. */
export class OllamaProvider extends Endpoint {
  /** A local Ollama passes these on to its maker's servers. */
  override isLocal(model: string): boolean {
    return super.isLocal(model) && !/[:-]cloud$/.test(model);
  }

  describe(model: string, signal: AbortSignal): Promise<ModelSettings> {
    return this.attempt(model, signal, async () => this.factsOf(model, await this.details(model, signal)));
  }

  /** OLLAMA_HOST is often a bare host, or the address that the server listens on. */
  protected override normalised(address: string): string {
    const bare = /:\d+(\/|$)/.test(address) ? `http://${address}` : `http://${address}:11434`;
    const whole = address.includes('://') ? address : bare;
    return whole.replace(/\/\/(0\.0\.0\.0|(?=:))/, '//127.0.0.1').replace(/\/(v1|api)$/, '');
  }

  /** Only those that can call tools. */
  protected async list(signal: AbortSignal): Promise<ModelListing[]> {
    const { models } = Tags.parse(await json(await this.request('/api/tags', signal)));
    const described = await Promise.all(
      models.map(async ({ name }) => {
        const details = await this.details(name, signal).catch(() => undefined);
        const isOfUse = details && (details.capabilities?.includes('tools') ?? true);
        return isOfUse ? [{ id: name, ...this.factsOf(name, details) }] : [];
      }),
    );
    return described.flat();
  }

  protected async reply(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply> {
    const response = await this.request('/api/chat', signal, this.toWire(request));
    const blocks: Block[] = [];
    let last: z.infer<typeof Chunk> | undefined;
    for await (const line of createInterface({ input: response })) {
      if (!line.trim()) continue;
      last = Chunk.parse(JSON.parse(line));
      if (last.error) throw new Error(last.error);
      const { thinking, content, tool_calls: calls = [] } = last.message;
      const words = [['thinking', thinking] as const, ['text', content] as const];
      for (const [kind, text] of words)
        if (text) onDelta({ index: appendWords(blocks, kind, text, { provider: this.name }), kind, text });
      for (const { id, function: made } of calls) {
        const call = newCall(made.name, JSON.stringify(made.arguments ?? {}), { provider: this.name, id });
        onDelta({ index: blocks.push(call) - 1, kind: 'call', text: made.name });
      }
    }
    if (!last?.done) throw cutShort();
    const usage = { input: last.prompt_eval_count, output: last.eval_count, cacheRead: 0, cacheWrite: 0 };
    if (last.done_reason !== 'length') return { blocks, stop: 'complete', usage };
    // Stopped short of the output limit, it has run into the end of the window.
    return { blocks, stop: usage.output < request.maxOutputTokens ? 'overflow' : 'length', usage };
  }

  private async details(model: string, signal: AbortSignal): Promise<z.infer<typeof Details>> {
    return Details.parse(await json(await this.request('/api/show', signal, { model })));
  }

  private factsOf(model: string, { capabilities, parameters, model_info }: z.infer<typeof Details>): ModelSettings {
    const longest = Number(model_info[`${model_info['general.architecture']}.context_length`]) || USUAL_WINDOW;
    const chosen = Number(/^num_ctx\s+(\d+)/m.exec(parameters)?.[1]) || USUAL_WINDOW;
    const images = capabilities?.includes('vision') ?? false;
    if (!this.isLocal(model)) return { contextWindow: longest, images };
    return { contextWindow: Math.min(longest, chosen), images, price: FREE };
  }

  private toWire(request: ModelRequest): object {
    const turns = turnsOf(request, this.name, false).flatMap((turn) => this.turnToWire(turn));
    return {
      model: request.model,
      messages: [{ role: 'system', content: request.system }, ...turns],
      tools: request.tools.map(({ name, description, schema }) => ({
        type: 'function',
        function: { name, description, parameters: schema },
      })),
      options: { num_ctx: request.contextWindow, num_predict: request.maxOutputTokens },
      think: request.effort,
      // An error, in place of an answer to a prompt that has lost its beginning.
      truncate: false,
      shift: false,
    };
  }

  private turnToWire(turn: Turn): object[] {
    if (turn.role === 'user') {
      const images = turn.files.map(({ bytes }) => bytes.toString('base64'));
      return [
        ...turn.results.map(({ callId, name, text }) => ({
          role: 'tool',
          content: text,
          tool_name: name,
          tool_call_id: callId,
        })),
        ...(turn.text || images.length ? [{ role: 'user', content: turn.text, images }] : []),
      ];
    }
    const { blocks } = turn;
    const thoughts = blocks.flatMap((block) =>
      block.type === 'thinking' && originOf(block, this.name) ? block.text : [],
    );
    return [
      {
        role: 'assistant',
        content: blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join(''),
        thinking: thoughts.join(''),
        tool_calls: blocks.flatMap((block) =>
          block.type === 'call' ? { id: block.id, function: { name: block.name, arguments: block.input } } : [],
        ),
      },
    ];
  }
}
