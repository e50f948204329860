import type { Chat } from '../engine/chat';
import { listMemories, MEMORY_SCOPES } from '../engine/context/memory';
import type { Ports } from '../engine/ports';
import { agentName } from '../engine/session/names';
import { count } from '../protocol/count';
import { print, printJson, printTable } from './output';

/** `/context` */
export function showContext(chat: Chat): void {
  const rows = [...chat.log.state.sessions.values()]
    .filter(({ window, parentId, isAtWork }) => window && (isAtWork || !parentId))
    .map(({ id, window, conversation: { gauge } }) => [
      agentName(chat, id),
      `${Math.round((100 * gauge.tokens) / window)}% full`,
      `${gauge.tokens.toLocaleString('en-US')} of ${count(window, 'token')}`,
    ]);
  if (rows.length) printTable(rows);
  else print('No agent has worked yet.');
}

/** `tutti memory` and `/memory` */
export async function showMemories(ports: Ports, json = false): Promise<void> {
  const memories = await listMemories(ports);
  if (json) return printJson(memories);
  for (const scope of MEMORY_SCOPES) {
    print(`${scope === 'user' ? 'All projects' : 'This project'}: ${ports.storage.memoryFolder(scope)}`);
    printTable(memories.filter((each) => each.scope === scope).map(({ name, about }) => [`  ${name}.md`, about]));
  }
  print(memories.length ? 'Edit or delete these files as you like.' : 'Nothing is remembered yet.');
}
