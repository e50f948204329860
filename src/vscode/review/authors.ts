import type { Chat } from '../../engine/chat';
import type { FileView } from '../../protocol/view';

/** An agent as the panel names it: by its role, numbered where the chat has several in that role. */
export function agentName({ log: { state } }: Chat, sessionId: string): string {
  const { agent } = state.session(sessionId);
  const namesakes = [...state.sessions.values()].filter((session) => session.agent === agent).map(({ id }) => id);
  return namesakes.length > 1 ? `${agent} ${namesakes.indexOf(sessionId) + 1}` : agent;
}

export function authorNames(chat: Chat, { authors }: FileView): string {
  return authors.map(({ sessionId }) => agentName(chat, sessionId)).join(', ') || 'overlapping commands';
}
