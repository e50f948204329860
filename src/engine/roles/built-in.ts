import type { Rule } from '../../protocol/permissions';
import type { Budget, Capabilities, Rights } from '../../protocol/settings';
import type { AgentFile } from '../../protocol/setup';
import advisor from './prompts/advisor.md';
import analyst from './prompts/analyst.md';
import coder from './prompts/coder.md';
import commander from './prompts/commander.md';
import critic from './prompts/critic.md';
import foreman from './prompts/foreman.md';
import librarian from './prompts/librarian.md';
import planner from './prompts/planner.md';
import researcher from './prompts/researcher.md';
import viewer from './prompts/viewer.md';
import worker from './prompts/worker.md';

export interface RoleRecord {
  name: string;
  /** A `primary` role only leads, and a `subagent` only takes tasks. */
  mode: 'primary' | 'subagent' | 'all';
  /** Tells a lead when to call on it. */
  summary: string;
  /** The most that it may do. A child gets no more than its parent has. */
  rights: Rights;
  /** Read after the common rules. They bind its children too. */
  permissions?: readonly Rule[];
  /** Those for delegating come with `delegates`. */
  tools: readonly string[];
  delegates: readonly string[];
  category: string;
  maxSteps: number;
  budget?: Budget;
  capabilities: Capabilities;
  prompt: string;
  /** Skills that it starts with. */
  skills?: readonly string[];
  /** As a child it runs on the lead's model, unless the user chose another for it. */
  takesChatModel?: boolean;
  /** The file that it comes from, unless it is built in. */
  origin?: AgentFile;
}

const MESSAGING = ['post', 'follow', 'ask_parent', 'skill_query'];
const READING = [
  'read',
  'glob',
  'grep',
  'bash',
  'language',
  ...MESSAGING,
  'notes',
  'recall',
  'memory',
  'skill',
  'mcp__*',
];
const CODING = [...READING, 'edit', 'write', 'move', 'delete', 'rename', 'notebook', 'job', 'question', 'todo'];
const READERS = ['researcher', 'librarian', 'advisor', 'analyst', 'critic', 'viewer'];
const SPECIALISTS = ['coder', 'worker', ...READERS];

const lead = {
  category: 'deep',
  maxSteps: 2000,
  capabilities: { takes: [], produces: [], needs: 'read', notFor: [] },
} satisfies Partial<RoleRecord>;
const writer = {
  mode: 'all',
  rights: 'write',
  tools: CODING,
  delegates: [],
  category: 'standard',
  maxSteps: 300,
} satisfies Partial<RoleRecord>;
const reader = {
  mode: 'subagent',
  rights: 'read',
  tools: READING,
  delegates: [],
  maxSteps: 100,
} satisfies Partial<RoleRecord>;

export const BUILT_IN_ROLES: readonly RoleRecord[] = [
  {
    ...lead,
    name: 'commander',
    mode: 'all',
    summary: 'Answers, does small work itself and delegates the rest.',
    rights: 'write',
    tools: [...CODING, 'diff', 'web_fetch'],
    delegates: SPECIALISTS,
    prompt: commander,
  },
  {
    ...lead,
    name: 'planner',
    mode: 'primary',
    summary: 'Interviews you and writes a plan; changes nothing else.',
    rights: 'plan',
    tools: [...READING, 'edit', 'write', 'question'],
    delegates: READERS,
    prompt: planner,
  },
  {
    ...lead,
    name: 'foreman',
    mode: 'primary',
    summary: 'Carries out a plan or a to-do list by delegating.',
    rights: 'write',
    tools: [...READING, 'job', 'diff', 'question', 'todo'],
    delegates: SPECIALISTS,
    category: 'standard',
    prompt: foreman,
  },
  {
    ...writer,
    name: 'coder',
    summary: 'Implements a change and checks it.',
    capabilities: {
      takes: ['specification', 'bug report', 'failing test'],
      produces: ['code', 'coding', 'implement', 'edit', 'fix bug', 'refactor', 'write tests', 'run commands'],
      needs: 'write',
      notFor: ['review', 'search'],
    },
    prompt: coder,
  },
  {
    ...writer,
    name: 'worker',
    summary: "Does one task on its category's model.",
    capabilities: {
      takes: ['code', 'coding', 'implement', 'edit', 'fix bug', 'refactor', 'tests', 'run commands'],
      produces: ['write documentation', 'write docs', 'prose', 'translate', 'styling', 'configuration', 'chore'],
      needs: 'write',
      notFor: ['review', 'search'],
    },
    prompt: worker,
  },
  {
    ...reader,
    name: 'researcher',
    summary: "Finds and explains the project's code.",
    category: 'quick',
    capabilities: {
      takes: ['question', 'symbol', 'codebase', 'files'],
      produces: ['search code', 'find usages', 'locate', 'grep', 'explore', 'explain code', 'research'],
      needs: 'read',
      notFor: ['web', 'edit', 'implement'],
    },
    prompt: researcher,
  },
  {
    ...reader,
    name: 'librarian',
    summary: 'Looks up outside docs and the web.',
    tools: [...READING, 'web_fetch', 'web_search'],
    category: 'quick',
    capabilities: {
      takes: ['library', 'package', 'url', 'question', 'research'],
      produces: ['web search', 'fetch page', 'look up external documentation', 'docs', 'api reference', 'changelog'],
      needs: 'read',
      notFor: ['edit', 'write', 'implement'],
    },
    prompt: librarian,
  },
  {
    ...reader,
    name: 'advisor',
    summary: 'Advises on architecture and hard bugs.',
    tools: [...READING, 'diff'],
    category: 'deep',
    capabilities: {
      takes: ['hard bug', 'trade-off', 'performance', 'security'],
      produces: ['architecture advice', 'design', 'diagnose', 'debug', 'root cause'],
      needs: 'read',
      notFor: ['edit', 'implement', 'search'],
    },
    prompt: advisor,
  },
  {
    ...reader,
    name: 'analyst',
    summary: 'Finds gaps and ambiguity before planning.',
    category: 'deep',
    capabilities: {
      takes: ['request', 'specification'],
      produces: ['requirements analysis', 'gaps', 'ambiguity', 'risks', 'open questions'],
      needs: 'read',
      notFor: ['edit', 'implement'],
    },
    prompt: analyst,
  },
  {
    ...reader,
    name: 'critic',
    summary: "Reviews a plan or this chat's changes.",
    tools: [...READING, 'diff'],
    category: 'deep',
    capabilities: {
      takes: ['plan', 'diff', 'code', 'change', 'security'],
      produces: ['review', 'critique', 'audit', 'verdict'],
      needs: 'read',
      notFor: ['edit', 'implement'],
    },
    prompt: critic,
  },
  {
    ...reader,
    name: 'viewer',
    summary: 'Reads images and PDFs.',
    tools: ['read'],
    category: 'visual',
    maxSteps: 30,
    capabilities: {
      takes: ['image', 'screenshot', 'pdf', 'diagram', 'photo'],
      produces: ['vision', 'describe image', 'transcribe', 'ocr'],
      needs: 'read',
      notFor: ['edit', 'generate', 'implement'],
    },
    prompt: viewer,
  },
];
