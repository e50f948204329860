import * as z from 'zod';
import { defineTool } from '../agent/run';
import { followUp, planToGoOnIn } from '../plans/follow-ups';
import { assignmentOfCall } from '../resume/children';
import { assign, callableBy } from '../team/assignment';
import { spawnInBackground } from '../team/background';
import { spawnWithRecovery } from '../team/recovery';
import { resultText, spawn } from '../team/spawn';
import { firstLine } from '../wording';

/** Models send one need as often as a list of them. */
export const Needs = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z.array(z.string().max(200)).max(20),
);

export const task = defineTool({
  name: 'task',
  description:
    'Give work to a specialist and get its report. description is its whole brief, with a short title as the first line. ' +
    'Choose by agent, by category (the worker on that model), or by needs (capabilities, in a few words). ' +
    'task_id continues an earlier task with its history. With background you go on, and are woken with the result.',
  schema: z.strictObject({
    description: z.string().trim().min(1),
    agent: z.string().toLowerCase().optional(),
    category: z.string().optional(),
    needs: Needs.optional(),
    task_id: z.string().optional(),
    background: z.boolean().optional(),
  }),
  effect: 'delegate',
  subject: (input) => firstLine(input.description),
  writers({ agent, task_id, background }, run) {
    const name = run.chat.log.state.sessions.get(task_id ?? '')?.agent ?? agent;
    const onlyReads =
      run.rights === 'read' || callableBy(run).some((role) => role.name === name && role.rights === 'read');
    const isInPlan = run.rights !== 'read' && planToGoOnIn(run.chat.log.state, task_id ?? '', '');
    return !isInPlan && (background || onlyReads) ? 0 : 1;
  },

  async run({ description: brief, task_id: taskId, background, ...wanted }, context) {
    const { run, callId, draft, besideWriters } = context;
    const { chat } = run;
    const plan = taskId ? planToGoOnIn(chat.log.state, taskId, callId) : undefined;
    if (taskId && plan?.sessionId === run.sessionId)
      return followUp(plan, { childId: taskId, text: brief, callId }, context);

    const order = { callId, brief, shownFor: wanted.agent };
    const assignment = assignmentOfCall(run, callId) ?? (await assign(run, { ...wanted, taskId }, order));
    const { sessionId, role, resumed } = assignment;
    if (!resumed && chat.log.state.sessions.get(sessionId)?.status === 'running') {
      chat.log.send({ from: run.sessionId, to: [sessionId], intent: 'brief', text: brief, callId });
      return { text: `Task ${sessionId} is still at work, and reads this at its next step.` };
    }
    if (background) {
      if (!resumed) spawnInBackground(run, assignment, { brief, callId }).catch(() => {});
      return { text: `The ${role.name} is at work. Its result will come as a message.\ntask_id: ${sessionId}` };
    }

    // Work that was set aside, or that has a check, goes on in private, so that it lands only once it is finished.
    const { shelf, unfinished, plans } = chat.log.state;
    const isPrivate = resumed
      ? unfinished.tasks.get(sessionId)?.started.isPrivate
      : besideWriters || shelf.has(sessionId) || plans.origins.get(sessionId)?.node.verify;
    const job = { brief, callId, into: isPrivate ? draft : undefined };
    const wasMatched = wanted.needs?.length && !wanted.agent && !taskId;
    const startsClean = isPrivate || role.rights === 'read';
    const result = await (wasMatched && startsClean
      ? spawnWithRecovery(run, assignment, job, wanted)
      : spawn(run, assignment, job));
    return {
      text: resultText(chat, result),
      detail: { kind: 'task', receipt: result.receipt },
      failed: result.outcome !== 'completed' && result.outcome !== 'blocked',
      drafted: result.merged.length ? result.merged : undefined,
    };
  },
});
