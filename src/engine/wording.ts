/** Cuts on a whole character, since providers reject half of a surrogate pair. */
export function clip(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…`;
}

export function firstLine(text: string, length = 100): string {
  return clip(text.trim().split('\n', 1)[0]?.trim() ?? '', length);
}

export function listOf(names: readonly string[], most = 10): string {
  const rest = names.length - most;
  return names.slice(0, most).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** What a search looks for: each word once, in lower case. */
export function wordsOf(query: string): string[] {
  return [...new Set(query.toLowerCase().match(/\S+/g))];
}

/** One line from about where the longest of these words first stands. */
export function excerptAround(text: string, words: readonly string[], length: number): string {
  const lower = text.toLowerCase();
  const [longest = ''] = words.filter((word) => lower.includes(word)).sort((left, right) => right.length - left.length);
  const start = Math.max(0, lower.indexOf(longest) - Math.floor(length / 4));
  const rest = text.slice(start, start + 2 * length).replace(/^[\udc00-\udfff]/, '');
  return clip((start ? '…' : '') + rest.replace(/\s+/g, ' ').trim(), length);
}

/** Escapes `<tutti>` and `<message>` tags, so that an agent's or a page's words cannot pass for Tutti's or another's. */
export function defused(text: string): string {
  return text.replace(/<(?=\/?tutti)/gi, '&lt;').replace(/<(?=\/message\b|message id=)/g, '&lt;');
}
