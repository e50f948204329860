import * as z from 'zod';
import { count } from '../../protocol/count';
import { defineTool } from '../agent/run';
import { plainText } from '../context/plain-text';
import type { Message } from '../ports/models';
import { Problem } from '../problem';
import { excerptAround, wordsOf } from '../wording';

const MOST_MATCHES = 12;
const EXCERPT_CHARACTERS = 300;

export const recall = defineTool({
  name: 'recall',
  description:
    'Search all that you were told, said and did in this conversation, cleared and summarised parts included. ' +
    'Give query to find numbered entries by their words, or entry to read one whole.',
  schema: z.strictObject({ query: z.string().trim().max(500).optional(), entry: z.int().min(0).optional() }),
  effect: 'read',
  rare: true,
  subject: ({ query, entry }) => query || `entry ${entry}`,

  async run({ query, entry }, { run }) {
    const { history } = run.chat.log.state.session(run.sessionId).conversation;
    if (query) return search(history, wordsOf(query));
    const message = history[entry ?? -1];
    if (!message) throw new Problem(`Give a query, or an entry from 0 to ${history.length - 1}.`);
    return { text: plainText(message) };
  },
});

/** Entries with the most of the words come first, and of those the newest. */
function search(history: readonly Message[], words: string[]): { text: string } {
  const found = history.flatMap((message, entry) => {
    if (isRecalling(message) || (message.role === 'user' && isRecalling(history[entry - 1]))) return [];
    const text = plainText(message);
    const lower = text.toLowerCase();
    const held = words.filter((word) => lower.includes(word));
    return held.length ? { entry, text, held } : [];
  });
  found.sort((left, right) => right.held.length - left.held.length || right.entry - left.entry);
  const lines = found
    .slice(0, MOST_MATCHES)
    .map(({ entry, text, held }) => `[${entry}] ${excerptAround(text, held, EXCERPT_CHARACTERS)}`);
  const rest = found.length - lines.length;
  if (rest) lines.push(`[${count(rest, 'more entry', 'more entries')}. Use rarer words.]`);
  return { text: lines.join('\n') || 'No entry has any of those words.' };
}

/** A search would otherwise find itself, and the ones before it. */
function isRecalling(message: Message | undefined): boolean {
  const calls = message?.role === 'assistant' ? message.blocks.filter((block) => block.type === 'call') : [];
  const nameOf = ({ name, input }: (typeof calls)[number]): unknown => (input as { name?: unknown })?.name ?? name;
  return calls.length > 0 && calls.every((call) => nameOf(call) === recall.name);
}
