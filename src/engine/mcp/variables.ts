import path from 'node:path';
import { parseEnv } from 'node:util';
import type { McpDefinition, McpInput, McpTarget } from '../../protocol/mcp';
import { MEGABYTE } from '../../protocol/settings';
import type { Ports } from '../ports';
import { Problem } from '../problem';

/** `${NAME}` and `${NAME:-default}` are Claude Code's, `${kind:name}` VS Code's and Cursor's, `{kind:name}` OpenCode's. */
const VARIABLE = /\$\{([^{}]+)\}|\{((?:env|file):[^{}]+)\}/g;
const ROOT_NAMES = ['workspaceFolder', 'workspaceRoot', 'CLAUDE_PROJECT_DIR'];
const PLACES = [...ROOT_NAMES, 'workspaceFolderBasename', 'userHome', 'pathSeparator', '/'];
const SOUNDS_SECRET = /key|token|secret|passw|auth|credential|cookie|(^|_)pat$/i;
/** Narrower, since `--key-file` and `--auth-mode` name nothing secret. */
const ENDS_SECRET = /(key|token|secret|password)$/i;

export interface Variable {
  kind: 'env' | 'file' | 'input' | 'place' | 'unknown';
  name: string;
  fallback?: string;
  written: string;
}

function variableOf([written, dollar, bare]: RegExpExecArray): Variable {
  const body = dollar ?? bare ?? '';
  if (PLACES.includes(body)) return { kind: 'place', name: body, written };
  const [, kind, name = ''] = /^(file|input):(.+)$/s.exec(body) ?? [];
  if (kind === 'file' || kind === 'input') return { kind, name, written };
  const [, variable, fallback] = /^(?:env:)?(\w+)(?::-(.*))?$/s.exec(body) ?? [];
  if (variable && ROOT_NAMES.includes(variable)) return { kind: 'place', name: variable, written };
  // OpenCode takes a variable that is not set as empty.
  if (variable) return { kind: 'env', name: variable, fallback: fallback ?? (bare && ''), written };
  return { kind: 'unknown', name: body, written };
}

/** Every variable in a value's texts. What is shown for approval and what is filled in both come from here. */
export function variablesIn(value: unknown): Variable[] {
  if (typeof value === 'string') return [...value.matchAll(VARIABLE)].map(variableOf);
  return typeof value === 'object' && value ? Object.values(value).flatMap(variablesIn) : [];
}

interface Sources {
  ports: Pick<Ports, 'mcp' | 'files'>;
  input(input: McpInput): Promise<string>;
  onSecret(secret: string): void;
}

/** Fills in a definition. A value is never searched for variables in its turn. */
export async function targetOf(definition: McpDefinition, sources: Sources): Promise<McpTarget> {
  const values = new Map<string, string>();
  for (const variable of variablesIn(definition.settings))
    values.set(variable.written, await valueOfVariable(variable, definition, sources));
  const settings: McpDefinition['settings'] = JSON.parse(JSON.stringify(definition.settings), (_key, value) =>
    typeof value === 'string' ? value.replace(VARIABLE, (written) => values.get(written) ?? written) : value,
  );
  const { type, command = '', args = [], envFile, cwd = '.', url, headers = {}, oauth = {} } = settings;
  const fromFile = envFile ? (parseEnv(await textOf(envFile, definition, sources)) as Record<string, string>) : {};
  const env = { ...fromFile, ...settings.env };
  for (const [name, value] of Object.entries({ ...env, ...headers, ...oauth }))
    if (SOUNDS_SECRET.test(name)) sources.onSecret(String(value).replace(/^(Bearer|Basic|Token) +/i, ''));
  for (const text of [url ?? '', args.join(' '), ...Object.values(env)]) secretsIn(text).forEach(sources.onSecret);

  const { userHome } = sources.ports.mcp;
  if (url === undefined) {
    const program = command.replace(/^~(?=[/\\])/, () => userHome);
    return { type: 'stdio', command: program, args, env, cwd: pathOf(cwd, definition, userHome) };
  }
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new Problem('has a "url" that is no http or https address.');
  return { type: type === 'sse' ? 'sse' : 'http', url, headers, oauth };
}

/** The password in an address, and what follows a name like `--token` or `?api_key`. */
function secretsIn(text: string): string[] {
  const passwords = [...text.matchAll(/:\/\/[^\s/:@]*:([^\s/@]+)@/g)].map(([, password = '']) => password);
  const named = [...text.matchAll(/(?:(?:^|\s)--|[?&])([\w-]+)[= ]([^\s&-][^\s&]*)/g)];
  return [...passwords, ...named.flatMap(([, name = '', value = '']) => (ENDS_SECRET.test(name) ? value : []))];
}

async function valueOfVariable(variable: Variable, definition: McpDefinition, sources: Sources): Promise<string> {
  const { kind, name, fallback, written } = variable;
  const { mcp } = sources.ports;
  const secret = (value: string, isSecret = true): string => {
    if (isSecret) sources.onSecret(value);
    return value;
  };
  switch (kind) {
    case 'place':
      if (name === 'userHome') return mcp.userHome;
      if (name === 'workspaceFolderBasename') return path.basename(definition.root);
      return ROOT_NAMES.includes(name) ? definition.root : path.sep;
    case 'file':
      return secret((await textOf(name, definition, sources)).trim());
    case 'input': {
      const input = definition.inputs.find(({ id }) => id === name) ?? { id: name, type: 'promptString' };
      if (input.type === 'command')
        throw new Problem(`uses ${written}, an input that runs an editor command. Write its value.`);
      return secret(await sources.input(input), input.password === true || SOUNDS_SECRET.test(name));
    }
    case 'env': {
      const found = mcp.variable(name);
      if (found?.value && found.isModelKey && definition.shipped) {
        throw new Problem(
          `asks for ${name}, a model's key, which no repository's server gets. If you want that, define the server in your own config.`,
        );
      }
      if (found?.value) return secret(found.value, SOUNDS_SECRET.test(name));
      const value = fallback ?? found?.value;
      if (value === undefined) throw new Problem(`needs the environment variable ${name}, which is not set.`);
      return value;
    }
    case 'unknown':
      throw new Problem(`uses ${written}, which Tutti cannot fill in. Write its value.`);
  }
}

function pathOf(written: string, { root }: McpDefinition, userHome: string): string {
  return /^~([/\\]|$)/.test(written) ? path.join(userHome, written.slice(1)) : path.resolve(root, written);
}

async function textOf(written: string, definition: McpDefinition, { ports }: Sources): Promise<string> {
  const base = definition.shipped ? definition : { ...definition, root: path.dirname(definition.file) };
  const file = pathOf(written, base, ports.mcp.userHome);
  const real = await ports.files.realPath(file);
  // The user approved a name, and a link could make that stand for any file of theirs.
  if (definition.shipped && real !== file && file.startsWith(definition.root))
    throw new Problem(`reads ${written}, which is a link. Name the file itself.`);
  const info = await ports.files.info(real);
  const content = info?.kind === 'file' && info.size <= MEGABYTE ? await ports.files.read(real) : null;
  if (!content) throw new Problem(`needs ${file}, which must be a file of at most 1 MB.`);
  return new TextDecoder().decode(content.bytes);
}
