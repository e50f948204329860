import { dollars } from '../../src/protocol/spending';
import type { PlanView } from '../../src/protocol/view';
import { dotted } from '../wording';

/** How far a plan has come, and what it has cost if every price is known. */
export function progressOf({ nodes, running: isLive }: PlanView): string {
  const done = nodes.filter(({ state }) => state === 'completed').length;
  const running = nodes.filter(({ state }) => isLive && state === 'running').length;
  const cost = nodes.some(({ cost }) => cost === null) ? 0 : nodes.reduce((sum, { cost }) => sum + (cost ?? 0), 0);
  return dotted(`${done} of ${nodes.length} done`, running > 0 && `${running} running`, cost > 0 && dollars(cost));
}
