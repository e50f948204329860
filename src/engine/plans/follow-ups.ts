import { setImmediate } from 'node:timers/promises';
import type { FollowUp } from '../../protocol/team';
import type { ToolContext, ToolOutput } from '../agent/run';
import type { ChatState } from '../session/state';
import type { PrivateCopy } from '../work-area/private-copy';
import { carryOutPlan, interruptedOrder } from './carry-out';
import type { Plan } from './plans';

/** The follow-ups of each reply, keyed by its draft. The first call runs the plan with all of them, side by side. */
const gathered = new WeakMap<PrivateCopy, FollowUp[]>();

/** Calls that go on with one plan take turns. Each gets the plan as the last one left it. */
export function inTurn(
  planId: string,
  context: ToolContext,
  work: (plan: Plan | undefined) => Promise<ToolOutput>,
): Promise<ToolOutput> {
  const { host, log } = context.run.chat;
  const earlier = interruptedOrder(context);
  return host.turns.plans.takeAt([`${context.run.sessionId} ${planId}`], () =>
    earlier ? carryOutPlan(earlier, context) : work(log.state.plans.all.get(planId)),
  );
}

/** The plan in which this child must go on: one that lacks its task's work, or holds that work back. */
export function planToGoOnIn({ plans, shelf }: ChatState, childId: string, callId: string): Plan | undefined {
  const { planId = '', node } = plans.origins.get(childId) ?? {};
  const plan = plans.all.get(planId);
  const progress = plan?.progress.get(node?.id ?? '');
  if (!progress?.children.includes(childId)) return undefined;
  return progress.state !== 'completed' || shelf.has(planId) || hasTaken(plan, callId) ? plan : undefined;
}

/** Gives a task's agent an answer or a further brief, and runs the rest of the plan from there. */
export function followUp({ id: planId }: Plan, own: FollowUp, context: ToolContext): Promise<ToolOutput> {
  const all = gathered.get(context.draft) ?? [];
  gathered.set(context.draft, all);
  all.push(own);
  return inTurn(planId, context, async (plan) => {
    if (hasTaken(plan, own.callId)) return { text: 'It went on in its plan. The result is that of the call above.' };
    // The reply's other calls get a moment to add theirs.
    await setImmediate();
    const { nodes, verify, checksTakeTurns, progress } = plan as Plan;
    const children = [...progress.values()].flatMap((node) => node.children);
    const followUps = all.filter(({ childId, callId }) => children.includes(childId) && !hasTaken(plan, callId));
    return carryOutPlan({ planId, nodes, verify, checksTakeTurns, followUps }, context);
  });
}

function hasTaken(plan: Plan | undefined, callId: string): boolean {
  return plan?.followedUpBy.includes(callId) ?? false;
}
