import type { Seat } from '../agent/run';
import { messageOf } from '../problem';
import { PrivateCopy } from '../work-area/private-copy';
import type { Assignment } from './assignment';
import type { Task, TaskResult } from './attempt';
import { resultText, spawn } from './spawn';

/**
 * Runs a child that no call waits for. Its work lands by itself, and its result goes to the parent's inbox, once.
 * `alone`: nothing else is at work, so it needs no private copy. `wakes`: the parent should run for the result.
 */
export function spawnInBackground(
  parent: Seat,
  assignment: Assignment,
  task: Task,
  { alone = false, wakes = true } = {},
): Promise<TaskResult> {
  const { chat, area } = parent;
  const into = alone ? undefined : new PrivateCopy(area, chat.host);
  return spawn(parent, assignment, { ...task, into, background: true }, async (result, signal) => {
    const edits = into?.takeEdits() ?? [];
    try {
      const landings = edits.length ? await area.land(edits, result.sessionId, signal) : [];
      result.receipt = [result.receipt, ...new Set(landings.flatMap(({ note }) => note ?? []))].join('\n');
    } catch (error) {
      await chat.review.shelve(edits, result.sessionId, messageOf(error));
      result.receipt += `\nIts changes could not be applied: ${messageOf(error)}`;
    }
    const { sessionId } = result;
    const replyTo = chat.log.state.session(sessionId).task.briefId;
    const text = resultText(chat, result);
    chat.log.send({
      from: sessionId,
      to: [parent.sessionId],
      channel: 'task.completed',
      intent: 'result',
      text,
      replyTo,
      wakes,
    });
  });
}
