// Short ways to script a plan.
import fs from 'node:fs';
import path from 'node:path';
import { planView } from '../../../src/engine/plans/plan-views';
import { call, calls } from '../../support/model-server';
import { startTeam } from '../team/driving';

/** A node whose agent's turns are under the key `NODE-id.` */
export const node = (id, more = {}) => ({ id, description: `NODE-${id}.`, ...more });
export const plan = (tasks, more = {}) => call('parallel_tasks', { tasks, ...more });

/** A chat whose lead runs this plan. `turns` are by node id, and `then` are the lead's later turns. */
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
