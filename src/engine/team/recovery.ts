import type { Seat } from '../agent/run';
import { judgeTask } from '../permissions/permit';
import { Problem } from '../problem';
import { firstLine } from '../wording';
import { type Assignment, callableBy, matches, newAssignment, permitTask, routeIn } from './assignment';
import type { Task, TaskResult } from './attempt';
import { spawn } from './spawn';

const MOST_ATTEMPTS = 3;

interface Recovery {
  /** What a substitute must be able to do. By default, the first thing that the failed role produces. */
  needs?: readonly string[];
  onAttempt?(sessionId: string): void;
}

class Stalled extends Problem {}
class WaitedTooLong extends Problem {}

/**
 * Runs a task, and gives it to the next match if its agent fails, stalls or gets no slot. The task must work in a
 * private copy or only read, so that each attempt starts clean.
 */
export async function spawnWithRecovery(
  parent: Seat,
  first: Assignment,
  task: Task,
  recovery: Recovery,
): Promise<TaskResult> {
  const { log, host } = parent.chat;
  const needs = recovery.needs?.length ? recovery.needs : first.role.capabilities.produces.slice(0, 1);
  const tried: Assignment[] = [];
  const substitutes = async (): Promise<Assignment[]> => {
    const untried = callableBy(parent).filter(
      (role) => !tried.some((used) => used.role.name === role.name && used.model === routeIn(parent.chat, role).model),
    );
    // A reader's task must not pass to an agent that may write, nor a writer's to one that may not.
    const alike = untried.filter(
      ({ name, rights }) => rights === first.role.rights && judgeTask(parent, name).action === 'allow',
    );
    const all = (await matches(parent, needs, alike, parent.rights)).map(({ role, why }) =>
      newAssignment(parent.chat, role, why),
    );
    return all.sort(
      (left, right) => Number(host.gate.hasFreeSlot(right.model)) - Number(host.gate.hasFreeSlot(left.model)),
    );
  };
  const isPermitted = ({ role }: Assignment): Promise<boolean> =>
    permitTask(parent, role.name, task).then(
      () => true,
      () => false,
    );

  for (let assignment = first; ; ) {
    const { sessionId, role, model } = assignment;
    tried.push(assignment);
    const mayMove = async (needsSlot: boolean): Promise<boolean> =>
      tried.length < MOST_ATTEMPTS &&
      (await substitutes()).some((other) => !needsSlot || host.gate.hasFreeSlot(other.model));
    const watch = watchProgress(parent, sessionId, mayMove);
    const running = Promise.resolve().then(() => {
      const started = spawn(parent, assignment, task);
      recovery.onAttempt?.(sessionId);
      return started;
    });
    const result = await running.finally(watch.end);

    // No other agent would get past a missing key, a failed check, a budget or the user.
    if (result.outcome !== 'error' || result.fellShort || result.failure?.remedy === 'setKey') return result;
    if (!(watch.reason() instanceof WaitedTooLong)) host.degraded.mark(role.name, model);
    const [next] = tried.length < MOST_ATTEMPTS && !parent.signal.aborted ? await substitutes() : [];
    if (!next || !(await isPermitted(next))) return result;

    const cause = `${role.name} on ${model} failed: ${firstLine(result.failure?.message ?? '', 200)}`;
    const text = `"${firstLine(task.brief)}" went to ${next.role.name}, since ${cause}`;
    const to = [...new Set([parent.sessionId, ...log.state.followersOf('task.reassign')])];
    log.send({ from: 'tutti', to, channel: 'task.reassign', intent: 'note', text, callId: task.callId });
    assignment = { ...next, why: `${next.why}, after ${cause}` };
  }
}

/** Ends an attempt that has had nothing from its model for too long, if there is another agent to go to. */
function watchProgress(
  { chat }: Seat,
  sessionId: string,
  mayMove: (needsSlot: boolean) => Promise<boolean>,
): { end(): void; reason(): Error | undefined } {
  const { log, tree, host } = chat;
  const { stallSeconds } = host.ports.settings().team;
  let reason: Error | undefined;
  let isWatching = true;
  const timer = setTimeout(async () => {
    const { isQueued = false, isInCall, status, model = '' } = log.state.sessions.get(sessionId) ?? {};
    const waitsForOthers =
      isInCall ||
      // A local model is slow to begin and silent while it writes a call. Its own limits hold.
      (!isQueued && host.models.isLocal(model)) ||
      log.state.openTasksOf(sessionId).length > 0 ||
      [...log.state.approvals.values()].some(({ kind }) => kind === 'budget');
    if (status !== 'running' || waitsForOthers || !(await mayMove(isQueued))) return isWatching && timer.refresh();
    reason = isQueued
      ? new WaitedTooLong(`It waited ${stallSeconds} s for a slot.`)
      : new Stalled(`Its model said nothing for ${stallSeconds} s.`);
    return tree.stop(sessionId, reason);
  }, stallSeconds * 1000);
  const unsubscribe = log.subscribe(
    (event) => 'sessionId' in event && event.sessionId === sessionId && timer.refresh(),
  );
  return {
    end(): void {
      isWatching = false;
      clearTimeout(timer);
      unsubscribe();
    },
    reason: () => reason,
  };
}
