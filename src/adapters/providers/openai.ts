import { createHash } from 'node:crypto';
import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { ModelListing, ModelRequest } from '../../engine/ports/models';
import { AiSdkProvider, type Dialogue, type Packages } from './ai-sdk';

const Listing = z.object({ data: z.array(z.object({ id: z.string(), created: z.number().default(0) })) });

/** The list does not say what a model is for. */
const NOT_FOR_CODE =
  /audio|realtime|transcribe|tts|whisper|image|dall-e|sora|embedding|moderation|search|instruct|davinci|babbage/;

/** The Responses API, since on chat completions OpenAI's models refuse tools together with reasoning. */
export class OpenAiProvider extends AiSdkProvider {
  protected dialogue({ createOpenAI }: Packages, { model, system, effort }: ModelRequest): Dialogue {
    return {
      model: createOpenAI({ baseURL: this.url, apiKey: this.key, fetch: this.fetchFor(model) }).responses(model),
      options: {
        openai: {
          // Nothing is kept at OpenAI. The reasoning comes encrypted instead, and goes back with each request.
          store: false,
          // The agents of one role share a prefix, and this sends them to the same cache.
          promptCacheKey: createHash('sha256').update(system).digest('hex').slice(0, 32),
          ...(effort && { reasoningEffort: effort, reasoningSummary: 'auto' }),
        },
      },
    };
  }

  protected async list(signal: AbortSignal): Promise<ModelListing[]> {
    const { data } = Listing.parse(await json(await this.request('/models', signal)));
    const newestFirst = data.sort((left, right) => right.created - left.created);
    return newestFirst.flatMap(({ id }) => (NOT_FOR_CODE.test(id) ? [] : { id }));
  }
}
