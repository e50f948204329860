import { newId } from '../../protocol/ids';
import type { Rights } from '../../protocol/settings';
import type { Seat } from '../agent/run';
import { Problem } from '../problem';
import { modelOfCategory } from '../roles/categories';
import { delegatesOf, pick, type Role } from '../roles/roles';
import { listOf } from '../wording';
import type { Match } from './matching';

/** How a task says who should do it. */
export interface Wanted {
  agent?: string;
  category?: string;
  needs?: readonly string[];
  /** An earlier child, to go on with its history. */
  taskId?: string;
}

export interface Assignment {
  sessionId: string;
  role: Role;
  model: string;
  why: string;
}

export function callableBy({ role, depth, chat }: Seat): Role[] {
  return delegatesOf(role, depth, chat.host.ports.settings());
}

export function newAssignment(role: Role, why: string, model = role.model): Assignment {
  return { sessionId: newId(role.name), role, model, why };
}

/** Picks the child for a task, or throws a `Problem` that says what there is to choose from. */
export async function assign(parent: Seat, { agent, category, needs, taskId }: Wanted): Promise<Assignment> {
  const callable = callableBy(parent);
  if (taskId) return continuing(parent, taskId, callable);
  const model = category ? modelOfCategory(category, parent.chat.host.ports.settings()) : undefined;
  const onModel = category ? `, on the model of ${category}` : '';
  if (agent || !needs?.length) {
    const role = pick(agent ?? (category ? 'worker' : 'coder'), callable, 'take a task from you');
    return newAssignment(role, (agent ? 'named' : 'the default') + onModel, model);
  }
  const [best] = await matches(parent, needs, callable, parent.rights);
  if (best) return newAssignment(best.role, best.why + onModel, model);
  throw new Problem(noMatch(needs, callable));
}

export async function matches(
  { chat }: Seat,
  needs: readonly string[],
  among: Role[],
  rights: Rights,
): Promise<Match[]> {
  const { rankRoles } = await import('./matching');
  const { gate, degraded } = chat.host;
  return rankRoles(needs, among, {
    rights,
    load: ({ model }) => gate.load(model),
    isDegraded: ({ name, model }) => degraded.has(name, model),
  });
}

export function noMatch(needs: readonly string[], among: Role[]): string {
  const offers = among.map(({ name, capabilities }) => `${name}: ${listOf(capabilities.produces)}`);
  return [`No available agent matches all of: ${needs.join(', ')}. What they can do:`, ...offers].join('\n');
}

function continuing({ chat, sessionId: parentId }: Seat, taskId: string, callable: Role[]): Assignment {
  const children = chat.log.state.childrenOf(parentId);
  const child = children.find(({ id }) => id === taskId);
  if (!child) {
    const known = children.length
      ? `Yours are: ${listOf(children.map(({ id }) => id).reverse())}.`
      : 'You have started none.';
    throw new Problem(`There is no task "${taskId}". ${known} Leave task_id out to start a new one.`);
  }
  const role = pick(child.agent, callable, 'take a task from you');
  return { sessionId: child.id, role, model: (!child.isImported && child.model) || role.model, why: 'continued' };
}
