import type { Seat } from '../agent/run';
import { pick, specialists } from '../roles/roles';
import { type Assignment, routeOfChild } from '../team/assignment';

/** The child that had a task when the host died, if it had begun to work on it. */
export function earlierAssignment({ chat }: Seat, sessionId = ''): Assignment | undefined {
  const { state } = chat.log;
  const task = state.unfinished.tasks.get(sessionId);
  if (!task?.hasRun) return undefined;
  const named = pick(state.session(sessionId).agent, specialists(chat.host.ports.settings()), 'carry on');
  // The task of a command has the user's message for its call.
  const role = chat.asRequested(named, task.started.callId);
  return { ...routeOfChild(chat, sessionId, role), sessionId, role, why: task.started.why, resumed: true };
}

/** Only a call that is taken up again can have a child already. */
export function assignmentOfCall(parent: Seat, callId: string): Assignment | undefined {
  const { steps } = parent.chat.log.state.unfinished;
  return earlierAssignment(parent, steps.get(parent.sessionId)?.children.get(callId));
}
