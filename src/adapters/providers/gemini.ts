import * as z from 'zod';
import type { ModelListing, ModelRequest } from '../../engine/ports';
import { AiSdkProvider, type Dialogue, type Packages } from './ai-sdk';

const Model = z.object({
  name: z.string(),
  inputTokenLimit: z.number().optional(),
  supportedGenerationMethods: z.array(z.string()).default([]),
});
const Listing = z.object({ models: z.array(Model).default([]) });

/** The package sends each signature back, and gives a call from another provider's model Google's stand-in for one. */
export class GeminiProvider extends AiSdkProvider {
  protected dialogue({ createGoogleGenerativeAI }: Packages, { model, effort, tools }: ModelRequest): Dialogue {
    // The package would narrow each schema to Gemini's subset of OpenAPI, which has no object of any shape.
    const functionDeclarations = tools.map(({ name, description, schema }) => ({
      name,
      description,
      parametersJsonSchema: schema,
    }));
    const fetch: typeof this.fetch = (address, init) => {
      const body = {
        ...JSON.parse(String(init?.body)),
        ...(tools.length > 0 && { tools: [{ functionDeclarations }] }),
      };
      return this.fetch(address, { ...init, body: JSON.stringify(body) });
    };
    return {
      model: createGoogleGenerativeAI({ baseURL: this.url, apiKey: this.key, fetch }).languageModel(model),
      options: effort ? { google: { thinkingConfig: { thinkingLevel: effort, includeThoughts: true } } } : {},
    };
  }

  protected async list(signal: AbortSignal): Promise<ModelListing[]> {
    const response = await this.request('/models?pageSize=1000', signal, undefined, { 'x-goog-api-key': this.key });
    return Listing.parse(await response.json())
      .models.filter(({ supportedGenerationMethods }) => supportedGenerationMethods.includes('generateContent'))
      .filter(({ name }) => !/image|tts|audio|transcribe/.test(name))
      .map(({ name, inputTokenLimit }) => ({ id: name.replace(/^models\//, ''), contextWindow: inputTokenLimit }));
  }
}
