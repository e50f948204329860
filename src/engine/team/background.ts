import type { Seat } from '../agent/run';
import { failureOf, messageOf } from '../problem';
import { earlierAssignment } from '../resume/children';
import { Stop, wasInterrupted } from '../stopping';
import { PrivateCopy } from '../work-area/private-copy';
import type { Assignment } from './assignment';
import type { Task, TaskResult } from './attempt';
import { restated } from './receipt';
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
    if (into) await landWork(parent, into, result, signal).catch((error) => fail(result, error));
    if (result.outcome === 'interrupted') return;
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

/** Starts again the background tasks that an agent had when its host died. */
export function resumeBackground(parent: Seat): void {
  const { unfinished, requests } = parent.chat.log.state;
  for (const { sessionId, callId, isPrivate } of unfinished.backgroundTasksOf(parent.sessionId)) {
    const assignment = earlierAssignment(parent, sessionId) as Assignment;
    const how = { alone: !isPrivate, wakes: !requests.includes(callId) };
    spawnInBackground(parent, assignment, { brief: '', callId }, how).catch(() => {});
  }
}

async function landWork(
  { chat, area }: Seat,
  from: PrivateCopy,
  result: TaskResult,
  signal: AbortSignal,
): Promise<void> {
  const edits = from.takeEdits();
  if (!edits.length) return;
  const landings = await area.land(edits, result.sessionId, signal).catch(async (error) => {
    if (wasInterrupted(signal)) return undefined;
    await chat.review.shelve(edits, result.sessionId, messageOf(error));
    throw error;
  });
  if (!landings) {
    Object.assign(result, restated(result, 'interrupted'));
    return;
  }
  result.receipt = [result.receipt, ...new Set(landings.flatMap(({ note }) => note ?? []))].join('\n');
  // It was stopped while its preview waited.
  if (signal.reason instanceof Stop && landings.some((landing) => landing.result !== 'landed'))
    Object.assign(result, restated(result, signal.reason.outcome));
}

function fail(result: TaskResult, error: unknown): void {
  Object.assign(result, restated(result, 'error'), { failure: failureOf(error) });
  result.receipt += `\nIts changes could not be applied: ${messageOf(error)}`;
}
