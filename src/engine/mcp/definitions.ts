import * as z from 'zod';
import { isObject } from '../../protocol/json';
import { type McpDefinition, McpInput, McpServerSettings } from '../../protocol/mcp';
import type { Shipped } from '../../protocol/trust';
import { Problem } from '../problem';
import { listOf } from '../wording';
import { serverName } from './names';
import { type Variable, variablesIn } from './variables';

type Json = Record<string, unknown>;
type Origin = Pick<McpDefinition, 'file' | 'root' | 'shipped'>;

const TYPES: Record<string, string> = { local: 'stdio', remote: 'http', streamablehttp: 'http' };

/** People write ports and flags as numbers and booleans. */
function asTexts(value: unknown): unknown {
  const text = (part: unknown): unknown =>
    typeof part === 'number' || typeof part === 'boolean' ? String(part) : part;
  if (Array.isArray(value)) return value.map(text);
  if (!isObject(value)) return value ?? undefined;
  return Object.fromEntries(Object.entries(value).flatMap(([key, part]) => (part === null ? [] : [[key, text(part)]])));
}

/** Any tool's entry in Tutti's own form. Keys that mean nothing here, such as another tool's auto-approval, fall away. */
function translated(entry: Json): Json {
  const [command, ...words] = [entry.command].flat();
  const type = typeof entry.type === 'string' ? entry.type.toLowerCase().replace(/[-_\s]/g, '') : entry.type;
  const signIn = entry.oauth ?? entry.auth;
  const scope = isObject(signIn) ? (signIn.scope ?? signIn.scopes) : undefined;
  return {
    type: TYPES[String(type)] ?? type,
    command,
    args: asTexts(words.length ? [...words, ...[entry.args ?? []].flat()] : entry.args),
    env: asTexts(entry.env ?? entry.environment),
    envFile: entry.envFile,
    cwd: entry.cwd,
    url: entry.url ?? entry.serverUrl,
    headers: asTexts(entry.headers),
    oauth: isObject(signIn)
      ? {
          clientId: signIn.clientId ?? signIn.CLIENT_ID,
          clientSecret: signIn.clientSecret ?? signIn.CLIENT_SECRET,
          scope: Array.isArray(scope) ? scope.join(' ') : scope,
          callbackPort: signIn.callbackPort,
        }
      : signIn === false
        ? false
        : undefined,
    timeout: entry.timeout ? Number(entry.timeout) : undefined,
    disabled: entry.disabled === true || entry.enabled === false || undefined,
  };
}

/** Reads one server, as any of the tools writes it, or throws a `Problem`. `inputs` are its file's. */
export function definitionOf(written: string, entry: unknown, inputs: unknown, origin: Origin): McpDefinition {
  const fault = (cause: string): Problem => new Problem(`The MCP server "${written}" ${cause}`);
  if (!isObject(entry)) throw fault('must be an object with a "command" or a "url".');
  const { data: settings, error } = McpServerSettings.safeParse(translated(entry));
  if (!settings)
    throw fault(`has a bad ${error.issues.map(({ path, message }) => `"${path.join('.')}": ${message}.`).join(' ')}`);
  const { command, url, type, disabled } = settings;
  if (!disabled && (command === undefined) === (url === undefined)) throw fault('needs either a "command" or a "url".');
  if (!disabled && type && (type === 'stdio') !== (url === undefined))
    throw fault(`has the type "${entry.type}", which needs a ${type === 'stdio' ? '"command"' : '"url"'}.`);
  const used = variablesIn(settings).filter(({ kind }) => kind === 'input');
  const declared = z.array(McpInput.optional().catch(undefined)).catch([]).parse(inputs);
  return {
    name: serverName(written),
    ...origin,
    settings,
    inputs: declared.flatMap((input) => (input && used.some(({ name }) => name === input.id) ? input : [])),
  };
}

const GIVEN: Partial<Record<Variable['kind'], (name: string) => string>> = {
  env: (name) => `your environment variable ${name}`,
  file: (name) => `the contents of ${name}`,
  input: (name) => `what you enter for "${name}"`,
};

/** What the user approves of a repository's server. It spells out all of theirs that the server would be given. */
export function forApproval({ name, file, settings, inputs }: McpDefinition): Shipped {
  const given = new Set(variablesIn(settings).flatMap((variable) => GIVEN[variable.kind]?.(variable.name) ?? []));
  if (settings.envFile) given.add(`the contents of ${settings.envFile}`);
  const [does, gives] = settings.url ? [`connects to ${settings.url}`, 'sends'] : ['starts a program', 'gives'];
  return {
    file,
    part: `MCP server "${name}"`,
    effect: given.size ? `${does}, and ${gives} it ${listOf([...given], Infinity)}` : does,
    content: JSON.stringify({ ...settings, inputs: inputs.length ? inputs : undefined }, null, 2),
  };
}
