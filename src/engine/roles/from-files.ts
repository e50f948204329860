import type { Settings } from '../../protocol/settings';
import type { AgentFile, ModelWish } from '../../protocol/setup';
import { standInFor } from '../setup/names';
import { BUILT_IN_ROLES, type RoleRecord } from './built-in';
import { categories } from './categories';

const MOST_STEPS = { subagent: 300, all: 2000, primary: 2000 };

type Wished = RoleRecord & { model?: string };

/** Other tools have no categories, so one that is not known here is only a label. */
export function wishedModel({ model, category }: ModelWish, settings: Settings): ModelWish {
  return { model, category: category && Object.hasOwn(categories(settings), category) ? category : undefined };
}

/** The built-in roles, then the agents in files. One with a built-in role's name takes that role's place. */
export function recordsOf(settings: Settings): Wished[] {
  const own = new Map(settings.agents?.map((agent) => [agent.name, recordOf(agent, settings)]));
  const builtIn = BUILT_IN_ROLES.flatMap((record): Wished[] => {
    const rival = own.get(record.name);
    if (!rival) return [record];
    own.delete(record.name);
    if (rival.mode === 'subagent')
      return record.mode === 'subagent' ? [rival] : [{ ...record, mode: 'primary' }, rival];
    // Who picks the planner as lead counts on its rights, whatever a file says.
    const held = record.mode === 'subagent' || rival.rights === 'read' ? rival : { ...rival, rights: record.rights };
    return rival.mode === 'primary' && record.mode !== 'primary' ? [held, { ...record, mode: 'subagent' }] : [held];
  });
  const all = [...builtIn, ...own.values()];
  return settings.agentRules?.length ? all.map((record) => withAgentRules(record, settings)) : all;
}

function withAgentRules(record: Wished, { agentRules = [] }: Settings): Wished {
  const own = agentRules.filter(({ agent }) => agent === record.name || standInFor(agent) === record.name);
  const permissions = [...own.flatMap(({ rules }) => rules), ...(record.permissions ?? [])];
  return own.length ? { ...record, permissions } : record;
}

function recordOf(agent: AgentFile, settings: Settings): Wished {
  const { name, mode, description, rights, permissions, tools, delegates, skills, aliases } = agent;
  const { model, category } = wishedModel(agent, settings);
  return {
    summary: description,
    category: category ?? (mode === 'subagent' ? 'standard' : 'deep'),
    takesChatModel: !model && !category,
    maxSteps: agent.maxSteps ?? MOST_STEPS[mode],
    capabilities: { takes: [description], produces: aliases, needs: 'read', notFor: [] },
    origin: agent,
    ...{ name, mode, rights, permissions, tools, delegates, skills, model },
  };
}
