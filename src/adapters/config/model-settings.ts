import fs from 'node:fs';
import { applyEdits, modify } from 'jsonc-parser';
import { Problem } from '../../engine/problem';
import type { ProviderSettings } from '../../protocol/models';
import type { Settings } from '../../protocol/settings';
import { permissionsOf, statOf, writeAtomically } from '../node/disk';
import { keepFromChildren } from '../node/environment';
import { type Home, makePrivateFolder } from '../node/home';
import { BUILT_IN_PROVIDERS, EDITOR_PROVIDER } from '../providers/built-in';
import { jsonObjectOf, readIfThere } from './json-file';

type Written = Partial<Pick<Settings, 'model' | 'roles' | 'categories'>>;

/** A layer that enters in `models` each model that this one names. To name a model is the user's consent to it. */
export function consentOf({ model, roles = {}, categories = {} }: Written): Pick<Settings, 'models'> {
  const links = Object.values(roles).flatMap(({ fallback = [] }) => fallback);
  const choices = [{ model }, ...Object.values(roles), ...Object.values(categories), ...links];
  const names = choices.flatMap((choice) => (typeof choice === 'string' ? choice : (choice.model ?? [])));
  return { models: Object.fromEntries(names.map((name) => [name, {}])) };
}

/** Checks the providers, and keeps their keys from every program that starts from now on. */
export function takeInProviders({ providers }: Settings): void {
  const builtIn = [...Object.keys(BUILT_IN_PROVIDERS), EDITOR_PROVIDER];
  for (const { keyEnvs } of Object.values(BUILT_IN_PROVIDERS)) keyEnvs.forEach(keepFromChildren);
  for (const [name, { baseUrl, apiKeyEnv }] of Object.entries(providers)) {
    if (apiKeyEnv) keepFromChildren(apiKeyEnv);
    if (!baseUrl && !builtIn.includes(name))
      throw new Problem(`providers.${name} needs a baseUrl, since it is none of: ${builtIn.join(', ')}.`);
  }
}

/** Adds to a provider's entry in the user's `config.json`, or removes it, and gives whether it had one. Comments stay. */
export function saveProvider(home: Home, name: string, own: ProviderSettings | undefined): boolean {
  const written = readIfThere(home.configFile);
  const { providers = {} } = jsonObjectOf(written) as Partial<Settings>;
  const wasListed = Object.hasOwn(providers, name);
  const changes: [string[], unknown][] =
    own && wasListed ? Object.entries(own).map(([key, value]) => [[name, key], value]) : [[[name], own]];
  if (!changes.length || (!own && !wasListed)) return wasListed;
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const text = changes.reduce(
    (before, [keys, value]) => applyEdits(before, modify(before, ['providers', ...keys], value, { formattingOptions })),
    written.text,
  );
  makePrivateFolder(home.folder);
  // The file is often a link into the user's dotfiles.
  const file = fs.existsSync(written.file) ? fs.realpathSync(written.file) : written.file;
  const stat = statOf(file);
  const hasCrlf = stat && fs.readFileSync(file).includes('\r\n');
  writeAtomically(
    file,
    { bytes: Buffer.from(hasCrlf ? text.replaceAll('\n', '\r\n') : text), mode: stat && permissionsOf(stat) },
    stat,
  );
  return wasListed;
}
