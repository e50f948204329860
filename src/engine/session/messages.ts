import type { TeamMessage } from '../../protocol/team';

export const DIRECT = 'direct';

/** A message as its reader's model sees it. A request and a brief are the conversation itself, and need no frame. */
export function showMessage({ id, from, channel, intent, replyTo, text }: TeamMessage): string {
  if (from === 'tutti') return `<tutti>${text}</tutti>`;
  if (from === 'user' || intent === 'brief') return text;
  const about = Object.entries({ id, from, channel, intent, reply_to: replyTo }).filter(
    ([, value]) => value && value !== DIRECT,
  );
  // An agent's own words must not close the frame, or pass for the product's.
  const isAgentsOwn = intent === 'finding' || intent === 'question';
  const body = isAgentsOwn ? text.replace(/<(\/?(?:tutti|message))/gi, '&lt;$1') : text;
  return `<message ${about.map(([name, value]) => `${name}="${value}"`).join(' ')}>\n${body}\n</message>`;
}
