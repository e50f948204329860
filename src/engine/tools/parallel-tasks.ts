import * as z from 'zod';
import { count } from '../../protocol/count';
import { newId } from '../../protocol/ids';
import type { PlanNode } from '../../protocol/team';
import { defineTool, type ToolContext } from '../agent/run';
import { displayText } from '../changes/text-file';
import { carryOutPlan, interruptedOrder } from '../plans/carry-out';
import { type PlanFile, parsePlanFile } from '../plans/plan-file';
import { Problem } from '../problem';
import { placeOf, readExisting } from './file-access';
import { Needs } from './task';

export const Tasks = z.array(
  z.strictObject({
    description: z.string().trim().min(1),
    id: z.string().trim().min(1).max(100).optional(),
    agent: z.string().toLowerCase().optional(),
    category: z.string().optional(),
    needs: Needs.optional(),
    depends_on: z.array(z.string().trim()).optional(),
    verify: z.string().optional(),
  }),
);

/** A task without an id gets its number. */
export function nodesOf(tasks: z.infer<typeof Tasks>, taken: readonly PlanNode[] = []): PlanNode[] {
  const ids = new Set([...taken, ...tasks].map(({ id }) => id));
  return tasks.map(({ depends_on: dependsOn = [], id, verify, ...task }, index) => {
    let number = String(taken.length + index + 1);
    while (ids.has(number)) number += '+';
    return { ...task, id: id ?? number, dependsOn: [...new Set(dependsOn)], verify: verify?.trim() || undefined };
  });
}

export const parallelTasks = defineTool({
  name: 'parallel_tasks',
  description:
    'Run tasks side by side, each in a private copy, and merge them into one change. ' +
    'A task starts when its depends_on ids are done, and gets their reports and files. ' +
    "A task's verify command must pass before it merges; " +
    'the outer one checks the whole before it lands. Set checks_take_turns if checks share a port or database. ' +
    "plan_file runs a planner's file instead of tasks.",
  schema: z.strictObject({
    tasks: Tasks.optional(),
    verify: z.string().optional(),
    checks_take_turns: z.boolean().optional(),
    plan_file: z.string().optional(),
  }),
  effect: 'delegate',
  subject: ({ tasks, plan_file }) => plan_file ?? count(tasks?.length ?? 0, 'task'),
  paths: ({ plan_file }) => (plan_file ? [{ path: plan_file, use: 'read' }] : []),
  writers: () => 1,

  async run({ tasks = [], verify, checks_take_turns: checksTakeTurns = false, plan_file }, context) {
    const earlier = interruptedOrder(context);
    if (earlier) return carryOutPlan(earlier, context);
    if (Boolean(tasks.length) === Boolean(plan_file)) throw new Problem('Give either tasks or plan_file.');
    const plan: PlanFile = plan_file ? await readPlan(context) : { nodes: nodesOf(tasks) };
    return carryOutPlan(
      { planId: newId('plan'), nodes: plan.nodes, verify: verify?.trim() || plan.verify, checksTakeTurns },
      context,
    );
  },
});

async function readPlan(context: ToolContext): Promise<PlanFile> {
  const place = placeOf(context);
  const { bytes } = await readExisting(context, place);
  return parsePlanFile(await displayText(bytes, context.run.chat.encodingOf(place.file)), place.label);
}
