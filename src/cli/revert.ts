import type { UndoOptions, UndoPlan } from '../engine/changes/undo';
import type { Chat } from '../engine/chat';
import type { Host } from '../engine/host';
import type { Scope } from '../protocol/changes';
import { print, tell } from './output';
import { prepareChange } from './show-change';

interface RevertOptions extends UndoOptions {
  session?: string;
  file?: string;
  dryRun?: boolean;
}

const BLOCKED = 1;
const CHOICES =
  ' --on-conflict skip leaves those files; --on-conflict restore puts back their snapshots (try --dry-run).';

/** `tutti revert` */
export async function revert(host: Host, chat: Chat | undefined, options: RevertOptions): Promise<number> {
  if (!chat) {
    print('Nothing to revert.');
    return 0;
  }
  let scope: Scope = { kind: 'all' };
  if (options.file) scope = { kind: 'file', file: await changedFile(host, chat, options.file) };
  // The lead's family is the whole chat, and so are the changes that have no author.
  else if (options.session && options.session !== chat.id) scope = { kind: 'agent', sessionId: options.session };
  if (!options.dryRun) return report(await chat.undo.revert(scope, options), ['Reverted', 'Deleted'], options);

  const plan = await chat.undo.plan(scope, options);
  for (const edit of plan.edits) (await prepareChange(edit, host.ports.files))();
  return report(plan, ['Would revert', 'Would delete'], options);
}

/** A link that the chat changed is itself the file; any other stands for its target. */
async function changedFile(host: Host, chat: Chat, written: string): Promise<string> {
  const { file } = await host.paths.resolve(written, false);
  const isChanged = chat.log.state.journal.changes.some((change) => change.file === file);
  return isChanged ? file : (await host.paths.resolve(written)).file;
}

/** `tutti redo` */
export async function redo(chat: Chat, options: UndoOptions): Promise<number> {
  const { onOtherBranch } = options;
  return report(await chat.undo.redo({ onOtherBranch }), ['Brought back', 'Deleted'], { onOtherBranch }, '');
}

function report(
  { edits, conflicts, otherBranch, cautions }: UndoPlan,
  [changed, deleted]: [string, string],
  options: UndoOptions,
  choices = CHOICES,
): number {
  if (otherBranch && !options.onOtherBranch) {
    tell(`${otherBranch.message} Nothing was changed. Switch back, or pass --any-branch.`, 'red');
    return BLOCKED;
  }
  for (const { message } of conflicts) tell(`Conflict: ${message}`, 'yellow');
  if (conflicts.length && !options.onConflict) {
    tell(`Nothing was changed.${choices}`, 'red');
    return BLOCKED;
  }
  for (const { label, after } of edits) print(`${after ? changed : deleted} ${label}`);
  for (const caution of cautions) tell(caution, 'yellow');
  if (!edits.length) print('No file needed changing.');
  return 0;
}
