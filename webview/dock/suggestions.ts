import type { Found } from '../../src/protocol/chips';
import { mentionOf, unfinishedMention } from '../../src/protocol/mentions';
import type { ChatStatus } from '../../src/protocol/view';
import { dotted } from '../wording';

export interface Suggestion {
  icon: string;
  label: string;
  summary: string;
  /** Takes the place of the text from `start` to the cursor. */
  insert: string;
  start: number;
  /** It comes from the host's latest answer, which may be for an earlier keystroke. */
  isFound?: boolean;
}

const FIRST_FILES = 4;

const NAMED = [
  { name: 'problems', icon: 'error', summary: 'Errors and warnings' },
  { name: 'terminal', icon: 'terminal', summary: 'The last command' },
  { name: 'diff', icon: 'git-compare', summary: 'Uncommitted changes' },
];

type Offers = Pick<ChatStatus, 'specialists' | 'commands'>;

/** What the text before the cursor may be about to become. Commands and specialists count only at its start. */
export function suggestionsFor(before: string, { specialists, commands }: Offers, found: Found[]): Suggestion[] {
  const command = /^\s*\/([^\s/]*)$/.exec(before)?.[1]?.toLowerCase();
  if (command !== undefined) {
    return commands
      .filter(({ name }) => name.toLowerCase().includes(command))
      .toSorted((left, right) => left.name.toLowerCase().indexOf(command) - right.name.toLowerCase().indexOf(command))
      .map(({ name, description, argumentHint }) => ({
        icon: 'play',
        label: `/${name}`,
        summary: dotted(argumentHint, description),
        insert: `/${name} `,
        start: 0,
      }));
  }
  const mention = unfinishedMention(before);
  if (!mention) return [];
  const { start, query } = mention;
  const agents = before.slice(0, start).trim() ? [] : specialists.map((agent) => ({ ...agent, icon: 'person' }));
  const named = [...NAMED, ...agents]
    .filter(({ name }) => name.startsWith(query.toLowerCase()))
    .map(({ name, icon, summary }) => ({ icon, label: `@${name}`, summary, insert: `@${name} `, start }));
  const places = found.map((place) => ({ ...described(place), start, isFound: true }));
  // A bare @ shows a little of everything that it can stand for.
  return query ? [...named, ...places] : [...places.slice(0, FIRST_FILES), ...named];
}

function described({ path, name, lines }: Found): Omit<Suggestion, 'start'> {
  const mention = mentionOf(path, lines);
  if (name) return { icon: 'symbol-method', label: name, summary: path, insert: `${mention} ` };
  const [, folder = '', label = path] = /^(.*)\/(.+)$/.exec(path) ?? [];
  return { icon: path.endsWith('/') ? 'folder' : 'file', label, summary: folder, insert: `${mention} ` };
}
