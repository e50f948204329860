import { Minimatch } from 'minimatch';

const MOST_COMPILED = 10_000;
const compiled = new Map<string, Minimatch>();

/** Whether a pattern singles anything out. */
export function isBlanket(pattern = '*'): boolean {
  return /^\*+(\/\*+)*$/.test(pattern);
}

export function isAbsolutePattern(pattern: string): boolean {
  return /^(\/|[a-z]:[\\/]|(~|\$HOME|\$\{HOME\})([\\/]|$))/i.test(pattern);
}

export function withHome(text: string, home: string): string {
  return text.replace(/(?<=^|[\s=])(~|\$HOME|\$\{HOME\})(?=[\\/\s]|$)/g, () => home);
}

/** `*` stands for any text, and a last ` *` also for nothing. It takes no longer than a search for each piece. */
export function matchesText(pattern: string, text: string): boolean {
  if (pattern.endsWith(' *') && matchesText(pattern.slice(0, -2), text)) return true;
  const [first = '', ...pieces] = pattern.split('*');
  const last = pieces.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

/** A pattern for exactly this path. */
export function literalPath(path: string): string {
  return withForwardSlashes(path).replace(/[*?[\]{}()]/g, '[$&]');
}

export function withForwardSlashes(path: string): string {
  return /^([a-z]:|\\)\\/i.test(path) ? path.replaceAll('\\', '/') : path;
}

/** As in a `.gitignore`: a bare name is found at any depth, and a folder covers all that is in it. */
export function pathMatcher(pattern: string, home: string, anyCase: boolean): Minimatch {
  const key = `${anyCase} ${home}\0${pattern}`;
  let matcher = compiled.get(key);
  if (!matcher) {
    const written = withHome(pattern.replaceAll('\\', '/'), literalPath(home)).replace(/(?<=.)\/$/, '');
    const glob = (written.includes('/') ? written.replace(/^\.\//, '') : `**/${written}`).replace(/\/\*\*$/, '');
    matcher = new Minimatch(`${glob}{,/**}`, { dot: true, nocase: anyCase, nocomment: true, nonegate: true });
    if (compiled.size >= MOST_COMPILED) compiled.clear();
    compiled.set(key, matcher);
  }
  return matcher;
}
