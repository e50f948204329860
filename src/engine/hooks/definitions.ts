import { createHash } from 'node:crypto';
import path from 'node:path';
import * as z from 'zod';
import { type Hook, HookCommand, HookEvent } from '../../protocol/hooks';
import type { Shipped } from '../../protocol/trust';
import { rulesOfClaude } from '../permissions/claude-rules';
import { messageOf, Problem } from '../problem';

const MOST_HOOKS = 200;
const USUAL_SECONDS = 600;
const USUAL_PROMPT_SECONDS = 30;
/** People also write their limit in milliseconds. */
const MOST_SECONDS = 86_400;
const SCRIPT = /\.(sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|lua|ps1|bat|cmd)$/i;

const WrittenCommand = HookCommand.extend({ timeout: z.coerce.number().positive().optional() }).loose();
const Groups = z.array(z.object({ matcher: z.string().nullish(), hooks: z.array(z.record(z.string(), z.unknown())) }));

/** Reads a file's `hooks`. One that cannot run is reported, and the rest still do. */
export function hooksIn(
  json: unknown,
  origin: Pick<Hook, 'file' | 'root'>,
  report: (keys: (string | number)[], cause: string) => void,
): Hook[] {
  const { data: events } = z.record(z.string(), z.unknown()).safeParse(json ?? {});
  if (!events) report([], '"hooks" must be an object, with a list for each event.');
  const hooks = Object.entries(events ?? {}).flatMap(([name, listed]) => {
    const event = HookEvent.options.find((known) => known.toLowerCase() === name.toLowerCase());
    const { data: groups } = Groups.safeParse(listed);
    if (!event) report([name], `The ${name} hooks are not run. Tutti has: ${HookEvent.options.join(', ')}.`);
    else if (!groups)
      report([name], `"hooks.${name}" must be a list like [{"matcher": "Bash", "hooks": [{"command": "…"}]}].`);
    if (!event || !groups) return [];
    return groups.flatMap(({ matcher, hooks: entries }, group) =>
      entries.flatMap((entry, at) => {
        try {
          return { ...origin, event, matcher: matcherOf(matcher?.trim()), ...commandOf(entry, event, origin.root) };
        } catch (error) {
          report([name, group, 'hooks', at], `A ${event} hook is not run. ${messageOf(error)}`);
          return [];
        }
      }),
    );
  });
  if (hooks.length > MOST_HOOKS) report([], `Only the first ${MOST_HOOKS} hooks of a file are run.`);
  return hooks.slice(0, MOST_HOOKS);
}

/** Plain names match whole, so `Edit` is not `NotebookEdit`. Anything else is a regular expression. */
function matcherOf(written: string | undefined): RegExp | undefined {
  if (!written || written === '*') return undefined;
  return /^[\w|, -]+$/.test(written) ? new RegExp(`^(${written.split(/[|, ]+/).join('|')})$`) : new RegExp(written);
}

function commandOf(
  entry: Record<string, unknown>,
  event: HookEvent,
  root: string,
): Omit<Hook, 'event' | 'file' | 'root'> {
  const { type = 'command', ...given } = Object.fromEntries(
    Object.entries(entry).filter(([, value]) => value !== null),
  );
  if (!/^\s*command\s*$/i.test(String(type))) throw new Problem(`Its type is "${type}", and only commands are.`);
  const { data, error } = WrittenCommand.safeParse(given);
  if (!data) throw new Problem(error.issues.map((issue) => `"${issue.path.join('.')}": ${issue.message}.`).join(' '));
  const { timeout = event === 'UserPromptSubmit' ? USUAL_PROMPT_SECONDS : USUAL_SECONDS } = data;
  const quoted = (word: string): string =>
    `'${word.replace(/\$\{CLAUDE_PROJECT_DIR\}/g, () => root).replaceAll("'", `'\\''`)}'`;
  return {
    command: data.args ? [data.command, ...data.args].map(quoted).join(' ') : data.command,
    timeoutMs: Math.min(timeout, MOST_SECONDS) * 1000,
    isAsync: data.async === true,
    condition: data.if ? rulesOfClaude(data.if, 'deny', root) : undefined,
  };
}

/** The files that a command may run, by their absolute paths: the words that name a script, or start a command. */
export function scriptsNamed({ command, root }: Hook): string[] {
  const bare = command
    .replace(/["']/g, '')
    .replace(/\$\{?(CLAUDE|TUTTI)_PROJECT_DIR(:-[^}]*)?\}?/g, '.')
    .replaceAll(root, '.');
  const words = bare.split(/[;&|()\n]+/).flatMap((part) =>
    part
      .trim()
      .split(/[\s<>=]+/)
      .filter((word, at) => SCRIPT.test(word) || (at === 0 && word.includes('/'))),
  );
  return words.map((word) => path.resolve(root, word));
}

export function hashOf(bytes: Buffer | undefined): string {
  return bytes ? createHash('sha256').update(bytes).digest('hex') : 'missing';
}

/** What the user approves of a repository's hooks, the scripts that they name included. */
export function forApproval(file: string, hooks: Hook[]): Shipped {
  const lines = hooks.map(({ event, matcher, command }) => `${event}${matcher ? ` ${matcher}` : ''}: ${command}`);
  const scripts = new Set(
    hooks.flatMap(({ scripts = {} }) =>
      Object.entries(scripts).map(([script, hash]) => `${script}, with SHA-256 ${hash}`),
    ),
  );
  return { file, part: 'hooks', effect: 'runs commands without asking', content: [...lines, ...scripts].join('\n') };
}
