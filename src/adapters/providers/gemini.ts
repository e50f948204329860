import { json } from 'node:stream/consumers';
import * as z from 'zod';
import type { ModelListing, ModelRequest } from '../../engine/ports/models';
import { AiSdkProvider, type Dialogue, type Packages } from './ai-sdk';
import { Refusal } from './problems';

const Model = z.object({
  name: z.string(),
  inputTokenLimit: z.number().optional(),
  supportedGenerationMethods: z.array(z.string()).default([]),
});
const Listing = z.object({ models: z.array(Model).default([]) });

const STAND_IN = 'skip_thought_signature_validator';

interface Body {
  contents: { parts: { thoughtSignature?: string }[] }[];
}

/** The package sends each signature back, and gives a call from another provider's model Google's stand-in for one. */
export class GeminiProvider extends AiSdkProvider {
  private readonly refusedSignatures = new Set<string | undefined>();

  protected dialogue({ createGoogleGenerativeAI }: Packages, { model, effort, tools }: ModelRequest): Dialogue {
    // The package would narrow each schema to Gemini's subset of OpenAPI, which has no object of any shape.
    const functionDeclarations = tools.map(({ name, description, schema }) => ({
      name,
      description,
      parametersJsonSchema: schema,
    }));
    const fetch: typeof this.fetch = (address, init) =>
      this.post(address, init, {
        ...JSON.parse(String(init?.body)),
        ...(tools.length > 0 && { tools: [{ functionDeclarations }] }),
      });
    return {
      model: createGoogleGenerativeAI({ baseURL: this.url, apiKey: this.key, fetch }).languageModel(model),
      options: effort ? { google: { thinkingConfig: { thinkingLevel: effort, includeThoughts: true } } } : {},
    };
  }

  protected async list(signal: AbortSignal): Promise<ModelListing[]> {
    const response = await this.request('/models?pageSize=1000', signal, undefined, { 'x-goog-api-key': this.key });
    return Listing.parse(await json(response))
      .models.filter(({ supportedGenerationMethods }) => supportedGenerationMethods.includes('generateContent'))
      .filter(({ name }) => !/image|tts|audio|transcribe/.test(name))
      .map(({ name, inputTokenLimit }) => ({ id: name.replace(/^models\//, ''), contextWindow: inputTokenLimit }));
  }

  /** Signatures are on the calls, so no new epoch is rid of one that Gemini has ceased to accept. Nor does it say which. */
  private async post(address: string | URL | Request, init: RequestInit | undefined, body: Body): Promise<Response> {
    const parts = body.contents.flatMap((content) => content.parts);
    for (const part of parts) if (this.refusedSignatures.has(part.thoughtSignature)) part.thoughtSignature = STAND_IN;
    try {
      return await this.fetch(address, { ...init, body: JSON.stringify(body) });
    } catch (error) {
      const signed = parts.filter(({ thoughtSignature = STAND_IN }) => thoughtSignature !== STAND_IN);
      if (!(error instanceof Refusal && /thought signature/i.test(error.body) && signed.length)) throw error;
      for (const { thoughtSignature } of signed) this.refusedSignatures.add(thoughtSignature);
      return this.post(address, init, body);
    }
  }
}
