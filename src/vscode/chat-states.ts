import type { Chat } from '../engine/chat';
import { count } from '../protocol/count';
import { spending } from '../protocol/spending';

/** How many approvals, questions and previews wait for the user. */
export function questionsIn({ log: { state } }: Chat): number {
  return state.approvals.size + state.previews.open().length;
}

export function titleOf(chat: Chat): string {
  return chat.log.state.title || 'New chat';
}

/** What a chat is doing, with the name of an icon for it. Nothing for one that is idle. */
export function activityOf(chat: Chat): { icon: string; words: string } | undefined {
  if (questionsIn(chat)) return { icon: 'bell-dot', words: 'waiting for you' };
  if (chat.busy) {
    const agents = chat.log.state.running().length;
    return { icon: 'loading~spin', words: agents > 1 ? `${agents} agents at work` : 'at work' };
  }
  const jobs = chat.jobs.running().length;
  return jobs ? { icon: 'server-process', words: `${count(jobs, 'job')} running` } : undefined;
}

export function spendingOf(chat: Chat): string {
  return spending([...chat.log.state.sessions.values()]);
}
