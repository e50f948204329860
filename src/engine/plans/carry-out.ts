import type { FollowUp, PlanNode } from '../../protocol/team';
import type { ToolContext, ToolOutput } from '../agent/run';
import type { Edit } from '../changes/edit';
import { byFile } from '../changes/parts';
import { Refusal } from '../permissions/approvals';
import { judgeCommand, settle } from '../permissions/permit';
import { strictest, type Verdict } from '../permissions/rulebook';
import { messageOf, Problem } from '../problem';
import { Keeper } from '../resume/keeper';
import { wasInterrupted } from '../stopping';
import { choose } from '../team/assignment';
import { runCheck } from '../team/checks';
import { shelvedWork } from '../team/shelf';
import { PrivateCopy } from '../work-area/private-copy';
import { checkGraph } from './graph';
import type { Plan } from './plans';
import { reportOn } from './report';
import { runNodes } from './scheduler';

interface PlanOrder {
  planId: string;
  nodes: PlanNode[];
  verify?: string;
  checksTakeTurns: boolean;
  /** Of a plan that has run before: the nodes to run again. */
  retry?: string[];
  followUps?: FollowUp[];
  /** Land the work even if the plan's check fails. */
  landAnyway?: boolean;
  resumed?: boolean;
}

/** The plan that this call was running when the host died. */
export function interruptedOrder({ run, callId }: ToolContext): PlanOrder | undefined {
  const { unfinished, plans } = run.chat.log.state;
  const plan = plans.all.get(unfinished.steps.get(run.sessionId)?.plans.get(callId) ?? '');
  if (!plan) return undefined;
  const { id: planId, nodes, verify, checksTakeTurns, landAnyway } = plan;
  return { planId, nodes, verify, checksTakeTurns, landAnyway, resumed: true };
}

/** Runs a plan in a copy of its own, checks the whole, and puts it into the reply's draft if it may land. */
export async function carryOutPlan(order: PlanOrder, context: ToolContext): Promise<ToolOutput> {
  const { run, callId, draft } = context;
  const { chat, sessionId } = run;
  const { log } = chat;
  const { planId, nodes, verify, checksTakeTurns, resumed } = order;
  const earlier = log.state.plans.all.get(planId);
  const toRun = nodes.filter(({ id }) => {
    const { state = '', children = [] } = earlier?.progress.get(id) ?? {};
    const isNamed = order.retry?.includes(id) || order.followUps?.some(({ childId }) => children.includes(childId));
    return isNamed || !['completed', 'failed', 'waiting'].includes(state);
  });
  if (!resumed) await refuseWhatCannotRun(nodes, toRun, earlier, context);
  const needsCheck = !order.landAnyway && !(resumed && earlier?.checked);
  const approvedChecks = await approveChecks(
    [...toRun.map((node) => node.verify), needsCheck ? verify : undefined],
    context,
  );

  const into = new PrivateCopy(draft, chat.host, new Keeper(log, planId));
  if (earlier && !resumed) await resumeWork(earlier, nodes, into, context);
  log.append({ type: 'plan.set', sessionId, callId, ...order });
  const plan = log.state.plans.all.get(planId) as Plan;
  const hasAnything = (): boolean => [...plan.progress.values()].some(({ state }) => state === 'completed');

  let obstacle = plan.ended?.obstacle;
  try {
    await runNodes(run, plan, { callId, into, approvedChecks, checksTakeTurns });
    run.signal.throwIfAborted();
    if (verify && needsCheck && hasAnything()) {
      const { passed } = await runCheck({ ...run, area: into, approvedChecks }, verify, checksTakeTurns);
      log.append({ type: 'plan.checked', planId, passed, files: versionsOf(into.edits(), context) });
    }
    if (plan.checked?.passed === false && !order.landAnyway) obstacle = `Its check \`${verify}\` failed.`;
  } catch (error) {
    if (!run.signal.aborted || wasInterrupted(run.signal)) throw error;
    obstacle = 'The run was stopped.';
  } finally {
    await into.release();
  }

  const edits = into.takeEdits();
  obstacle ??= (await draft.merge(edits, planId)).map(({ message }) => message).join(' ') || undefined;
  if (obstacle && edits.length) await chat.review.shelve(edits, sessionId, obstacle, planId);
  log.append({ type: 'plan.ended', planId, obstacle });
  const isHeldBack = Boolean(obstacle) && log.state.shelf.has(planId);
  const states = [...plan.progress.values()].map(({ state }) => state);
  const remarks = [verdictOn(plan, context)];
  if (isHeldBack) remarks.push(`Nothing was applied. ${obstacle} The merged work is kept.`);
  // Whether the user then rejects it is added when it lands.
  else if (!obstacle && edits.length && states.some((state) => state !== 'completed'))
    remarks.push('The work of the tasks that completed goes to the workspace.');
  const children = [...plan.progress.values()].flatMap((node) => node.children);
  const drafted = draft.editsBy(new Set([sessionId, ...children.flatMap((child) => [...log.state.family(child)])]));
  return {
    text: reportOn(plan, new Set((resumed ? nodes : toRun).map(({ id }) => id)), remarks, isHeldBack),
    detail: { kind: 'plan', planId },
    // Each outcome is in the text. Only a plan that came to nothing is an error.
    failed: obstacle !== undefined || !(hasAnything() || states.includes('waiting')),
    drafted: obstacle || !drafted.length ? undefined : drafted,
  };
}

