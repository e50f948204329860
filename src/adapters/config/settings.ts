import path from 'node:path';
import { MCP_PREFIX } from '../../engine/mcp/names';
import type { Trust } from '../../engine/ports/setup';
import { BadLine, Problem } from '../../engine/problem';
import { ROLE_NAMES, roles } from '../../engine/roles/roles';
import { ROLE_TOOLS, RULE_TOOLS } from '../../engine/tools/catalogue';
import type { Rule } from '../../protocol/permissions';
import { Settings } from '../../protocol/settings';
import type { Setup } from '../../protocol/setup';
import type { Home } from '../node/home';
import { lineOfKey, readIfThere, readJsonObject } from './json-file';
import { faultsOf, unknown } from './mistakes';
import { consentOf, takeInProviders } from './model-settings';
import { dropUntrusted, type Layer, withSources } from './project-layer';
import { ConfigFile } from './schemas';

/** Later wins: the defaults, the user's `config.json`, the editor's settings, its workspace's, the project's `config.json`. */
export function loadSettings(
  home: Home,
  root: string | undefined,
  trust: Trust,
  { agents, agentRules, problems }: Setup,
  editor: Layer = {},
  workspace: Layer = {},
): Settings {
  const broken = problems.find(({ stopsRuns }) => stopsRuns);
  if (broken) throw new BadLine(broken.path, broken.line, broken.cause);
  const roleNames = [...ROLE_NAMES, ...agents.map(({ name }) => name)];
  const checked = (layer: Layer, source: string): Layer => checkedLayer(layer, source, roleNames);
  const projectFile = root ? path.join(root, '.tutti', 'config.json') : home.configFile;
  // With the home folder open as the workspace, the two files are one, and it is the user's.
  const project = projectFile === home.configFile ? {} : checked(readJsonObject(projectFile), projectFile);
  dropUntrusted(project, projectFile, trust);

  const user = checked(readJsonObject(home.configFile), home.configFile);
  const own = overlay(user, checked(editor, 'The "tutti" settings'));
  const shipped = [checked(workspace, 'The workspace\'s "tutti" settings'), project];
  const settings: Settings = {
    ...Settings.parse([consentOf(own), own, ...shipped].reduce(overlay)),
    agents,
    agentRules,
  };
  takeInProviders(settings);
  const sourced = [
    withSources(user, home.configFile),
    withSources(editor, 'the setting tutti.permissions'),
    withSources(project, '.tutti/config.json', root),
  ].reduce(overlay) as Partial<Settings>;
  // The schema takes no source from a file, so that a repository cannot pass its rules off as the user's.
  settings.permissions = sourced.permissions ?? [];
  for (const [name, role] of Object.entries(settings.roles)) {
    if (role.permissions) role.permissions = sourced.roles?.[name]?.permissions;
  }
  // A role that names an unknown category is found out here, and not in the middle of a run.
  roles(settings);
  return settings;
}

function isLayer(value: unknown): value is Layer {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Objects merge key by key, rules are added to those below, and anything else is replaced. */
function overlay(lower: Layer, upper: Layer): Layer {
  const entries = Object.entries(upper).map(([key, value]) => {
    const below = lower[key];
    if (key === 'permissions' && Array.isArray(below)) return [key, below.concat(value)];
    return [key, isLayer(below) && isLayer(value) ? overlay(below, value) : value];
  });
  return { ...lower, ...Object.fromEntries(entries) };
}

/** Gives the layer as it was written, with no defaults filled in, or throws with all that is wrong in it. */
function checkedLayer({ $schema: _editorHint, ...layer }: Layer, source: string, roleNames: string[]): Layer {
  if (!Object.keys(layer).length) return layer;
  const { data, error } = ConfigFile.safeParse(layer);
  const faults = (error?.issues ?? []).flatMap(faultsOf);
  faults.push(...unknownInRules(data?.permissions).map((cause) => ({ keys: ['permissions'], cause })));
  for (const [name, { tools = [], delegates = [], permissions }] of Object.entries(data?.roles ?? {})) {
    const ownTools = tools.filter((tool) => !tool.includes(MCP_PREFIX));
    const causes = [
      ...unknown('role', [name, ...delegates], roleNames),
      ...unknown('tool', ownTools, ROLE_TOOLS),
      ...unknownInRules(permissions),
    ];
    faults.push(...causes.map((cause) => ({ keys: ['roles', name], cause })));
  }
  const [first] = faults;
  const causes = faults.map(({ cause }) => cause).join(' ');
  if (first && path.isAbsolute(source))
    throw new BadLine(source, lineOfKey(readIfThere(source).text, first.keys), causes);
  if (first) throw new Problem(`${source}: ${causes}`);
  const { mcpServers: _servers, hooks: _hooks, ...settings } = layer;
  return settings;
}

/** A denial for a tool that does not exist would silently protect nothing. */
function unknownInRules(rules: readonly Rule[] = []): string[] {
  const names = rules.map(({ tool }) => tool.toLowerCase());
  return unknown(
    'tool',
    names.filter((name) => !name.includes('*') && !name.startsWith(MCP_PREFIX)),
    RULE_TOOLS,
  );
}
