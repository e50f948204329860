import * as z from 'zod';

export const ModelName = z.string().regex(/^[\w.-]+\/\S+$/, 'write it as provider/id, like anthropic/claude-opus-5-6');

export const Effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
/** How hard a model thinks. One that lacks a level gets the nearest that it has. */
export type Effort = z.infer<typeof Effort>;

const dollars = z.number().min(0);

export const Price = z.strictObject({
  input: dollars.describe('For tokens that are sent.'),
  output: dollars.describe('For tokens that the model writes, thinking included.'),
  cacheRead: dollars.optional().describe('By default the same as input.'),
  cacheWrite: dollars.optional().describe('By default the same as input.'),
});
export type Price = z.infer<typeof Price>;

export const ModelSettings = z.strictObject({
  contextWindow: z.int().min(1024).optional().describe('Tokens that a request and its reply may have together.'),
  maxOutputTokens: z.int().min(1).optional().describe('Tokens that one reply may have.'),
  price: Price.optional().describe('US dollars for a million tokens. With 0 for both, the model is free.'),
  efforts: z.array(Effort).optional().describe('The levels of effort that it takes. With none, no effort is sent.'),
  images: z.boolean().optional().describe('Whether it reads images.'),
});
export type ModelSettings = z.infer<typeof ModelSettings>;

export function providerOf(model: string): string {
  return model.split('/', 1)[0] ?? '';
}

/** The name without its provider. It may have more slashes, as OpenRouter's names do. */
export function idOf(model: string): string {
  return model.slice(providerOf(model).length + 1);
}

export const ProviderName = z.string().regex(/^[a-z][a-z0-9._-]*$/, 'name a provider in small letters and digits');

/** The longest that a timer can wait. */
const seconds = z.number().positive().max(2_147_483);

export const ProviderSettings = z.strictObject({
  baseUrl: z
    .string()
    .regex(/^https?:\/\/[^\s/?#@]+(\/[^\s?#]*)?$/i, 'write an address like https://host/v1, with no password or query')
    .optional()
    .describe('The address of its API. Any name with an address is a chat-completions server.'),
  apiKeyEnv: z
    .string()
    .regex(/^[A-Za-z_]\w*$/, 'write the name of an environment variable, not the key itself')
    .optional()
    .describe('The environment variable that holds its key.'),
  model: z.string().min(1).optional().describe('The id of the model to use where no role or chain names one.'),
  local: z.boolean().optional().describe('Whether its models run on your own machines.'),
  firstTokenSeconds: seconds.optional().describe('How long a reply may take to begin: 120, or 600 if local.'),
  idleSeconds: seconds.optional().describe('How long a reply may fall silent: 300, or 600 if local.'),
});
export type ProviderSettings = z.infer<typeof ProviderSettings>;

export const ModelChoice = z.strictObject({
  model: ModelName.describe('As provider/id.'),
  effort: Effort.optional().describe('How hard it thinks.'),
});
export type ModelChoice = z.infer<typeof ModelChoice>;

export const Chain = z.array(z.union([ModelName, ModelChoice]));

export const MODEL_SETTINGS = {
  model: ModelName.optional().describe('The model that leads new chats, as provider/id.'),
  effort: Effort.optional().describe('How hard the lead of a new chat thinks.'),
  providers: z
    .record(ProviderName, ProviderSettings)
    .default({})
    .describe('The providers that you have connected. For a built-in one, {} is enough.'),
  models: z
    .record(ModelName, ModelSettings)
    .default({})
    .describe("Limits and prices by provider/id, in place of those in Tutti's own table."),
  retry: z
    .strictObject({
      times: z.int().min(0).max(100).default(7).describe('How often a request is sent again after a passing fault.'),
      longestWaitSeconds: seconds.default(120).describe('A provider that asks for a longer wait is not waited for.'),
    })
    .prefault({})
    .describe('What happens when a model request fails.'),
};

/** The steps by which a role gets its model, in their order. */
export const RoutingStep = z.enum(['choice', 'category', 'chain', 'default']);
export type RoutingStep = z.infer<typeof RoutingStep>;

/** A provider that is there to be connected in one click. */
export interface ProviderOffer {
  name: string;
  label: string;
  /** Where it was found, such as "OPENAI_API_KEY is set". */
  found: string;
}
