import * as z from 'zod';

export const Usage = z.object({ input: z.number(), output: z.number(), cacheRead: z.number(), cacheWrite: z.number() });
export type Usage = z.infer<typeof Usage>;

export const NO_USAGE: Usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const Call = z.object({
  type: z.literal('call'),
  id: z.string(),
  name: z.string(),
  input: z.unknown(),
  /** The arguments were not a JSON object, and `input` is an empty stand-in. */
  malformed: z.boolean().optional(),
  original: z.unknown().optional(),
});
export type Call = z.infer<typeof Call>;

/** `original` is the provider's own data, signatures and all, to be sent back untouched. */
export const Block = z.discriminatedUnion('type', [
  z.object({ type: z.literal('text'), text: z.string(), original: z.unknown().optional() }),
  z.object({ type: z.literal('thinking'), text: z.string(), original: z.unknown().optional() }),
  Call,
]);
export type Block = z.infer<typeof Block>;

export const Reply = z.object({
  blocks: z.array(Block),
  /** Only the calls of a `complete` reply may run. */
  stop: z.enum(['complete', 'length', 'refusal', 'overflow', 'interrupted']),
  usage: Usage,
});
export type Reply = z.infer<typeof Reply>;

export const ToolSpec = z.object({
  name: z.string(),
  description: z.string(),
  schema: z.record(z.string(), z.unknown()),
});
export type ToolSpec = z.infer<typeof ToolSpec>;
