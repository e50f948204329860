// What people have set up for their agents, in Tutti's formats or another tool's, once it is loaded.
import type { Hook } from './hooks';
import type { McpDefinition } from './mcp';
import type { Rule } from './permissions';

/** The tool whose conventions a file follows. `shared` is for those that several tools have agreed on. */
export type Dialect = 'tutti' | 'shared' | 'claude' | 'opencode' | 'copilot' | 'vscode' | 'cursor' | 'cline';

interface Sourced {
  /** Absolute. */
  file: string;
  from: Dialect;
  /** It came with a repository, and not from the user's own folders. */
  shipped: boolean;
  /** What in the file has no effect here, or a narrower one. */
  notes: string[];
}

export interface Named extends Sourced {
  name: string;
  /** Other names that it answers to, where nothing else has them. */
  aliases: string[];
  description: string;
  /** Other files whose text is part of its own. */
  takesIn?: string[];
}

export interface RuleFile extends Sourced {
  /** `described` rules are listed, and read by an agent that wants them; `manual` ones come when the user names them. */
  scope: 'always' | 'files' | 'described' | 'manual';
  /** Where `globs` start. The user's own rules have none, and apply in each root. */
  folder?: string;
  globs: string[];
  name: string;
  description: string;
  text: string;
  /** The line of the file on which `text` starts. */
  line: number;
  /** Another file names it, so it is sent only if the agent may read it. */
  isImported?: boolean;
}

/** A model by its name, and the category to use where that cannot be had. With neither, it is the chat's model. */
export interface ModelWish {
  model?: string;
  category?: string;
}

export interface Restrictions {
  rights: 'read' | 'write';
  tools: string[];
  /** Names, which may have wildcards. */
  delegates: string[];
  permissions: Rule[];
}

export interface AgentFile extends Named, ModelWish, Restrictions {
  mode: 'primary' | 'subagent' | 'all';
  maxSteps?: number;
  /** Skills that it starts with. */
  skills: string[];
  /** It may be read from the file when it is first asked for, which can throw. */
  readonly prompt: string;
}

export interface Prompted extends Named, ModelWish {
  argumentHint: string;
  /** Whose job it is, if not the lead's. */
  agent?: string;
  /** It runs in a child, and not in the lead's own conversation. */
  isTask: boolean;
  restrictions?: Restrictions;
  /** What its inline shell may run without asking. */
  allowed: Rule[];
  text: string;
}

export interface SkillFile extends Prompted {
  /** As an agent's `prompt`, it may be read only now. */
  readonly text: string;
  /** Holds its side files. */
  folder: string;
  forAgents: boolean;
  forUser: boolean;
}

/** Rules for an agent that is defined elsewhere. The name may be another tool's for a built-in role. */
export interface AgentRules {
  agent: string;
  rules: Rule[];
}

export interface SetupProblem {
  path: string;
  line: number;
  cause: string;
  /** Without this file agents would have more rights than its author meant. */
  stopsRuns?: boolean;
  /** It is one rule that was meant to ask or deny. The others of its file hold. */
  loosens?: boolean;
}

/** Each list is in order of precedence, and a name is in it once. */
export interface Setup {
  rules: RuleFile[];
  agents: AgentFile[];
  skills: SkillFile[];
  commands: Prompted[];
  /** From other tools' settings, and from Tutti's outside the first root. They are read before the settings' own. */
  permissions: Rule[];
  agentRules: AgentRules[];
  mcpServers: McpDefinition[];
  hooks: Hook[];
  /** Sound files that are not in use. */
  skipped: Omit<SetupProblem, 'line'>[];
  problems: SetupProblem[];
}

export function emptySetup(): Setup {
  return {
    rules: [],
    agents: [],
    skills: [],
    commands: [],
    mcpServers: [],
    hooks: [],
    permissions: [],
    agentRules: [],
    skipped: [],
    problems: [],
  };
}
