import type { ChatLog } from './log';

/** An agent as the panel names it: by its role, numbered where the chat has several in that role. */
export function agentName({ log: { state } }: { log: ChatLog }, sessionId: string): string {
  const { agent } = state.session(sessionId);
  const namesakes = [...state.sessions.values()].filter((session) => session.agent === agent).map(({ id }) => id);
  return namesakes.length > 1 ? `${agent} ${namesakes.indexOf(sessionId) + 1}` : agent;
}
