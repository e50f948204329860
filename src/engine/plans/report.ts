import { clip, listOf } from '../wording';
import { type Plan, whyNotRun } from './plans';

/** For all the nodes' reports together. */
const RESULT_CHARACTERS = 40_000;

/** What the lead reads of a plan: the outcomes of the `shown` nodes, then what became of the whole. */
export function reportOn(plan: Plan, shown: Set<string>, remarks: string[], isHeldBack: boolean): string {
  const share = Math.floor(RESULT_CHARACTERS / Math.max(1, shown.size));
  const sections = [...plan.progress].flatMap(([id, { state, result }]) => {
    if (!shown.has(id)) return [];
    // A receipt is never cut for the sake of a report.
    const receiptAt = Math.max(0, result.lastIndexOf('<tutti>'));
    const body = whyNotRun(plan, id) || clip(result.slice(0, receiptAt), share) + result.slice(receiptAt);
    return `## ${id}: ${state === 'waiting' ? 'waits for your answer' : state}\n${body}`.trim();
  });
  const inState = (...states: string[]): string[] =>
    [...plan.progress].filter(([, { state }]) => states.includes(state)).map(([id]) => id);
  const [missing, waiting] = [inState('failed', 'skipped'), inState('waiting')];
  const said = [
    ...remarks,
    missing.length > 0 && `Missing: ${listOf(missing, 50)}.`,
    (missing.length > 0 || (isHeldBack && !waiting.length)) &&
      `To retry, add or drop tasks, call change_plan with plan_id ${plan.id}.`,
    waiting.length > 0 && `The plan goes on when you answer ${listOf(waiting, 50)}.`,
    ...waiting.filter((id) => !shown.has(id)).map((id) => howToAnswer(plan, id)),
  ].filter(Boolean);
  return [...sections, ...(said.length ? [`<tutti>${said.join('\n')}</tutti>`] : [])].join('\n\n');
}

export function howToAnswer({ progress }: Plan, id: string): string {
  return `"${id}" waits for your answer: call task with task_id ${progress.get(id)?.children.at(-1)}.`;
}
