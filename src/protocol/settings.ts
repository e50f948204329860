import * as z from 'zod';
import { EditingMode } from './changes';
import { ContextSettings } from './context';
import { Chain, Effort, MODEL_SETTINGS, ModelName } from './models';
import { Rules } from './permissions';
import type { AgentFile, AgentRules } from './setup';

export const Rights = z.enum(['read', 'plan', 'write']);
/** `read` changes nothing; `plan` may also write plan files; `write` may edit and run commands. */
export type Rights = z.infer<typeof Rights>;

const names = z.array(z.string());

const Capabilities = z.strictObject({
  takes: names.describe('What it can be given.'),
  produces: names.describe('What it gives back or does.'),
  needs: Rights.describe('The rights without which it is of no use.'),
  notFor: names.describe('What it must never be matched for.'),
});
export type Capabilities = z.infer<typeof Capabilities>;

const Budget = z.strictObject({
  steps: z.int().min(1).optional().describe('Model requests.'),
  tokens: z.int().min(1).optional().describe('Tokens sent and received, cached ones included.'),
  dollars: z.number().positive().optional().describe('US dollars, where the price is known.'),
  minutes: z.number().positive().optional().describe('Minutes of work, without waiting for you or sleeping.'),
});
export type Budget = z.infer<typeof Budget>;

export const RoleSettings = z.strictObject({
  disabled: z.boolean().optional().describe('Takes the role out of the team.'),
  model: ModelName.optional().describe('The model that this role runs on, as provider/id.'),
  effort: Effort.optional().describe('How hard its model thinks.'),
  fallback: Chain.optional().describe(
    'Replaces its chain: the models to try, in order. An empty one never falls back.',
  ),
  category: z.string().optional().describe('The category whose model it runs on, unless it has a model.'),
  maxSteps: z.int().min(1).optional().describe('Model requests in one run, after which the agent must report.'),
  budget: Budget.optional().describe('Replaces parts of budgets.agent for this role.'),
  mode: z.enum(['primary', 'subagent', 'all']).optional().describe('Whether it leads, takes tasks, or both.'),
  rights: Rights.optional().describe(
    '"read" changes nothing, "plan" writes plan files, "write" edits and runs commands.',
  ),
  tools: names.optional().describe('The tools that it has.'),
  delegates: names.optional().describe('The roles that it may give tasks to.'),
  permissions: Rules.optional().describe('Rules for this role and its children, read after the common ones.'),
  summary: z.string().optional().describe('Tells a lead when to call on it.'),
  prompt: z.string().min(1).optional().describe("Replaces the role's own instructions."),
  capabilities: Capabilities.partial().optional().describe('What tasks that give "needs" are matched against.'),
});
export type RoleSettings = z.infer<typeof RoleSettings>;

const Category = z.strictObject({
  model: ModelName.optional().describe('The model for tasks of this category.'),
  effort: Effort.optional().describe('How hard that model thinks.'),
  summary: z.string().optional().describe('Tells a lead when to use it.'),
});

const Team = z.strictObject({
  maxDepth: z.int().min(1).max(5).default(2).describe("How deep tasks may nest. The lead's children are at depth 1."),
  maxTasks: z.int().min(1).max(1000).default(100).describe('How many tasks one request of yours may start.'),
  stallSeconds: z
    .number()
    .positive()
    .default(180)
    .describe("How long a plan's node may get nothing from its model before it is matched again."),
});

const WebSettings = z.strictObject({
  allowedHosts: names.default([]).describe('Hosts that agents may fetch from without asking.'),
  privateHosts: names
    .default([])
    .describe('Hosts that may be fetched although their address is private, such as localhost.'),
  search: z
    .string()
    .regex(/^(provider|off|https?:\/\/.*\{query\}.*)$/, 'write "provider", "off", or an address with {query} in it')
    .default('provider')
    .describe(
      '"provider" for the model provider\'s own search, "off", or the address of a search page with {query} in it.',
    ),
});

const SandboxSettings = z.strictObject({
  enabled: z.boolean().default(false).describe('Whether new chats confine commands, which then run without asking.'),
  network: z.boolean().default(false).describe('Lets confined commands use the network.'),
  writable: z
    .array(z.string().regex(/^(~\/|\/)/, 'start it with / or ~/'))
    .default([])
    .describe('More folders that confined commands may write to, such as ~/.cache.'),
});

/** The source of the `tutti.*` settings and of the schema for `config.json`. */
export const Settings = z.strictObject({
  ...MODEL_SETTINGS,
  editingMode: EditingMode.default('preview').describe(
    'How new chats edit. "preview" shows each change before it is made; "apply" makes it at once, to review afterwards.',
  ),
  roles: z.record(z.string(), RoleSettings).default({}).describe('Overrides for each role, by its name.'),
  categories: z
    .record(z.string(), Category)
    .default({})
    .describe('Your own categories of task, and other models for the built-in ones.'),
  budgets: z
    .strictObject({
      chat: Budget.default({}).describe('For all the agents of a chat together.'),
      agent: Budget.default({}).describe('For each run of one agent.'),
    })
    .prefault({})
    .describe("What a whole chat, and one agent's run, may spend before Tutti asks whether to go on."),
  concurrency: z
    .record(z.string(), z.int().min(1))
    .default({})
    .describe('Requests at once, by "provider/id", by "provider", or as "default" for each model (5).'),
  context: ContextSettings.prefault({}).describe("What happens when a model's context window fills up."),
  team: Team.prefault({}).describe('Limits on delegation.'),
  permissions: Rules.default([]).describe('What agents may do, must ask for, or may not do. The last match wins.'),
  web: WebSettings.prefault({}).describe('How agents reach the web.'),
  sandbox: SandboxSettings.prefault({}).describe('The sandbox for commands, on Linux and macOS.'),
  storageQuotaMb: z.int().min(1).default(5000).describe('The most that chats and snapshots may take on disk, in MB.'),
  maxFileMb: z
    .int()
    .min(1)
    .max(200)
    .default(20)
    .describe('The largest file that agents read or change, and that snapshots cover, in MB.'),
});
export type Settings = z.infer<typeof Settings> & {
  /** No setting, but read with them: `roles` can override these too. */
  agents?: readonly AgentFile[];
  agentRules?: readonly AgentRules[];
};

/** A repository's values wait for approval: they skip the user's review, spend their money, or widen an agent's reach. */
export const USER_ONLY_SETTINGS: readonly (keyof Settings)[] = [
  'editingMode',
  'providers',
  'models',
  'retry',
  'budgets',
  'concurrency',
  'context',
  'team',
  'permissions',
  'web',
  'sandbox',
  'storageQuotaMb',
  'maxFileMb',
];
export const USER_ONLY_ROLE_SETTINGS: readonly (keyof RoleSettings)[] = [
  'budget',
  'mode',
  'rights',
  'permissions',
  'tools',
  'delegates',
];

/** VS Code guards a setting whole or not at all, so a workspace's settings cannot touch the roles. */
export const USER_ONLY_EDITOR_SETTINGS: readonly (keyof Settings)[] = [...USER_ONLY_SETTINGS, 'roles'];

export const MEGABYTE = 1024 * 1024;
