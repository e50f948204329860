import { parseArgs } from 'node:util';
import { messageOf, Problem } from '../engine/problem';
import { Effort } from '../protocol/models';

export const USAGE = `Usage: tutti [COMMAND] [OPTIONS]

  tutti [--model PROVIDER/ID] [--agent NAME] [--session ID] [--sandbox] [--yes]
      Chat in this folder. There, /help lists the commands.
  tutti run [--model PROVIDER/ID] [--agent NAME] [--session ID] [--sandbox] [--yes] [--json] PROMPT
      Make one request. --yes approves whatever would ask; --json prints events as lines.
      Piped text is added to PROMPT. Start with @NAME to ask a specialist.
  tutti resume [--session ID] [--yes] [--json]
      Carry on the latest interrupted chat, or a session's, from where it was.
  tutti serve [--port NUMBER] [--model PROVIDER/ID] [--agent NAME] [--session ID] [--sandbox] [--yes]
      Offer the panel's requests and events over HTTP on 127.0.0.1. Prints the address and a token.
  tutti sessions [--json]
      List this folder's sessions, children included.
  tutti chats [search WORDS | rename ID TITLE | delete ID | export ID [FILE] | import FILE] [--json]
      List, search or manage this folder's chats. An export is Markdown if FILE ends in .md.
  tutti memory [--json]
      List long-term memory, and where its files are.
  tutti changes [--session ID] [--json]
      List the latest chat's changes, or those of a session's chat.
  tutti trace [--session ID] [--json]
      Show where each agent's time went, and every step and message, of the latest chat or a session's.
  tutti revert [--session ID | --file PATH] [--dry-run] [--on-conflict skip|restore] [--any-branch]
      Undo the latest chat's changes, or one session's or file's, and keep everyone else's.
  tutti redo [--session ID] [--any-branch]
      Take back the last revert.
  tutti connect [PROVIDER [--url ADDRESS] [--key-env VARIABLE] [--model ID]] [--json]
      Test a model provider and connect it. With none named, list those that are connected or were found.
  tutti disconnect PROVIDER
      Stop using a provider.
  tutti models [PROVIDER] [--json]
      Show each role's model and the step that chose it, or a provider's models.
  tutti permissions [remove NUMBER]
      List the rules that you saved for this project with "always", or remove one.
  tutti trust [--revoke]
      Show and approve the settings, hooks and servers that this project ships, or take that back.
  tutti inspect [--json]
      Show the rules, agents, skills, commands and servers that are loaded, and what is not and why.
  tutti mcp [login SERVER | logout SERVER]
      List the MCP servers; or start one, sign in and give its values; or forget those.
  tutti storage [--json] [--clean [--older-than DAYS --yes]]
      Show what Tutti keeps on disk, or clean it up.

A chat also takes --effort low|medium|high|xhigh|max.
Keys come from ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY and their like. NO_COLOR turns colour off.

Exit codes:
    0  done
    1  failed
    2  bad usage
    3  ended by a step limit, a budget or a loop
    4  blocked on something that needs a person
  130  stopped with Ctrl+C
  143  interrupted by SIGTERM or a closed terminal`;

const OPTIONS = {
  model: { type: 'string' },
  effort: { type: 'string' },
  url: { type: 'string' },
  'key-env': { type: 'string' },
  agent: { type: 'string' },
  session: { type: 'string' },
  port: { type: 'string' },
  sandbox: { type: 'boolean' },
  file: { type: 'string' },
  'on-conflict': { type: 'string' },
  'older-than': { type: 'string' },
  yes: { type: 'boolean', short: 'y' },
  json: { type: 'boolean' },
  'dry-run': { type: 'boolean' },
  'any-branch': { type: 'boolean' },
  clean: { type: 'boolean' },
  revoke: { type: 'boolean' },
  help: { type: 'boolean', short: 'h' },
  version: { type: 'boolean' },
} as const;

const COMMANDS = {
  chat: ['model', 'effort', 'agent', 'session', 'sandbox', 'yes'],
  run: ['model', 'effort', 'agent', 'session', 'sandbox', 'yes', 'json'],
  resume: ['session', 'yes', 'json'],
  serve: ['model', 'effort', 'agent', 'session', 'sandbox', 'yes', 'port'],
  sessions: ['json'],
  chats: ['json'],
  memory: ['json'],
  changes: ['session', 'json'],
  trace: ['session', 'json'],
  revert: ['session', 'file', 'dry-run', 'on-conflict', 'any-branch'],
  redo: ['session', 'any-branch'],
  connect: ['url', 'key-env', 'model', 'json'],
  disconnect: [],
  models: ['json'],
  permissions: [],
  trust: ['revoke'],
  inspect: ['json'],
  mcp: [],
  storage: ['json', 'clean', 'older-than', 'yes'],
} satisfies Record<string, (keyof typeof OPTIONS)[]>;

const TAKES_WORDS = ['run', 'chats', 'permissions', 'mcp', 'connect', 'disconnect', 'models'];

export class BadUsage extends Problem {}

export interface Arguments {
  command: keyof typeof COMMANDS;
  prompt: string;
  options: ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];
}

export function readArguments(args: string[]): Arguments {
  const { values: options, positionals } = parse(args);
  const [name = 'chat', ...words] = positionals;
  if (!Object.hasOwn(COMMANDS, name))
    throw new BadUsage(`There is no command "${name}". To make a request: tutti run "…"`);
  const command = name as Arguments['command'];
  const prompt = words.join(' ');
  if (options.help || options.version) return { command, prompt, options };

  const stray = Object.keys(options).find((option) => !(COMMANDS[command] as string[]).includes(option));
  if (stray) throw new BadUsage(`--${stray} does not go with "${command}".`);
  if (!TAKES_WORDS.includes(command) && prompt) throw new BadUsage(`"${command}" does not take "${prompt}".`);
  if (options.port !== undefined && !(/^\d+$/.test(options.port) && Number(options.port) <= 65_535))
    throw new BadUsage('--port takes a number up to 65535.');
  if (!Effort.optional().safeParse(options.effort).success)
    throw new BadUsage(`--effort is one of: ${Effort.options.join(', ')}.`);
  if (options.session && options.file) throw new BadUsage('Give --session or --file, not both.');
  if (!['skip', 'restore', undefined].includes(options['on-conflict']))
    throw new BadUsage('--on-conflict is skip or restore.');
  if (options['older-than'] !== undefined && !(options.clean && /^\d+$/.test(options['older-than']))) {
    throw new BadUsage('--older-than goes with --clean, and takes a whole number of days.');
  }
  return { command, prompt, options };
}

function parse(args: string[]): { values: Arguments['options']; positionals: string[] } {
  try {
    return parseArgs({ args, options: OPTIONS, allowPositionals: true });
  } catch (error) {
    throw new BadUsage(messageOf(error));
  }
}
