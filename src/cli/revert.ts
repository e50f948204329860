import type { UndoOptions, UndoResult } from '../engine/changes/undo';
import type { Chat } from '../engine/chat';
import type { Host } from '../engine/host';
import type { Scope } from '../protocol/changes';
import { print, tell } from './output';
import { tellChange } from './questions';

export interface RevertOptions extends UndoOptions {
  session?: string;
  file?: string;
  dryRun?: boolean;
}

const BLOCKED = 1;

/** `tutti revert` */
export async function revert(host: Host, chat: Chat | undefined, options: RevertOptions): Promise<number> {
  if (!chat) {
    print('Nothing to revert.');
    return 0;
  }
  let scope: Scope = { kind: 'all' };
  if (options.file) scope = { kind: 'file', file: (await host.paths.resolve(options.file, false)).file };
  // The lead's family is the whole chat, and so are the changes that have no author.
  else if (options.session && options.session !== chat.id) scope = { kind: 'agent', sessionId: options.session };
  if (!options.dryRun) return report(await chat.undo.revert(scope, options), 'Reverted', options);

  const plan = await chat.undo.plan(scope, options);
  for (const edit of plan.edits) await tellChange(edit, host.ports.files);
  return report({ ...plan, done: !plan.conflicts.length || Boolean(options.onConflict) }, 'Would revert', options);
}

/** `tutti redo` */
export async function redo(chat: Chat, options: UndoOptions): Promise<number> {
  return report(await chat.undo.redo({ onOtherBranch: options.onOtherBranch }), 'Brought back');
}

function report({ done, edits, conflicts, otherBranch }: UndoResult, deed: string, options?: UndoOptions): number {
  for (const { message } of conflicts) tell(`Conflict: ${message}`, 'yellow');
  if (!done && conflicts.length) {
    const choices =
      ' --on-conflict skip leaves those files; --on-conflict restore puts back their snapshots (try --dry-run).';
    tell(`Nothing was changed.${options ? choices : ''}`, 'red');
    return BLOCKED;
  }
  if (!done && otherBranch) {
    tell(`${otherBranch.message} Nothing was changed. Switch back, or pass --any-branch.`, 'red');
    return BLOCKED;
  }
  for (const { label } of edits) print(`${deed} ${label}`);
  if (!edits.length) print('No file needed changing.');
  return 0;
}
