import * as z from 'zod';

/** What the history screen asks of its host. The host asks for a name, a file or a confirmation itself. */
export const HistoryRequest = z.discriminatedUnion('action', [
  z.object({ action: z.literal('search'), query: z.string() }),
  z.object({ action: z.literal('import') }),
  z.object({ action: z.enum(['rename', 'delete', 'export']), chatId: z.string() }),
]);
export type HistoryRequest = z.infer<typeof HistoryRequest>;
