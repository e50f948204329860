import path from 'node:path';
import type * as z from 'zod';
import { Problem } from '../../engine/problem';
import { ROLE_NAMES } from '../../engine/roles/roles';
import { RoleSettings, Settings, USER_ONLY_SETTINGS } from '../../engine/settings';
import type { Home } from '../node/home';
import { readJsonObject } from './json-file';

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
  const skipped = USER_ONLY_SETTINGS.filter((key) => key in project);
  for (const key of skipped) delete project[key];

  const layers = [
    checked(readJsonObject(home.configFile), home.configFile),
    checked(editor, 'The "tutti" settings'),
    project,
  ];
  const roles: Settings['roles'] = {};
  for (const layer of layers) {
    for (const [name, role] of Object.entries(layer.roles ?? {})) roles[name] = { ...roles[name], ...role };
  }
  return {
    settings: Settings.parse(Object.assign({}, ...layers, { roles })),
    notices: skipped.map(
      (key) => `${projectFile} sets ${key}, which only you can set, in ${home.configFile}. It was skipped.`,
    ),
  };
}

/** Gives the layer as it was written, with no defaults filled in, or throws with all that is wrong in it. */
function checked({ $schema: _editorHint, ...layer }: Layer, source: string): Layer {
  const faults = (Settings.safeParse(layer).error?.issues ?? []).map(describe);
  for (const name of faults.length ? [] : Object.keys(layer.roles ?? {})) {
    if (!ROLE_NAMES.includes(name)) faults.push(unknown('role', name, ROLE_NAMES));
  }
  if (faults.length) throw new Problem(`${source}: ${faults.join(' ')}`);
  return layer;
}

function describe(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'unrecognized_keys') return `${issue.path.join('.')}: ${issue.message}.`;
  const known = Object.keys(issue.path.length ? RoleSettings.shape : Settings.shape);
  return issue.keys.map((key) => unknown('setting', key, known)).join(' ');
}

function unknown(kind: string, name: string, known: readonly string[]): string {
  const plain = (text: string): string => text.toLowerCase().replace(/^tutti\.|[^a-z]/g, '');
  const meant = known.find((candidate) => plain(candidate) === plain(name));
  return `"${name}" is not a ${kind}. ${meant ? `Write "${meant}".` : `Use one of: ${known.join(', ')}.`}`;
}
