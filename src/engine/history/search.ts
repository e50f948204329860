import { setImmediate as nextTurn } from 'node:timers/promises';
import { ChatEvent } from '../../protocol/events';
import type { ChatSummary } from '../../protocol/view';
import type { Storage } from '../ports/storage';
import { excerptAround, wordsOf } from '../wording';

const EXCERPT_CHARACTERS = 120;
/** Most of a log is tool output, which need not be parsed to be passed over. */
const SPOKEN = /^.{0,80}"type":"(?:reply|inbox\.posted)"/;

/** The chats that have every word of the query in their title or in what was said, each with the best passage. */
export async function searchChats(chats: ChatSummary[], query: string, storage: Storage): Promise<ChatSummary[]> {
  const words = wordsOf(query);
  if (!words.length) return chats;
  const found: ChatSummary[] = [];
  for (const chat of chats) {
    const title = chat.title.toLowerCase();
    const missing = new Set(words.filter((word) => !title.includes(word)));
    let best = { text: '', held: 0 };
    for (const text of missing.size && !chat.problem ? spokenIn(storage.open(chat.id).readNew()) : []) {
      const lower = text.toLowerCase();
      const held = words.filter((word) => lower.includes(word));
      for (const word of held) missing.delete(word);
      if (held.length > best.held) best = { text, held: held.length };
      if (best.held === words.length) break;
    }
    if (!missing.size) found.push({ ...chat, match: excerptAround(best.text, words, EXCERPT_CHARACTERS) });
    // A long history must not hold up a run that is under way.
    await nextTurn();
  }
  return found;
}

function* spokenIn(lines: string[]): Generator<string> {
  for (const line of lines.filter((each) => SPOKEN.test(each))) {
    const event = parse(line);
    if (event?.type === 'inbox.posted' && event.from !== 'tutti') yield event.text;
    if (event?.type === 'reply') for (const block of event.blocks) if (block.type === 'text') yield block.text;
  }
}

/** A damaged line is reported when its chat is opened. */
function parse(line: string): ChatEvent | undefined {
  try {
    return ChatEvent.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}
