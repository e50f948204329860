export const MCP_PREFIX = 'mcp__';

export function plain(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(0, 100);
}

/** Two underscores end a server's name, or a rule for the server `a` would also cover one named `a__b`. */
export function serverName(written: string): string {
  return plain(written).replace(/_+/g, '_').replace(/^_|_$/g, '') || 'server';
}

/** The name of a server's tool or prompt. It is Claude Code's, so that rules and hooks written for that apply. */
export function fullName(server: string, name: string): string {
  return `${MCP_PREFIX}${server}__${plain(name)}`;
}

export function serverOf(name: string): string | undefined {
  return /^mcp__(.+?)__./.exec(name)?.[1];
}

/** Whether a role's list has this tool. An entry may end in `*`, and one that starts with `!` takes away. */
export function isListed(entries: readonly string[], name: string): boolean {
  const covers = (entry: string): boolean =>
    entry.startsWith(MCP_PREFIX) && (entry.endsWith('*') ? name.startsWith(entry.slice(0, -1)) : name === entry);
  return entries.some(covers) && !entries.some((entry) => entry.startsWith('!') && covers(entry.slice(1)));
}

/** Whether a role's list may have any of this server's tools. */
export function reaches(entries: readonly string[], server: string): boolean {
  const prefix = fullName(server, '');
  const own = entries.filter((entry) => entry.startsWith(prefix));
  return [prefix, ...own].some((name) => isListed(entries, name));
}
