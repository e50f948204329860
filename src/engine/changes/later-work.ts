import type { Change } from '../../protocol/changes';
import type { Origin } from '../plans/plans';
import type { FileContent } from '../ports/files';
import type { ChatLog } from '../session/log';
import { agentName } from '../session/names';
import { unlessCleaned } from './cleaned';
import { load } from './edit';
import type { Journal } from './journal';
import { sameContent } from './merge';
import { partsOf } from './parts';

/** A caution, if others changed a file after these changes to it: an undo keeps their lines, but not what those need. */
export async function cautionFor(
  log: ChatLog,
  undone: Change[],
  parts: Set<string>,
  present: FileContent | null,
): Promise<string[]> {
  const { journal } = log.state;
  const first = undone[0] as Change;
  const since = journal.changes.slice(journal.changes.indexOf(first)).filter(({ file }) => file === first.file);
  const others = since.filter(
    (change) => stays(journal, change, parts) && !undone.some((own) => own.sessionId === change.sessionId),
  );
  const authors = new Set(others.map(({ sessionId }) => (sessionId ? agentName({ log }, sessionId) : 'a command')));

  // A version that neither an agent nor an undo wrote is the user's.
  const undos = journal.undos.flatMap(({ changes }) => changes).filter(({ file }) => file === first.file);
  const written = new Set([first.before, ...[...since, ...undos].map(({ after }) => after)].map((side) => side?.blob));
  const isAsLeft = await unlessCleaned(() =>
    [...since.slice(-1), ...undos].some(({ after }) => sameContent(load(after, log.store.blobs), present)),
  );
  if (isAsLeft === false || since.some(({ before }) => !written.has(before?.blob))) authors.add('you');
  if (!authors.size) return [];
  const names = new Intl.ListFormat('en-GB').format(authors);
  return [`${first.label} was changed later by ${names}. That is kept, and may rely on what is reverted.`];
}

/** A caution for each task of a plan whose work stays, though it depended on a task whose work is undone. */
export function cautionsForDependents(log: ChatLog, undone: Change[], parts: Set<string>): string[] {
  const { journal, plans } = log.state;
  const tasksOf = (changes: Change[]): Set<Origin> =>
    new Set(changes.flatMap(({ sessionId }) => plans.origins.get(sessionId ?? '') ?? []));
  const staying = tasksOf(journal.changes.filter((change) => stays(journal, change, parts)));
  const going = [...tasksOf(undone)].filter((task) => !staying.has(task));
  return [...staying].flatMap(({ planId, node }) =>
    going
      .filter((task) => task.planId === planId && node.dependsOn.includes(task.node.id))
      .map(
        (task) =>
          `The task "${node.id}" built on "${task.node.id}". Its work is kept, and may rely on what is reverted.`,
      ),
  );
}

function stays(journal: Journal, change: Change, undoneParts: Set<string>): boolean {
  return partsOf(change).some((part) => journal.stands(part) && !undoneParts.has(part));
}
