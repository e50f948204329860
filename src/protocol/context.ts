import * as z from 'zod';

const inSession = { seq: z.number(), time: z.number(), sessionId: z.string() };

/** A cut concerns the first `upTo` messages of a session's history, and starts an epoch with the same prompt and tools. */
const cut = { ...inSession, upTo: z.int().min(0), tokensBefore: z.number() };

export const CONTEXT_EVENTS = [
  /** How many tokens the session's model can take. */
  z.object({ ...inSession, type: z.literal('context.sized'), window: z.number() }),
  /** The user asked for a compaction, which happens before the session's next request. */
  z.object({ ...inSession, type: z.literal('context.asked'), focus: z.string() }),
  z.object({ ...inSession, type: z.literal('context.compacting') }),
  /** A compaction was not worth making, or came to nothing. */
  z.object({ ...inSession, type: z.literal('context.unchanged'), message: z.string() }),
  z.object({ ...cut, type: z.literal('context.pruned') }),
  z.object({
    ...cut,
    type: z.literal('context.compacted'),
    /** What the model reads in place of those messages: the summary, and all that is restated. */
    text: z.string(),
    summary: z.string(),
    /** Standing instructions, in the user's own words. */
    quotes: z.array(z.string()),
    /** The keys of the kept texts that `text` restates. */
    kept: z.array(z.string()),
  }),
  /** A working note, which belongs to the session's task. */
  z.object({ ...inSession, type: z.literal('note.written'), text: z.string() }),
] as const;

/** How full a session's context window is, in tokens. `window` is 0 until the session has run. */
export const Meter = z.object({ tokens: z.number(), window: z.number() });
export type Meter = z.infer<typeof Meter>;

export const ContextSettings = z.strictObject({
  autoCompact: z
    .boolean()
    .default(true)
    .describe('Whether old tool output is cleared, and then the chat summarised, without your asking.'),
  compactAtPercent: z
    .number()
    .min(5)
    .max(100)
    .default(80)
    .describe('How full the window may get before that, in percent. Room for a reply is always left.'),
});
