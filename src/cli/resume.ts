import type { Chat } from '../engine/chat';
import type { Chats } from '../engine/chats';
import { Problem } from '../engine/problem';
import { chatOfSession } from './listings';
import { tell } from './output';
import { seeThrough } from './talk';

/** `tutti resume` */
export async function resume(chats: Chats, session: string | undefined, json: boolean): Promise<number> {
  const chat: Chat | undefined = session ? await chatOfSession(chats, session) : await chats.latestInterrupted();
  if (!chat) throw new Problem('This folder has no interrupted chat.');
  tell(`Resuming "${chat.log.state.title}".`, 'dim');
  return seeThrough(chats, chat, () => chat.resume(), json);
}
