import { json } from 'node:stream/consumers';
import type { JSONObject } from '@ai-sdk/provider';
import * as z from 'zod';
import type { ModelListing, ModelRequest } from '../../engine/ports/models';
import type { ModelSettings, Price } from '../../protocol/models';
import type { Block } from '../../protocol/replies';
import { AiSdkProvider, type Dialogue, type Packages } from './ai-sdk';
import { type Origin, originOf } from './turns';

const tokens = z.number().min(1024).optional().catch(undefined);
const perToken = z.coerce.number().min(0);

/** Servers add what they like to the bare id: these are OpenRouter's, vLLM's and Groq's fields. */
const Model = z.object({
  id: z.string(),
  context_length: tokens,
  max_model_len: tokens,
  context_window: tokens,
  top_provider: z.object({ max_completion_tokens: tokens }).optional().catch(undefined),
  supported_parameters: z.array(z.string()).optional().catch(undefined),
  architecture: z
    .object({ input_modalities: z.array(z.string()) })
    .optional()
    .catch(undefined),
  pricing: z
    .object({
      prompt: perToken,
      completion: perToken,
      input_cache_read: perToken.optional(),
      input_cache_write: perToken.optional(),
    })
    .optional()
    .catch(undefined),
});
const Listing = z.object({ data: z.array(Model) });

/** The window that llama.cpp was started with, for one of its slots. */
const Props = z.object({ default_generation_settings: z.object({ n_ctx: tokens }) });

/** The length that LM Studio loaded a model with. */
const Loaded = z.object({ loaded_context_length: tokens });

const USUAL_OUTPUT_TOKENS = 32_000;

/** These refuse an earlier tool call without reasoning, even where there was none. Kimi counts an empty one as none. */
const LEAST_REASONING: [RegExp, string][] = [
  [/kimi|moonshot/i, ' '],
  [/deepseek/i, ''],
];

interface Reasoning {
  reasoning_content?: string;
  reasoning?: string;
  /** OpenRouter's, which carry the signatures of the model behind it. */
  reasoning_details?: JSONObject[];
}

type ReasoningOrigin = Origin & { fields?: Reasoning };

/** Any server that speaks OpenAI's chat completions. */
export class ChatCompletionsProvider extends AiSdkProvider {
  async describe(model: string, signal: AbortSignal): Promise<ModelSettings> {
    const { id: _id, ...facts } = (await this.models(signal)).find(({ id }) => id === model) ?? { id: model };
    if (!this.kind.isProgram) return facts;
    const contextWindow = await this.loadedWindow(model, signal).catch(() => undefined);
    return { ...facts, ...(contextWindow && { contextWindow }), price: { input: 0, output: 0 } };
  }

  /** People paste the whole address of the endpoint. */
  protected override normalised(address: string): string {
    return address.replace(/\/chat\/completions$/, '');
  }

  protected dialogue({ createOpenAICompatible }: Packages, { model, effort }: ModelRequest): Dialogue {
    const isOpenRouter = this.name === 'openrouter';
    const least = isOpenRouter ? undefined : LEAST_REASONING.find(([name]) => name.test(`${this.name}/${model}`))?.[1];
    const server = {
      name: 'chat',
      baseURL: this.url,
      apiKey: this.key,
      fetch: this.fetchFor(model),
      includeUsage: true,
    };
    const routed = {
      ...(effort && { reasoning: { effort } }),
      // Claude caches nothing unless it is asked to.
      ...(model.startsWith('anthropic/') && { cache_control: { type: 'ephemeral' } }),
    };
    return {
      model: createOpenAICompatible(server).chatModel(model),
      options: { chat: isOpenRouter ? routed : { reasoningEffort: effort } },
      watcher: reasoningWatcher(this.name),
      replayOptions: (blocks) => {
        const origins = blocks.map((block): ReasoningOrigin | undefined => originOf(block, this.name));
        const fields = origins.find((origin) => origin?.fields)?.fields;
        const padding = least !== undefined && !fields?.reasoning_content && { reasoning_content: least };
        return { openaiCompatible: { ...fields, ...padding } };
      },
    };
  }

  protected async list(signal: AbortSignal): Promise<ModelListing[]> {
    const { data } = Listing.parse(await json(await this.request('/models', signal)));
    return data
      .filter(({ id, supported_parameters }) => supported_parameters?.includes('tools') ?? !/embed/.test(id))
      .map((model) => {
        const mostOutput = model.top_provider?.max_completion_tokens;
        return {
          id: model.id,
          contextWindow: model.context_length ?? model.max_model_len ?? model.context_window,
          maxOutputTokens: mostOutput && Math.min(mostOutput, USUAL_OUTPUT_TOKENS),
          efforts: model.supported_parameters?.includes('reasoning') ? ['low', 'medium', 'high'] : undefined,
          images: model.architecture?.input_modalities.includes('image'),
          price: this.kind.isProgram ? { input: 0, output: 0 } : priceOf(model.pricing),
        };
      });
  }

  private async loadedWindow(model: string, signal: AbortSignal): Promise<number | undefined> {
    const ask = async (path: string): Promise<unknown> => json(await this.request(`/..${path}`, signal));
    return this.name === 'llamacpp'
      ? Props.parse(await ask('/props')).default_generation_settings.n_ctx
      : Loaded.parse(await ask(`/api/v0/models/${encodeURIComponent(model)}`)).loaded_context_length;
  }
}

function priceOf(pricing: z.infer<typeof Model>['pricing']): Price | undefined {
  if (!pricing) return undefined;
  const { prompt, completion, input_cache_read = prompt, input_cache_write = prompt } = pricing;
  const [input = 0, output = 0, cacheRead, cacheWrite] = [prompt, completion, input_cache_read, input_cache_write].map(
    (dollars) => Number((dollars * 1_000_000).toPrecision(12)),
  );
  return { input, output, cacheRead, cacheWrite };
}

/** Keeps the reasoning in the fields that it came in, since a server takes back those and may refuse any other. */
function reasoningWatcher(provider: string): NonNullable<Dialogue['watcher']> {
  const fields: Reasoning = {};
  return {
    see(chunk: unknown): void {
      const delta = (chunk as { choices?: { delta?: Reasoning }[] } | undefined)?.choices?.[0]?.delta ?? {};
      for (const field of ['reasoning_content', 'reasoning'] as const)
        if (typeof delta[field] === 'string') fields[field] = (fields[field] ?? '') + delta[field];
      for (const detail of delta.reasoning_details ?? []) {
        fields.reasoning_details ??= [];
        addDetail(fields.reasoning_details, detail);
      }
    },
    finish(blocks: Block[]): void {
      for (const block of blocks) {
        // Gemini's compatible endpoint signs its calls. The package reads that under one name and writes it from another.
        const origin = originOf<JSONObject>(block, provider);
        if (origin?.data?.chat) origin.data = { google: origin.data.chat };
      }
      // In a thought of its own, so that a new epoch drops it with the rest.
      if (Object.keys(fields).length) blocks.push({ type: 'thinking', text: '', original: { provider, fields } });
    },
  };
}

/** A detail's words come in pieces, and its signature with the last of them. */
function addDetail(details: JSONObject[], piece: JSONObject): void {
  const last = details.at(-1);
  const field = ['text', 'summary'].find((name) => piece.type === `reasoning.${name}`);
  if (!last || !field || last.type !== piece.type || last.index !== piece.index) {
    details.push({ ...piece });
    return;
  }
  last[field] = `${last[field] ?? ''}${piece[field] ?? ''}`;
  if (piece.signature) last.signature = piece.signature;
}
