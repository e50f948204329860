import * as z from 'zod';
import { ChatEvent } from '../../protocol/events';
import { MEGABYTE } from '../../protocol/settings';
import { displayText } from '../changes/text-file';
import { restateImported } from '../context/restate';
import type { Files } from '../ports/files';
import { Problem } from '../problem';
import { ChatState } from '../session/state';
import { EXPORT_FORMAT, EXPORT_VERSION, movedTo, portable, travels } from './portable';

const LARGEST_EXPORT_MB = 200;
const DEEPEST_TASK = 10;

const Header = z.object({ format: z.literal(EXPORT_FORMAT), version: z.number(), id: z.string().regex(/^chat_\w+$/) });

/** The events of an exported chat, for a new chat with this id. The file may come from anyone, so all of it is checked. */
export async function readExport(file: string, chatId: string, files: Files): Promise<ChatEvent[]> {
  const lines = (await readText(file, files)).split('\n');
  const first = lines.findIndex((line) => line.trim());
  const header = Header.safeParse(jsonIn(lines[first] ?? '')).data;
  if (!header) throw new Problem(`${file} is not an exported chat. Export one as a .jsonl file, and import that.`);
  if (header.version > EXPORT_VERSION)
    throw new Problem(`${file} has format ${header.version}, from a newer Tutti. Update Tutti to import it.`);

  const state = new ChatState(chatId);
  const events: ChatEvent[] = [];
  const take = (event: ChatEvent): void => {
    state.apply(event);
    events.push(event);
  };
  for (const [index, line] of lines.entries()) {
    if (index <= first || !line.trim()) continue;
    try {
      const value = JSON.parse(line);
      const event = travels(value.type) && portable(ChatEvent.parse(value));
      if (event) take(fitted(movedTo(event, header.id, chatId), state));
    } catch {
      throw new Problem(`${file} is damaged at line ${index + 1}, so nothing was imported. Export the chat again.`);
    }
  }
  if (!state.sessions.has(chatId)) throw new Problem(`${file} holds no conversation. Export the chat again.`);

  // It may have been exported in the middle of a run.
  for (const { id: sessionId, status, task } of state.running().reverse()) {
    const ending = { seq: 0, time: events.at(-1)?.time ?? 0, sessionId, outcome: 'cancelled' } as const;
    if (status === 'running') take({ ...ending, type: 'run.ended' });
    if (task.isOpen) take({ ...ending, type: 'task.ended', receipt: '', changed: [] });
  }
  return events;
}

async function readText(link: string, files: Files): Promise<string> {
  const file = await files.realPath(link);
  const info = await files.info(file);
  if (info && info.size > LARGEST_EXPORT_MB * MEGABYTE)
    throw new Problem(`${link} is larger than the ${LARGEST_EXPORT_MB} MB that an imported chat may have.`);
  const content = info?.kind === 'file' && (await files.read(file));
  if (!content) throw new Problem(`There is no file ${link}. Name an exported chat.`);
  return displayText(content.bytes, 'utf8');
}

function jsonIn(line: string): unknown {
  try {
    return JSON.parse(line);
  } catch {
    return undefined;
  }
}

/** Throws for an event that Tutti could not have written at this point of a chat. */
function fitted(event: ChatEvent, state: ChatState): ChatEvent {
  switch (event.type) {
    case 'session.started': {
      const { sessionId, parentId } = event;
      let depth = 0;
      for (let above = parentId; above !== undefined; above = state.session(above).parentId) depth++;
      const isSound = /^\w[\w.-]*$/.test(sessionId) && !state.sessions.has(sessionId) && depth <= DEEPEST_TASK;
      if (!isSound || (depth === 0) !== (sessionId === state.id)) throw new RangeError(sessionId);
      return event;
    }
    case 'chat.rewound':
      if (!state.shownRequests.includes(event.requestId)) throw new RangeError(event.requestId);
      return event;
    case 'context.pruned':
    case 'context.compacted': {
      const { conversation } = state.session(event.sessionId);
      if (event.upTo < conversation.start || event.upTo > conversation.history.length) throw new RangeError(event.type);
      return event.type === 'context.pruned' ? event : { ...event, ...restateImported(conversation, event) };
    }
    default:
      return event;
  }
}
