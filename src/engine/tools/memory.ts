import path from 'node:path';
import * as z from 'zod';
import { defineTool, type ToolContext, type ToolOutput } from '../agent/run';
import { listMemories, type Memory, readMemory, showMemory } from '../context/memory';
import { Refusal } from '../permissions/approvals';
import { Problem } from '../problem';

/** Short enough for the user to read all of it before allowing it. */
const LONGEST_TEXT = 4000;
const INVISIBLE = /[^\P{Cc}\n\t]|[\p{Bidi_Control}\u{e0000}-\u{e007f}]/u;

export const memory = defineTool({
  name: 'memory',
  description:
    'Long-term memory, which later chats see an index of. entry is project/NAME, or user/NAME for all projects. ' +
    'Save only lasting facts and preferences that the code does not show, and no secrets. The first line of text ' +
    'goes into the index. The user approves each save and delete.',
  schema: z.strictObject({
    action: z.enum(['list', 'read', 'save', 'delete']),
    entry: z.string().trim().max(300).optional(),
    text: z.string().trim().min(1).max(LONGEST_TEXT).optional(),
  }),
  effect: 'ask',
  rare: true,
  only: 'lead',
  subject: ({ action, entry = '' }) => `${action} ${entry}`.trim(),

  async run({ action, entry = '', text }, context) {
    const { ports } = context.run.chat.host;
    const all = await listMemories(ports);
    if (action === 'list') return { text: all.map(showMemory).join('\n') || 'Nothing is remembered.' };
    const wanted = entry.replace(/\.md$/i, '').toLowerCase();
    const found = all.find(({ scope, name }) => `${scope}/${name}`.toLowerCase() === wanted);
    if (action === 'save') {
      if (!text) throw new Problem('Give the text to save. It replaces all that the entry holds.');
      return change(context, found ?? newEntry(wanted, context), text.replaceAll('\r\n', '\n'));
    }
    if (!found) throw new Problem(`There is no entry "${entry}". The action "list" gives them all.`);
    if (action === 'delete') return change(context, found, null);
    return {
      text: (await readMemory(found.file, ports)) || '(It is empty, or cannot be read.)',
      detail: { kind: 'read', file: found.file, line: 1, summary: '' },
    };
  },
});

type Entry = Omit<Memory, 'about'>;

function newEntry(entry: string, { run }: ToolContext): Entry {
  const [, scope, name] = /^(project|user)\/([a-z\d][\w-]{0,59})$/.exec(entry) ?? [];
  if (!name || (scope !== 'project' && scope !== 'user'))
    throw new Problem('Write entry as project/NAME or user/NAME, with letters, digits and dashes in NAME.');
  return { scope, name, file: path.join(run.chat.host.ports.storage.memoryFolder(scope), `${name}.md`) };
}

/** What is remembered steers later chats, so the user sees each change whole, in either editing mode. */
async function change({ run, callId }: ToolContext, entry: Entry, text: string | null): Promise<ToolOutput> {
  const { chat, sessionId, signal } = run;
  const { files } = chat.host.ports;
  if (run.rights !== 'write') throw new Refusal('You may read memory, but not change it.');
  if (text && INVISIBLE.test(text)) throw new Problem('The text holds invisible characters. Leave them out.');
  const file = text === null ? entry.file : await files.realPath(entry.file);
  const before = await files.read(file);
  const name = `${entry.scope}/${entry.name}`;
  const readers = entry.scope === 'user' ? 'in every project' : 'in this project';
  const deed = before ? `replaces what ${name} holds` : `is saved as ${name}`;
  const question =
    text === null
      ? { subject: name, reason: 'This entry is deleted from long-term memory.' }
      : { subject: text, reason: `This ${deed}, for later chats ${readers}.` };
  await chat.approvals.ask({ sessionId, callId, kind: 'memory', ...question }, signal);

  if (!(await files.replace(file, before, text === null ? null : { bytes: Buffer.from(`${text}\n`) })))
    throw new Problem(`The user changed ${name} meanwhile. Read it again.`);
  const message = text === null ? `Deleted ${name} from memory.` : `Saved ${name} to memory:\n${text}`;
  chat.log.append({ type: 'notice', sessionId, level: 'info', message });
  return text === null
    ? { text: 'Deleted.' }
    : { text: 'Saved.', detail: { kind: 'read', file, line: 1, summary: '' } };
}
