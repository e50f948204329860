import type { ChatParts } from '../agent/run';
import type { Edit } from '../changes/edit';
import { diffOfVersions } from '../changes/excerpts';
import { sameContent } from '../changes/merge';
import type { FileContent } from '../ports/files';
import { agentName } from '../session/names';
import { listOf } from '../wording';
import type { PrivateCopy } from '../work-area/private-copy';

const MOST_DIFF_LINES = 150;

/** Whether the agent has given up its change to this file in so many words. Silence loses nothing. */
export function isDropped({ label }: Edit, report: string): boolean {
  return report.split('\n').some((line) => line.replace(/[`*"]|^\s*- /g, '').trim() === `Dropped: ${label}`);
}

/** Whose work a change met: those who changed its file after the version that it started from. */
export function rivalsOf(chat: ChatParts, own: Edit, merged: PrivateCopy): string {
  const ofFile = merged.allEdits().filter(({ file }) => file === own.file);
  const since = ofFile.slice(ofFile.findLastIndex(({ after }) => sameContent(after, own.before)) + 1);
  const names = since.flatMap(({ sessionId }) => {
    if (!sessionId) return [];
    const { node } = chat.log.state.plans.origins.get(sessionId) ?? {};
    return node ? `task "${node.id}"` : agentName(chat, sessionId);
  });
  return listOf([...new Set(names)]) || 'other work';
}

/** Both sides of each conflict, for the agent that must redo its change on top of the merged state. */
export async function describeConflicts(chat: ChatParts, dropped: Edit[], merged: PrivateCopy): Promise<string> {
  const sections = [
    'Other work changed the same lines as yours. These files now hold that work, without your change. ' +
      'Make your change again with edit, keeping theirs. Read a file only if its diffs below show too little.',
    'If a file needs no change from you after all, say so in your report, on a line of its own: "Dropped: PATH".',
  ];
  for (const own of dropped) {
    const { file, label, before, after } = own;
    const diffTo = async (side: FileContent | null): Promise<string> =>
      side ? (await diffOfVersions(before, side, chat.encodingOf(file), MOST_DIFF_LINES)) || '(not text)' : '(deleted)';
    const theirs = await merged.read(file);
    const shown = theirs || before ? await diffTo(theirs) : '(a file where you need a folder, or the reverse)';
    sections.push(
      `${label}, in conflict with ${rivalsOf(chat, own, merged)}\nYours was:\n${await diffTo(after)}\nTheirs is:\n${shown}`,
    );
  }
  return sections.join('\n\n');
}
