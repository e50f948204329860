import type { ChatParts } from '../agent/run';
import { CleanedAway } from '../changes/cleaned';
import type { Edit } from '../changes/edit';
import { Keeper } from './keeper';
import { CUT_OFF, conflictsOf, draftOf } from './unfinished';

/**
 * For a new request in place of a resume. Private work goes on the shelf, where the user can open it and its owner can
 * take it up, and each parent learns what it can continue.
 */
export function moveOn({ log, review }: ChatParts): void {
  const { unfinished, plans, sessions } = log.state;
  if (!unfinished.interrupted.size && !unfinished.work.size) return;
  const cutOff = new Set(unfinished.interrupted);
  const shelve = (owners: string[], sessionId: string, owner?: string): void => {
    const [edits = [], ...others] = owners.map((each) => survivingEdits(new Keeper(log, each)));
    const all = [...edits, ...others.flat().filter(({ file }) => !edits.some((edit) => edit.file === file))];
    // Only the landings, which nobody reads here, are left to wait for.
    if (all.length) review.shelve(all, sessionId, CUT_OFF, owner).catch(() => {});
  };

  for (const { id, parentId, task } of sessions.values()) {
    const step = unfinished.steps.get(id);
    const isInPreview = step?.previewId !== undefined;
    const holdsTasks = unfinished.editsOf(draftOf(id)).some(({ sessionId }) => sessionId !== id);
    if (holdsTasks && !isInPreview) shelve([draftOf(id)], id);
    if (step?.open.size || !isInPreview) shelve([id, conflictsOf(id)], id, id);
    for (const planId of step?.plans.values() ?? []) {
      log.note(id, `Your plan was interrupted. To go on with it, call change_plan with plan_id ${planId}, and retry.`);
    }
    if (!parentId || !cutOff.has(id) || !unfinished.tasks.get(id)?.hasRun) continue;
    log.send({
      from: id,
      to: [parentId],
      channel: 'task.completed',
      intent: 'result',
      text: `<tutti>${CUT_OFF} Continue it by its task_id if it is still wanted.\ntask_id: ${id}</tutti>`,
      replyTo: task.briefId,
      wakes: false,
    });
  }
  for (const { id, sessionId } of plans.all.values()) shelve([id], sessionId, id);
  log.append({ type: 'chat.movedOn' });
}

/** A clean-up of storage takes private work with it, and the chat must still be able to go on. */
function survivingEdits(keeper: Keeper): Edit[] {
  try {
    return keeper.edits();
  } catch (error) {
    if (error instanceof CleanedAway) return [];
    throw error;
  }
}
