import { isAbsolute } from 'node:path';
import type { Prompted, RuleFile, SetupProblem } from '../../protocol/setup';
import type { Host } from '../host';
import { describeRoute, type RoleRoute, teamRoutes } from '../models/team-routes';
import { BadLine, messageOf } from '../problem';
import { type Role, roles } from '../roles/roles';
import { clip } from '../wording';
import type { Entry } from './entry';
import { withImports } from './imports';

const LONGEST_ABOUT = 60;

import { hookEntry, serverEntries } from './program-entries';

export interface Inspection {
  agents: Entry[];
  skills: Entry[];
  commands: Entry[];
  rules: Entry[];
  mcpServers: Entry[];
  hooks: Entry[];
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
    problems.unshift({ path: file, line, cause: fault });
  }
  for (const rule of loaded.rules) problems.push(...(await withImports(host, rule)).refused);
  const waiting = trust.waiting().map(({ file, part, effect }) => ({
    path: file,
    cause: `${part} waits for your approval, since it ${effect}.`,
  }));
  return {
    agents: team.map((role) => withRoute(agentEntry(role), routes)),
    skills: loaded.skills.map(promptEntry),
    commands: loaded.commands.map(promptEntry),
    rules: loaded.rules.map(ruleEntry),
    mcpServers: serverEntries(host),
    hooks: loaded.hooks.map(hookEntry),
    skipped: [...loaded.skipped, ...waiting],
    problems,
  };
}

function agentEntry({ name, summary, mode, rights, tools, delegates, category, permissions, origin }: Role): Entry {
  const { file: source = 'built in', from, aliases, notes } = origin ?? {};
  const does = { mode, rights, tools, delegates, category, permissions };
  return { name, source, about: `${mode}, ${rights}`, description: summary, from, aliases, notes, ...does };
}

function promptEntry({ file, text: _text, ...fields }: Prompted): Entry {
  return { ...fields, source: file, about: clip(fields.description, LONGEST_ABOUT) };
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
} as const;

/** As plain text, with what needs attention first. */
export function inspectionText(inspection: Inspection, { paths }: Host): string {
  const label = (file: string): string => (isAbsolute(file) ? paths.label(file) : file);
  const section = (heading: string, lines: string[]): string =>
    [`${heading} (${lines.length})`, ...lines.map((line) => `  ${line}`)].join('\n');
  const lineOf = ({ name, source, about, notes = [] }: Entry): string =>
    [`${name}  ${about}  [${label(source)}]`, ...notes].join('\n      ');
  const problems = inspection.problems.map(({ path, line, cause }) => `${label(path)}:${line}  ${cause}`);
  const skipped = inspection.skipped.map(({ path, cause }) => `${label(path)}  ${cause}`);
  const kinds = Object.keys(HEADINGS) as (keyof typeof HEADINGS)[];
  return [
    section('Problems', problems),
    ...(skipped.length ? [section('Not in use', skipped)] : []),
    ...kinds.map((kind) => section(HEADINGS[kind], inspection[kind].map(lineOf))),
  ].join('\n\n');
}
