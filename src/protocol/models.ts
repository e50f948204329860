import * as z from 'zod';

export const ModelName = z.string().regex(/^[\w.-]+\/\S+$/, 'write it as provider/id, like anthropic/claude-opus-5-6');

export const Effort = z.enum(['low', 'medium', 'high', 'xhigh', 'max']);
/** How hard a model thinks. One that lacks a level gets the nearest that it has. */
export type Effort = z.infer<typeof Effort>;

const dollars = z.number().min(0);

export const Price = z.strictObject({
  input: dollars,
  output: dollars,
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
