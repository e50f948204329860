import type * as z from 'zod';
import type { Attachment, Sighting } from '../../protocol/chips';
import type { Failure, Outcome, ToolDetail } from '../../protocol/events';
import type { Rule } from '../../protocol/permissions';
import type { Rights } from '../../protocol/settings';
import type { Edit } from '../changes/edit';
import type { Review } from '../changes/review';
import type { Host } from '../host';
import type { Route } from '../models/routing';
import type { Approvals } from '../permissions/approvals';
import type { Role } from '../roles/roles';
import type { ChatLog } from '../session/log';
import type { Jobs } from '../shell/jobs';
import type { Sandbox } from '../shell/sandbox';
import type { Budgets, Spender } from '../team/budgets';
import type { Precedence } from '../team/gate';
import type { Tree } from '../team/tree';
import type { Place } from '../work-area/paths';
import type { PrivateCopy } from '../work-area/private-copy';
import type { WorkArea } from '../work-area/work-area';
import type { Workspace } from '../work-area/workspace';

/** What all the agents of a chat share. */
export interface ChatParts {
  host: Host;
  log: ChatLog;
  review: Review;
  approvals: Approvals;
  budgets: Budgets;
  tree: Tree;
  jobs: Jobs;
  sandbox: Sandbox;
  /** For a program that works on the user's files whichever agent calls it, as an MCP server does. */
  workspace: Pick<Workspace, 'watching'>;
  encodingOf(file: string): string;
  /** A role within the limits of the command that this message is, if it is one. */
  asRequested(role: Role, messageId: string): Role;
  /** The one way that an agent runs, whether it is the lead or a child. */
  run(seat: Seat): Promise<RunResult>;
}

/** All that is needed to start an agent: who it is, its place in the tree, what it may do, its model and its work area. */
export interface Seat extends Route {
  chat: ChatParts;
  sessionId: string;
  role: Role;
  /** The lead's is 0. */
  depth: number;
  /** The narrower of its role's and its parent's. */
  rights: Rights;
  /** The permission rules of each role above it. A call must satisfy every one of these lists too. */
  inherited?: readonly (readonly Rule[])[];
  area: WorkArea;
  signal: AbortSignal;
  /** It carries on from where it was interrupted. */
  resumed?: boolean;
  /** For a plan's task: its rank among the plan's requests when slots at the model are short. */
  precedence?: Precedence;
  /** The `verify` commands that the user approved when the plan started. */
  approvedChecks?: ReadonlySet<string>;
  /** What a command's or a skill's file allows its inline shell. Every other rule comes after these. */
  preallowed?: readonly Rule[];
  /** While a user's message is being prepared and is not in the log yet, the id that it will have. */
  requestId?: string;
}

/** One agent at work, from a message until it has nothing more to do. */
export interface Run extends Seat, Spender {
  role: Role;
  tools: readonly Tool[];
  /** Why a hook has ended the run. */
  halted?: string;
}

export interface RunResult {
  outcome: Outcome;
  /** The agent's last words. */
  report: string;
  failure?: Failure;
}

/**
 * What a tool does: `read` changes no file, `edit` writes to the reply's draft, `command` runs a program, `delegate`
 * starts agents, and `ask` may wait for the user. Calls that `edit` or run a `command` keep their order, and the others
 * run side by side. Time in `delegate` and `ask` does not count toward the agent's budget.
 */
export type Effect = 'read' | 'edit' | 'command' | 'delegate' | 'ask';

export interface PathUse {
  path: string;
  /** `unlink` means a link itself, not what it leads to. */
  use: 'read' | 'write' | 'unlink';
}

export interface ToolContext {
  run: Run;
  callId: string;
  /** The agent's work area with this reply's edits laid over it. Edits go here. */
  draft: PrivateCopy;
  /** The call's `paths`, resolved and allowed. */
  places: Place[];
  /** A command was allowed on the understanding that it runs in the sandbox. */
  confined: boolean;
  /** The command is known to change nothing. */
  harmless?: boolean;
  /** The version of a file that the agent knows. */
  seen(file: string): Sighting | undefined;
  /** The calls that run side by side with this one start several agents that may write, so each needs a private copy. */
  besideWriters: boolean;
}

export interface ToolOutput {
  /** For the model. */
  text: string;
  attachment?: Attachment;
  /** For the panel. */
  detail?: ToolDetail;
  failed?: boolean;
  /** The version of a file that this call has shown the agent. `write` replaces only a file that it has seen whole. */
  saw?: Sighting;
  /** A key, such as `skill:deploy`. The latest text with it is never pruned, and a compaction restates it whole. */
  kept?: string;
  /** What the call put into the draft. Its result waits until that has landed, or has not. */
  drafted?: Pick<Edit, 'file' | 'sessionId'>[];
}

/** A tool throws a `Problem` to tell the model what went wrong and what to do next. */
export interface Tool<Input = unknown> {
  name: string;
  description: string;
  schema: z.ZodType<Input>;
  /** What the model is shown in place of `schema`, where another program checks the arguments. */
  jsonSchema?: Record<string, unknown>;
  effect: Effect;
  /** Reached through `find_tools` and `use_tool`, so that it costs no tokens until it is wanted. */
  rare?: boolean;
  /** A rare tool that is not even named to the model until a message has a use for it, as with `skill`. */
  unlisted?: boolean;
  /** It is judged by its name, and needs approval unless a rule allows it. */
  asks?: boolean;
  /** No agent in the other place gets it, whatever its role lists. */
  only?: 'lead' | 'child';
  /** Its calls run one after another, as those that `edit` do, whatever its effect. */
  keepsOrder?: boolean;
  /** It cannot see the reply's draft, so the edits before it land first. */
  seesLandedEdits?: boolean;
  /** What the call is about, in a few words; for a command, exactly what the user approves. */
  subject(input: Input): string;
  /** The files that the call names. They are judged by the permission rules, and reach `run` as `context.places`. */
  paths?(input: Input): PathUse[];
  leavesSandbox?(input: Input): boolean;
  /** How many agents that may write the call starts in the foreground. */
  writers?(input: Input, run: Run): number;
  /** For an MCP tool, which may be known only from a cache: starts its server, and gives the tool as that now has it. */
  present?(run: Run, callId: string): Promise<Tool>;
  run(input: Input, context: ToolContext): Promise<ToolOutput>;
}

export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}
