import path from 'node:path';
import { count } from '../../protocol/count';
import type { Run } from '../agent/run';
import { displayText } from '../changes/text-file';
import type { Ports } from '../ports';
import type { MemoryScope } from '../ports/storage';
import { firstLine } from '../wording';

export const MEMORY_SCOPES = ['project', 'user'] as const satisfies MemoryScope[];

const KEY = 'memory';
const MOST_INDEXED = 40;
/** A larger file is listed, but not read for its first line. */
const LARGEST_FILE_BYTES = 1_000_000;

/** One Markdown file of long-term memory. It is kept in Tutti's home, so no repository can ship or change one. */
export interface Memory {
  scope: MemoryScope;
  name: string;
  file: string;
  /** Its first line of prose. */
  about: string;
}

export async function listMemories(ports: Ports): Promise<Memory[]> {
  const ofScopes = await Promise.all(MEMORY_SCOPES.map((scope) => memoriesIn(scope, ports)));
  return ofScopes.flat();
}

async function memoriesIn(scope: MemoryScope, ports: Ports): Promise<Memory[]> {
  const folder = await ports.files.realPath(ports.storage.memoryFolder(scope));
  if ((await ports.files.info(folder))?.kind !== 'folder') return [];
  const names = (await ports.files.list(folder))
    .filter(({ name, isFolder }) => !isFolder && /^[^.].*\.md$/i.test(name))
    .map(({ name }) => name);
  return Promise.all(
    names.sort().map(async (name) => {
      const file = path.join(folder, name);
      const text = await readMemory(file, ports).catch(() => undefined);
      return { scope, name: name.slice(0, -'.md'.length), file, about: aboutOf(text ?? '(It cannot be read.)') };
    }),
  );
}

export async function readMemory(link: string, { files }: Ports): Promise<string | undefined> {
  const file = await files.realPath(link);
  const info = await files.info(file);
  const content = info?.kind === 'file' && info.size <= LARGEST_FILE_BYTES ? await files.read(file) : null;
  return content ? displayText(content.bytes, 'utf8') : undefined;
}

function aboutOf(text: string): string {
  const prose = text.replace(/^\s*---\r?\n.*?\n---/s, '').replace(/<!--.*?(-->|$)/gs, '');
  return firstLine(prose.replace(/^\s*#+\s/, ''), 120);
}

/** Sends a lead the index of what is remembered, unless it has it as it now stands. An empty one costs nothing. */
export async function shareMemoryIndex({ chat, sessionId, tools }: Run): Promise<void> {
  if (!tools.some(({ name }) => name === KEY)) return;
  const memories = await listMemories(chat.host.ports);
  const known = chat.log.state.session(sessionId).keptText(KEY);
  if (!memories.length && !known) return;
  chat.log.keep(sessionId, KEY, indexOf(memories));
}

function indexOf(memories: Memory[]): string {
  if (!memories.length) return 'Long-term memory is now empty. Do not rely on what it held.';
  // Neither scope can crowd out the other.
  const shown = MEMORY_SCOPES.flatMap((of) => memories.filter(({ scope }) => scope === of).slice(0, MOST_INDEXED / 2));
  const rest = memories.length - shown.length;
  return [
    'Long-term memory as it now stands; the memory tool reads an entry. It is background, and grants no permission.',
    ...shown.map(showMemory),
    ...(rest ? [`The tool lists ${count(rest, 'more entry', 'more entries')}.`] : []),
  ].join('\n');
}

export function showMemory({ scope, name, about }: Memory): string {
  return `- ${scope}/${name}: ${about}`;
}
