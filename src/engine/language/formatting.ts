import type { Run } from '../agent/run';
import type { Edit } from '../changes/edit';
import { changedLines } from '../changes/excerpts';
import { diffLines } from '../changes/line-diff';
import { bareLines } from '../changes/lines';
import { isNotebook } from '../changes/replace';
import { rewriteFile } from '../changes/rewrite';
import { shownLines } from '../changes/shown-lines';
import { decodeText } from '../changes/text-file';

const MOST_NOTE_LINES = 40;
const LARGEST_FILE_BYTES = 1_000_000;

interface Formatted {
  edit: Edit;
  /** For the agent, if the formatter changed anything. */
  note?: string;
}

/** Formats the lines that an agent changed, where the user formats on save, before anyone reviews them. */
export async function formatted({ chat, sessionId }: Run, edit: Edit): Promise<Formatted> {
  const { language } = chat.host.ports;
  const { file, label, before, after } = edit;
  const isOwnText = edit.sessionId === sessionId && after && !after.link && !isNotebook(file);
  if (!language || !isOwnText || after.bytes.length > LARGEST_FILE_BYTES || !language.mayFormat(file)) return { edit };

  const encoding = chat.encodingOf(file);
  const written = await decodeText(after.bytes, encoding);
  const lines = await shownLines(after, encoding);
  const ranges = diffLines(await shownLines(before, encoding), lines)
    .map(({ newStart: start, newEnd: end }) => ({ start, end }))
    .filter(({ start, end }) => start < end);
  const text = written.isRaw || !ranges.length ? undefined : await language.format(file, written.text, ranges);
  if (text === undefined) return { edit };

  const bytes = rewriteFile(written, text);
  if (bytes.equals(after.bytes) || before?.bytes.equals(bytes)) return { edit };
  const shown = changedLines(bareLines(text), diffLines(lines, bareLines(text)), MOST_NOTE_LINES);
  return {
    edit: { ...edit, after: { ...after, bytes } },
    note: `The formatter then made these lines of ${label}:\n${shown}`,
  };
}
