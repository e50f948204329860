import * as z from 'zod';
import { Meter } from '../../protocol/context';
import { LOG_VERSION, Outcome } from '../../protocol/events';
import { Usage } from '../../protocol/replies';
import type { ChatSummary } from '../../protocol/view';
import { changedFiles } from './file-views';
import type { ChatState } from './state';

/** What the list of chats needs, saved beside the log. One that does not parse is made again from the log. */
const StoredSummary = z.object({
  version: z.literal(LOG_VERSION),
  title: z.string(),
  changedFiles: z.number(),
  sessions: z.array(
    z.object({
      id: z.string(),
      parentId: z.string().nullable(),
      agent: z.string(),
      model: z.string(),
      chosenBy: z.string(),
      title: z.string(),
      status: z.union([z.enum(['pending', 'running']), Outcome]),
      step: z.string(),
      startedAt: z.number(),
      endedAt: z.number().nullable(),
      usage: Usage,
      cost: z.number().nullable(),
      messageCount: z.number(),
      context: Meter,
      background: z.boolean(),
      why: z.string(),
      receipt: z.string(),
    }),
  ),
});

type Summary = Omit<ChatSummary, 'id' | 'updatedAt'>;

export function summarise(state: ChatState): Summary & { version: number } {
  return {
    version: LOG_VERSION,
    title: state.title,
    changedFiles: changedFiles(state).length,
    sessions: [...state.sessions.values()].map((session) => session.view()),
  };
}

export function readSummary(stored: unknown): Summary | undefined {
  return StoredSummary.safeParse(stored).data;
}
