import type { Chat } from '../../engine/chat';
import { agentName } from '../../engine/session/names';
import type { FileView } from '../../protocol/view';

export function authorNames(chat: Chat, { authors }: FileView): string {
  return authors.map(({ sessionId }) => agentName(chat, sessionId)).join(', ') || 'overlapping commands';
}
