// Short ways to script a plan.
import fs from 'node:fs';
import path from 'node:path';
import { planView } from '../../../src/engine/plans/plan-views';
import { call, calls } from '../../support/model-server';
import { startTeam, use } from '../team/driving';

/** A node whose agent's turns are under the key `NODE-id.` */
export const node = (id, more = {}) => ({ id, description: `NODE-${id}.`, ...more });
export const after = (id, ...depends_on) => node(id, { depends_on });
export const plan = (tasks, more = {}) => call('parallel_tasks', { tasks, ...more });

/** A turn in which the lead changes the plan that it was last told of. */
export const changing = (change) => (request) => {
  const plan_id = [...JSON.stringify(request.body.messages).matchAll(/plan_id (plan_\w+)/g)].at(-1)[1];
  return calls(use('change_plan', { plan_id, ...change }));
};

/** A failure of the model that no retry gets past, and a turn that never comes. */
export const FAILS = { status: 400 };
export const never = (_cause = undefined) => new Promise(() => {});

/** A chat whose lead runs this plan. `turns` are by node id, and `later` are the lead's later turns. */
export async function startPlan(tasks, turns, { verify = undefined, later = [], lead = {}, ...options } = {}) {
  const script = {
    LEAD: [calls(plan(tasks, { verify, ...lead })), ...later],
    ...Object.fromEntries(Object.entries(turns).map(([id, own]) => [`NODE-${id}.`, own])),
  };
  const world = await startTeam(script, options);
  const { state } = world.chat.log;
  const view = () => planView(state, [...state.plans.all.values()].at(-1));
  return {
    ...world,
    view,
    states: () => Object.fromEntries(view().nodes.map(({ id, state }) => [id, state])),
    outputsOf: (id) => world.resultsOf(`NODE-${id}.`),
    asked: (id) => world.requestsOf(`NODE-${id}.`),
  };
}

export function copiesIn(home) {
  const folder = path.join(home, 'copies');
  return fs.existsSync(folder) ? fs.readdirSync(folder) : [];
}
