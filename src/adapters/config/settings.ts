import path from 'node:path';
import type * as z from 'zod';
import { Problem } from '../../engine/problem';
import { ROLE_NAMES, roles } from '../../engine/roles/roles';
import { TOOL_NAMES } from '../../engine/tools/catalogue';
import { Settings, USER_ONLY_ROLE_SETTINGS, USER_ONLY_SETTINGS } from '../../protocol/settings';
import type { Home } from '../node/home';
import { readJsonObject } from './json-file';
import { configSchema } from './schemas';

export interface LoadedSettings {
  settings: Settings;
  /** What was skipped, and why. */
  notices: string[];
}

type Layer = Record<string, unknown>;

/** Later wins: the defaults, the user's `config.json`, the editor's settings, the project's `config.json`. */
export function loadSettings(home: Home, root: string | undefined, editor: Layer = {}): LoadedSettings {
  const projectFile = root ? path.join(root, '.tutti', 'config.json') : home.configFile;
  // With the home folder open as the workspace, the two files are one, and it is the user's.
  const project = projectFile === home.configFile ? {} : checked(readJsonObject(projectFile), projectFile);
  const skipped = USER_ONLY_SETTINGS.filter((key) => key in project).map(String);
  for (const key of skipped) delete project[key];
  for (const [name, role] of Object.entries<Layer>((project.roles ?? {}) as Record<string, Layer>)) {
    for (const key of USER_ONLY_ROLE_SETTINGS.filter((field) => field in role)) {
      skipped.push(`roles.${name}.${key}`);
      delete role[key];
    }
  }

  const layers = [
    checked(readJsonObject(home.configFile), home.configFile),
    checked(editor, 'The "tutti" settings'),
    project,
  ];
  const settings = Settings.parse(layers.reduce(overlay));
  // A role that names an unknown category is found out here, and not in the middle of a run.
  roles(settings);
  return {
    settings,
    notices: skipped.map(
      (key) => `${projectFile} sets ${key}, which only you can set, in ${home.configFile}. It was skipped.`,
    ),
  };
}

function isLayer(value: unknown): value is Layer {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Objects merge key by key; anything else is replaced. */
function overlay(lower: Layer, upper: Layer): Layer {
  const entries = Object.entries(upper).map(([key, value]) => {
    const below = lower[key];
    return [key, isLayer(below) && isLayer(value) ? overlay(below, value) : value];
  });
  return { ...lower, ...Object.fromEntries(entries) };
}

/** Gives the layer as it was written, with no defaults filled in, or throws with all that is wrong in it. */
function checked({ $schema: _editorHint, ...layer }: Layer, source: string): Layer {
  if (!Object.keys(layer).length) return layer;
  const { data, error } = Settings.safeParse(layer);
  const faults = (error?.issues ?? []).map(describe);
  for (const [name, { tools = [], delegates = [] }] of Object.entries(data?.roles ?? {})) {
    faults.push(...unknown('role', [name, ...delegates], ROLE_NAMES), ...unknown('tool', tools, TOOL_NAMES));
  }
  if (faults.length) throw new Problem(`${source}: ${faults.join(' ')}`);
  return layer;
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'unrecognized_keys') return `${issue.path.join('.')}: ${issue.message}.`;
  type Node = { properties?: Record<string, Node>; additionalProperties?: Node };
  const holder = issue.path.reduce<Node>(
    (node, key) => node.properties?.[String(key)] ?? node.additionalProperties ?? {},
    configSchema() as Node,
  );
  return unknown(
    issue.path.length ? `setting of ${issue.path.join('.')}` : 'setting',
    issue.keys,
    Object.keys(holder.properties ?? {}),
  ).join(' ');
}

function unknown(kind: string, names: readonly string[], known: readonly string[]): string[] {
  const plain = (text: string): string => text.toLowerCase().replace(/^tutti\.|[^a-z]/g, '');
  return names
    .filter((name) => !known.includes(name))
    .map((name) => {
      const meant = known.find((candidate) => plain(candidate) === plain(name));
      return `"${name}" is not a ${kind}. ${meant ? `Write "${meant}".` : `Use one of: ${known.join(', ')}.`}`;
    });
}
