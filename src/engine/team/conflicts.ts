import type { ChatParts } from '../agent/run';
import type { Edit } from '../changes/edit';
import { unifiedDiff } from '../changes/excerpts';
import { diffLines } from '../changes/line-diff';
import { shownLines } from '../changes/shown-lines';
import type { FileContent } from '../ports';
import type { WorkArea } from '../work-area/work-area';

const MOST_DIFF_LINES = 150;

/** Whether the agent has given up its change to this file in so many words. Silence loses nothing. */
export function isDropped({ label }: Edit, report: string): boolean {
  return report.split('\n').some((line) => line.replace(/[`*"]|^\s*- /g, '').trim() === `Dropped: ${label}`);
}

/** Both sides of each conflict, for the agent that must redo its change on top of the merged state. */
export async function describeConflicts(chat: ChatParts, dropped: Edit[], merged: WorkArea): Promise<string> {
  const sections = [
    'Other work changed the same lines as yours. These files now hold that work, without your change. Read each again, and make your change on top, keeping theirs.',
    'If a file needs no change from you after all, say so in your report, on a line of its own: "Dropped: PATH".',
  ];
  for (const { file, label, before, after } of dropped) {
    const base = await shownLines(before, chat.encodingOf(file));
    const diffTo = async (side: FileContent | null): Promise<string> => {
      const lines = await shownLines(side, chat.encodingOf(file));
      return side ? unifiedDiff(base, lines, diffLines(base, lines), MOST_DIFF_LINES) || '(not text)' : '(deleted)';
    };
    const theirs = await merged.read(file);
    const shown = theirs || before ? await diffTo(theirs) : '(a file where you need a folder, or the reverse)';
    sections.push(`${label}\nYours was:\n${await diffTo(after)}\nTheirs is:\n${shown}`);
  }
  return sections.join('\n\n');
}
