import type { ModelProblem } from '../problem';

const FIRST_DELAY_MS = 500;
/** A server that asks for a longer wait than this is better reported than waited for. */
const LONGEST_DELAY_MS = 120_000;

/** How long to wait after a failed attempt, counted from 0; nothing if it is time to give up. */
export function retryDelay(problem: ModelProblem, attempt: number): number | undefined {
  if (attempt >= problem.retries) return undefined;
  const delay = problem.retryAfterMs ?? FIRST_DELAY_MS * 2 ** attempt * (0.75 + Math.random() / 2);
  return delay > LONGEST_DELAY_MS ? undefined : Math.max(0, Math.round(delay));
}
