import * as z from 'zod';
import { defineTool } from '../agent/run';
import { carryOutPlan } from '../plans/carry-out';
import { inTurn } from '../plans/follow-ups';
import { holdersOf, type Plan, whyNotRun } from '../plans/plans';
import { howToAnswer } from '../plans/report';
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

  run: ({ plan_id: planId, retry = [], add = [], drop = [], verify, land_anyway: landAnyway }, context) =>
    inTurn(planId, context, async (plan) => {
      if (plan?.sessionId !== context.run.sessionId)
        throw new Problem(`You have no plan "${planId}". Start one with parallel_tasks.`);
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
      refuseIdleRetry({ ...plan, nodes }, retry);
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
    }),
});

/** A retry must be able to run, and must not throw away a question. */
function refuseIdleRetry(plan: Plan, retry: string[]): void {
  const waits = (id: string): boolean => plan.progress.get(id)?.state === 'waiting';
  for (const id of retry) {
    if (waits(id)) throw new Problem(`Nothing was run: ${howToAnswer(plan, id)}`);
    const holders = holdersOf(plan, id).filter((holder) => !retry.includes(holder));
    const steps = holders.map((holder) => (waits(holder) ? howToAnswer(plan, holder) : `Retry or drop "${holder}".`));
    if (steps.length)
      throw new Problem(`Nothing was run, as "${id}" cannot start. ${whyNotRun(plan, id)} ${steps.join(' ')}`);
  }
}
