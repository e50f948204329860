import type { ChatStatus } from '../../src/protocol/view';

export interface Suggestion {
  label: string;
  summary: string;
  /** The whole draft, once this is chosen. */
  draft: string;
}

/** What the draft may be about to become. Only a message that starts with `@name` addresses a specialist. */
export function suggestionsFor(draft: string, { specialists }: Pick<ChatStatus, 'specialists'>): Suggestion[] {
  const typed = /^\s*@([\w-]*)$/.exec(draft)?.[1]?.toLowerCase();
  if (typed === undefined) return [];
  return specialists
    .filter(({ name }) => name.includes(typed))
    .toSorted((left, right) => Number(right.name.startsWith(typed)) - Number(left.name.startsWith(typed)))
    .map(({ name, summary }) => ({ label: `@${name}`, summary, draft: `@${name} ` }));
}
