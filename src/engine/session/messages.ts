import type { TeamMessage } from '../../protocol/team';
import { SKILL_QUERY } from '../team/channels';
import { defused } from '../wording';

export const DIRECT = 'direct';

/** A message as its reader's model sees it. A request and a brief are the conversation itself, and need no frame. */
export function showMessage({ id, from, channel, intent, replyTo, text, expanded }: TeamMessage): string {
  if (from === 'tutti') return `<tutti>${text}</tutti>`;
  if (expanded) return `${text}\n\nThat command stands for:\n\n${expanded}`;
  if (from === 'user' || intent === 'brief') return text;
  const about = Object.entries({ id, from, channel, intent, reply_to: replyTo }).filter(
    ([, value]) => value && value !== DIRECT,
  );
  // A task's result is defused where it is made, since it ends in the product's receipt.
  const body = intent === 'result' || channel === SKILL_QUERY ? text : defused(text);
  return `<message ${about.map(([name, value]) => `${name}="${value}"`).join(' ')}>\n${body}\n</message>`;
}
