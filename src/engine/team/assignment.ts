import { PLAIN_CHOICES } from '../../protocol/choices';
import { newId } from '../../protocol/ids';
import type { Rights } from '../../protocol/settings';
import type { ChatParts, Seat } from '../agent/run';
import { beforeStep } from '../hooks/around-calls';
import { taskCall } from '../hooks/claude-calls';
import type { Route } from '../models/routing';
import { judgeTask, settle } from '../permissions/permit';
import { Rulebook } from '../permissions/rulebook';
import { Problem } from '../problem';
import { delegatesOf, pick, type Role } from '../roles/roles';
import { skillsOf } from '../setup/skills';
import { listOf } from '../wording';
import type { Match } from './matching';

/** How a task says who should do it. */
interface Wanted {
  agent?: string;
  category?: string;
  needs?: readonly string[];
  /** An earlier child, to go on with its history. */
  taskId?: string;
}

interface Order {
  callId?: string;
  brief: string;
  /** The agent that the call named, with which hooks have seen it already. */
  shownFor?: string;
}

export interface Assignment extends Route {
  sessionId: string;
  role: Role;
  why: string;
  /** The child had this task when its host died. */
  resumed?: boolean;
}

function delegatesAt({ role, depth, chat }: Seat): Role[] {
  return delegatesOf(role, depth, chat.host.ports.settings());
}

export function callableBy(seat: Seat): Role[] {
  return new Rulebook(seat).undenied('task', delegatesAt(seat));
}

/** Where a role would run in this chat. The author, whose work a critic reviews, is whoever changed a file last. */
export function routeIn({ host, log: { state } }: ChatParts, role: Role, category?: string): Route {
  const chatModel = state.configured.model ?? '';
  const author = state.sessions.get(state.journal.changes.at(-1)?.sessionId ?? '')?.model ?? chatModel;
  const wished = role.takesChatModel && chatModel ? { ...role, model: chatModel } : role;
  return host.models.route(wished, { chatModel, category, author });
}

export function newAssignment(chat: ChatParts, role: Role, why: string, category?: string): Assignment {
  return { ...routeIn(chat, role, category), sessionId: newId(role.name), role, why };
}

/** Picks the child for a task, or throws a `Problem` that says what there is to choose from. */
export async function assign(parent: Seat, wanted: Wanted, order: Order): Promise<Assignment> {
  const assignment = await choose(parent, wanted);
  await permitTask(parent, assignment.role.name, order);
  return assignment;
}

/** Has the hooks and the rules judge a task for this role, or throws a `Refusal`. */
export async function permitTask(parent: Seat, role: string, { callId = '', brief, shownFor }: Order): Promise<void> {
  const hook = shownFor === role ? undefined : await beforeStep(parent, callId, taskCall(role, brief));
  const asked = hook?.action === 'ask' ? [hook] : [];
  await settle(parent, { kind: 'task', subject: role }, () => [judgeTask(parent, role), ...asked]);
}

/** As `assign`, but nobody is asked yet. */
export async function choose(parent: Seat, { agent, category, needs, taskId }: Wanted): Promise<Assignment> {
  // A role that is named and denied gets as far as the refusal that gives the rule.
  const callable = needs?.length && !agent ? callableBy(parent) : delegatesAt(parent);
  if (taskId) return continuing(parent, taskId, callable);
  const onModel = category ? `, on the model of ${category}` : '';
  if (agent || !needs?.length) {
    const role = pick(agent ?? (category ? 'worker' : 'coder'), callable, 'take a task from you');
    return newAssignment(parent.chat, role, (agent ? PLAIN_CHOICES.named : PLAIN_CHOICES.unnamed) + onModel, category);
  }
  const [best] = await matches(parent, needs, callable, parent.rights);
  if (best) return newAssignment(parent.chat, best.role, best.why + onModel, category);
  throw new Problem(noMatch(needs, callable));
}

export async function matches(seat: Seat, needs: readonly string[], among: Role[], rights: Rights): Promise<Match[]> {
  const { chat } = seat;
  const { rankWithSkills } = await import('./matching');
  const { gate, degraded } = chat.host;
  return rankWithSkills(needs, among, skillsOf(seat), {
    rights,
    load: (role) => gate.load(routeIn(chat, role).model),
    isDegraded: (role) => degraded.has(role.name, routeIn(chat, role).model),
  });
}

export function noMatch(needs: readonly string[], among: Role[]): string {
  const offers = among
    .filter(({ origin }) => !origin)
    .map(({ name, capabilities }) => `${name}: ${listOf(capabilities.produces)}`);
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
  return { ...routeOfChild(chat, child.id, role), sessionId: child.id, role, why: 'continued from its earlier task' };
}

/** A child keeps the model that it had, whose cache holds its history. */
export function routeOfChild(chat: ChatParts, sessionId: string, role: Role): Route {
  const { model, effort, chosenBy, isImported } = chat.log.state.session(sessionId);
  const usual = routeIn(chat, role);
  if (!model || isImported) return usual;
  const kept = routeIn(chat, { ...role, model, effort });
  return kept.model === model ? { ...kept, chosenBy } : usual;
}