function verdictOn({ checked, verify, landAnyway }: Plan, { run }: ToolContext): string {
  if (!checked || landAnyway) return '';
  if (checked.passed) return `\`${verify}\` passed on the merged work.`;
  const check = run.chat.log.events.findLast(
    (event) => event.type === 'check.ended' && event.sessionId === run.sessionId,
  );
  return `\`${verify}\` failed on the merged work:\n${check?.type === 'check.ended' ? check.text.slice(-6000) : ''}`;
}

async function refuseWhatCannotRun(
  nodes: PlanNode[],
  toRun: PlanNode[],
  earlier: Plan | undefined,
  { run }: ToolContext,
): Promise<void> {
  checkGraph(nodes);
  for (const node of toRun.filter(({ id }) => !earlier?.progress.has(id))) {
    await choose(run, node).catch((error) => {
      throw new Problem(`Nothing was run, because of "${node.id}": ${messageOf(error)}`);
    });
  }
  const left = run.chat.host.ports.settings().team.maxTasks - run.chat.log.state.tasksStarted;
  if (toRun.length > left)
    throw new Problem(`Nothing was run: this request may start only ${left} more tasks (team.maxTasks).`);
}

/** One question at the start, so that the user can leave. */
async function approveChecks(commands: (string | undefined)[], { run, callId }: ToolContext): Promise<Set<string>> {
  const checks = new Set(commands.flatMap((command) => command?.trim() || []));
  if (!checks.size) return checks;
  if (run.rights !== 'write') throw new Refusal('You may not run commands, so leave verify out.');
  const cwd = run.chat.host.paths.roots[0].path;
  const judge = async (command: string): Promise<Verdict[]> => (await judgeCommand(run, { command, cwd })).verdicts;
  // One that needs no approval now is judged again when it runs, since the sandbox may be off by then.
  const dropAllowed = async (): Promise<void> => {
    for (const check of checks) if (strictest(await judge(check)).action === 'allow') checks.delete(check);
  };
  await dropAllowed();
  const remark = "These checks run in private copies, on the agents' changes, as often as this plan needs.";
  const asked = { callId, kind: 'checks', subject: [...checks].join('\n') } as const;
  await settle(run, asked, async () => (await Promise.all([...checks].map(judge))).flat(), remark);
  await dropAllowed();
  return checks;
}

/** Takes the plan's kept work back up, without that of the nodes that were dropped. */
async function resumeWork(earlier: Plan, nodes: PlanNode[], into: PrivateCopy, { run }: ToolContext): Promise<void> {
  const { state } = run.chat.log;
  const { edits, resume } = shelvedWork(run.chat, earlier.id);
  const dropped = [...earlier.progress].filter(([id]) => !nodes.some((node) => node.id === id));
  const authors = new Set(dropped.flatMap(([, { children }]) => children.flatMap((child) => [...state.family(child)])));
  // It is there already if the host died just here.
  const wanted = into.edits().length ? [] : edits.filter(({ sessionId }) => !authors.has(sessionId ?? ''));
  const conflicts = await into.merge(wanted);
  if (conflicts.length)
    throw new Problem(`The plan's kept work no longer fits: ${conflicts.map(({ message }) => message).join(' ')}`);
  resume();
}

function versionsOf(edits: Edit[], { run }: ToolContext): Record<string, string | null> {
  const { blobs } = run.chat.log.store;
  const lasts = [...byFile(edits)].map(([file, ofFile]) => [file, ofFile.at(-1)?.after] as const);
  return Object.fromEntries(lasts.map(([file, after]) => [file, after ? blobs.put(after.bytes) : null]));
}
