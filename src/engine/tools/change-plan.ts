import * as z from 'zod';
import { defineTool } from '../agent/run';
import { carryOutPlan, interruptedOrder } from '../plans/carry-out';
import { Problem } from '../problem';
import { nodesOf, Tasks } from './parallel-tasks';

export const changePlan = defineTool({
  name: 'change_plan',
  description:
    'Go on with a parallel_tasks plan, from its merged work. retry runs failed tasks again, and then those that were skipped for them. ' +
    'add takes new tasks, which may depend on old ones. drop removes tasks, and their work unless it has been applied. ' +
    'verify replaces the check of the whole. land_anyway applies work whose check failed: only if the failure is not its fault.',
  schema: z.strictObject({
    plan_id: z.string(),
    retry: z.array(z.string()).optional(),
    add: Tasks.optional(),
    drop: z.array(z.string()).optional(),
    verify: z.string().optional(),
    land_anyway: z.boolean().optional(),
  }),
  effect: 'delegate',
  rare: true,
  subject: ({ retry = [], add = [], drop = [], land_anyway }) =>
    [
      retry.length && `retry ${retry}`,
      add.length && `add ${add.length}`,
      drop.length && `drop ${drop}`,
      land_anyway && 'land',
    ]
      .filter(Boolean)
      .join('; '),
  writers: () => 1,

  async run({ plan_id: planId, retry = [], add = [], drop = [], verify, land_anyway: landAnyway }, context) {
    const earlier = interruptedOrder(context);
    if (earlier) return carryOutPlan(earlier, context);
    const plan = context.run.chat.log.state.plans.all.get(planId);
    if (plan?.sessionId !== context.run.sessionId)
      throw new Problem(`You have no plan "${planId}". Start one with parallel_tasks.`);
    if (plan.running) throw new Problem('That plan is running. Change it in one call at a time.');
    for (const id of [...retry, ...drop]) {
      if (!plan.progress.has(id))
        throw new Problem(`The plan has no task "${id}". It has: ${[...plan.progress.keys()].join(', ')}.`);
    }
    const done = retry.find((id) => plan.progress.get(id)?.state === 'completed');
    if (done) throw new Problem(`"${done}" completed. To mend its work, add a task that depends on it.`);

    const nodes = [...plan.nodes.filter(({ id }) => !drop.includes(id)), ...nodesOf(add, plan.nodes)].map((node) => ({
      ...node,
      dependsOn: node.dependsOn.filter((id) => !drop.includes(id)),
    }));
    const again = add.find(({ id }) => id && drop.includes(id));
    if (again) throw new Problem(`Give the new task another id than "${again.id}", which you drop.`);
    return carryOutPlan(
      {
        planId,
        nodes,
        verify: verify?.trim() || plan.verify,
        checksTakeTurns: plan.checksTakeTurns,
        retry,
        landAnyway,
      },
      context,
    );
  },
});
