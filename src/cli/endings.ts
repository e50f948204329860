import type { RunResult } from '../engine/agent/run';
import type { Chat } from '../engine/chat';
import { ENDINGS } from '../engine/session/endings';
import { listOf } from '../engine/wording';
import type { Outcome } from '../protocol/events';
import { spending } from '../protocol/spending';
import { tell } from './output';

export const EXIT_CODES: Record<Outcome, number> = {
  completed: 0,
  error: 1,
  step_limit: 3,
  budget: 3,
  loop: 3,
  blocked: 4,
  cancelled: 130,
  interrupted: 143,
};

/** Says why the work ended, unless it is done, and gives the exit code for that. */
export function tellEnding({ outcome, failure }: RunResult): number {
  const ending = outcome === 'interrupted' ? 'Interrupted.' : ENDINGS[outcome];
  if (failure) tell(failure.message, 'red');
  else if (ending) tell(ending, 'yellow');
  return EXIT_CODES[outcome];
}

/** Names the files that were changed after the journal's first `earlier` changes. */
export function tellChanges({ log }: Chat, earlier: number): void {
  const labels = [...new Set(log.state.journal.changes.slice(earlier).map(({ label }) => label))];
  if (labels.length) tell(`Changed: ${listOf(labels, 10)}. See tutti changes, or undo with tutti revert.`, 'dim');
}

export function tellSpending({ log }: Chat): void {
  const spent = spending([...log.state.sessions.values()].map((session) => session.view()));
  if (spent) tell(`This chat so far: ${spent}.`, 'dim');
}
