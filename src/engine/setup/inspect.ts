import { basename, isAbsolute } from 'node:path';
import { newId } from '../../protocol/ids';
import { Action, type Rule, ruleText } from '../../protocol/permissions';
import type { Prompted, RuleFile, SetupProblem } from '../../protocol/setup';
import { Chat } from '../chat';
import type { Host } from '../host';
import { describeRoute, type RoleRoute, teamRoutes } from '../models/team-routes';
import { BadLine, messageOf } from '../problem';
import { type Role, roles } from '../roles/roles';
import { clip } from '../wording';
import { commandsOf } from './commands';
import type { Entry } from './entry';
import { withImports } from './imports';

import { hookEntry, serverEntries } from './program-entries';

const LONGEST_ABOUT = 60;

interface Inspection {
  agents: Entry[];
  skills: Entry[];
  commands: Entry[];
  rules: Entry[];
  mcpServers: Entry[];
  hooks: Entry[];
  permissions: Entry[];
  skipped: Omit<SetupProblem, 'line'>[];
  problems: SetupProblem[];
}

/** What is loaded and from where, and what is not and why. It starts nothing, and works with broken settings. */
export async function inspect(host: Host): Promise<Inspection> {
  const { setup, settings, trust } = host.ports;
  setup.refresh();
  const loaded = setup.current();
  const problems = [...loaded.problems];
  let team: Role[] = [];
  let routes: RoleRoute[] = [];
  try {
    team = roles(settings());
    routes = teamRoutes(host.models, settings());
  } catch (error) {
    const { file = 'settings', line = 1, fault = messageOf(error) } = error instanceof BadLine ? error : {};
    if (!problems.some((known) => known.path === file && known.cause === fault))
      problems.unshift({ path: file, line, cause: fault });
  }
  // With settings that cannot be read, nothing can be said of what may be imported.
  const rules = team.length ? new Chat(newId('chat'), host).pathRules() : undefined;
  for (const rule of loaded.rules) problems.push(...(rules ? (await withImports(host, rule, rules)).refused : []));
  const waiting = trust.waiting().map(({ file, part, effect }) => ({
    path: file,
    cause: `${part} waits for your approval, since it ${effect}.`,
  }));
  return {
    agents: team.map((role) => withRoute(agentEntry(role), routes)),
    skills: loaded.skills.map(promptEntry),
    commands: commandsOf(loaded)
      .commands.filter((command) => !('forUser' in command))
      .map(promptEntry),
    rules: loaded.rules.map(ruleEntry),
    mcpServers: serverEntries(host),
    hooks: loaded.hooks.map(hookEntry),
    permissions: permissionEntries(loaded.permissions),
    skipped: [...loaded.skipped, ...waiting],
    problems,
  };
}

function agentEntry({ name, summary, mode, rights, tools, delegates, category, permissions, origin }: Role): Entry {
  const { file: source = 'built in', from, aliases, notes } = origin ?? {};
  const does = { mode, rights, tools, delegates, category, permissions };
  return { name, source, about: `${mode}, ${rights}`, description: summary, from, aliases, notes, ...does };
}

/** One for each file. */
function permissionEntries(all: Rule[]): Entry[] {
  return [...new Set(all.map(({ source = '' }) => source))].map((source) => {
    const rules = [...new Set(all.filter((rule) => rule.source === source).map(ruleText))];
    const counts = Action.options.map(
      (action) => `${rules.filter((rule) => rule.startsWith(action)).length} ${action}`,
    );
    return { name: basename(source), source, about: counts.join(', '), rules };
  });
}

function promptEntry(prompted: Prompted): Entry {
  const { name, file, description } = prompted;
  const keys = (Object.keys(prompted) as (keyof Prompted)[]).filter((key) => key !== 'file' && key !== 'text');
  const fields = Object.fromEntries(keys.map((key) => [key, prompted[key]]));
  return { ...fields, name, source: file, about: clip(description, LONGEST_ABOUT) };
}

function withRoute(agent: Entry, routes: RoleRoute[]): Entry {
  const route = routes.find(({ role }) => role === agent.name);
  return route ? { ...agent, ...route, notes: [describeRoute(route), ...(agent.notes ?? [])] } : agent;
}

function ruleEntry({ name, file, from, scope, globs, description, notes }: RuleFile): Entry {
  const when = { always: 'always', files: globs.join(', '), described: 'on demand', manual: `as @${name}` };
  return { name, source: file, about: when[scope], from, scope, globs, description, notes };
}

const HEADINGS = {
  rules: 'Rules',
  agents: 'Agents',
  skills: 'Skills',
  commands: 'Commands',
  mcpServers: 'MCP servers',
  hooks: 'Hooks',
  permissions: 'Imported permissions',
} as const;

interface Section {
  heading: string;
  needsAttention: boolean;
  /** `label` is the file as people read it, unless the name already is. */
  rows: { name: string; about: string; label?: string; notes: string[]; file: string; line?: number }[];
}

/** For people, with what needs attention first. */
export function sectionsOf(inspection: Inspection, { paths }: Host): Section[] {
  const label = (file: string): string => (isAbsolute(file) ? paths.label(file) : file);
  const faults = (heading: string, all: (Inspection['skipped'][number] & { line?: number })[]): Section => ({
    heading,
    needsAttention: true,
    rows: all.map(({ path: file, line, cause }) => {
      return { name: label(file) + (line ? `:${line}` : ''), about: cause, notes: [], file, line };
    }),
  });
  const loaded = (Object.keys(HEADINGS) as (keyof typeof HEADINGS)[]).map((kind) => ({
    heading: HEADINGS[kind],
    needsAttention: false,
    rows: inspection[kind].map(({ name, about, source: file, notes = [] }) => ({
      name,
      about,
      label: label(file),
      notes,
      file,
    })),
  }));
  const skipped = inspection.skipped.length ? [faults('Not in use', inspection.skipped)] : [];
  return [faults('Problems', inspection.problems), ...skipped, ...loaded];
}

export function inspectionText(inspection: Inspection, host: Host): string {
  const sections = sectionsOf(inspection, host).map(({ heading, rows }) => {
    const lines = rows.map(({ name, about, label, notes }) =>
      [`  ${name}  ${about}${label ? `  [${label}]` : ''}`, ...notes].join('\n      '),
    );
    return [`${heading} (${rows.length})`, ...lines].join('\n');
  });
  return sections.join('\n\n');
}
