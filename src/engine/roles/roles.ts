import { Problem } from '../problem';
import type { Settings } from '../settings';
import coder from './prompts/coder.md';
import commander from './prompts/commander.md';
import researcher from './prompts/researcher.md';

export interface Role {
  name: string;
  /** A `primary` role only leads, and a `subagent` only takes tasks. */
  mode: 'primary' | 'subagent' | 'all';
  /** Tells a lead when to call on it. */
  summary: string;
  tools: readonly string[];
  readOnly: boolean;
  model: string;
  maxSteps: number;
  prompt: string;
}

export const DEFAULT_LEAD = 'commander';

const READING = ['read', 'glob', 'grep'];
const CODING = [...READING, 'edit', 'write', 'move', 'delete', 'notebook', 'bash'];

const ROLES: readonly Role[] = [
  {
    name: 'commander',
    mode: 'all',
    summary: 'Leads: answers, does small work itself and delegates the rest.',
    tools: [...CODING, 'task'],
    readOnly: false,
    model: 'anthropic/claude-opus-5-6',
    maxSteps: 2000,
    prompt: commander,
  },
  {
    name: 'coder',
    mode: 'all',
    summary:
      'Implements a change and checks it. Coders that run side by side cannot run commands: check their work yourself.',
    tools: CODING,
    readOnly: false,
    model: 'anthropic/claude-sonnet-5-6',
    maxSteps: 300,
    prompt: coder,
  },
  {
    name: 'researcher',
    mode: 'subagent',
    summary: 'Finds and explains code. Read-only and cheap.',
    tools: READING,
    readOnly: true,
    model: 'anthropic/claude-haiku-5-5',
    maxSteps: 100,
    prompt: researcher,
  },
];

export const ROLE_NAMES: readonly string[] = ROLES.map(({ name }) => name);

/** The roles with the user's overrides. */
export function roles(settings: Settings): Role[] {
  return ROLES.map((role) => ({ ...role, ...settings.roles[role.name] }));
}

/** The roles that a lead may call. One that delegates is not among them, so children have no children. */
export function specialists(settings: Settings): Role[] {
  return roles(settings).filter(({ mode, tools }) => mode !== 'primary' && !tools.includes('task'));
}

export function leadNamed(name: string, settings: Settings): Role {
  return pick(
    name,
    roles(settings).filter(({ mode }) => mode !== 'subagent'),
    'lead a chat',
  );
}

export function specialistNamed(name: string, settings: Settings): Role {
  return pick(name, specialists(settings), 'take a task');
}

function pick(name: string, among: Role[], purpose: string): Role {
  const role = among.find((candidate) => candidate.name === name.toLowerCase());
  if (role) return role;
  throw new Problem(`No agent named "${name}" can ${purpose}. Choose from: ${among.map((r) => r.name).join(', ')}.`);
}
