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

/** An agent's place in the tree: who it is, what it may do, and where it works. */
export interface Seat extends Route {
  chat: ChatParts;
  sessionId: string;
  role: Role;
  /** The lead's is 0. */
  depth: number;
  /** The narrower of its role's and its parent's. */
  rights: Rights;
  /** Its ancestors' roles' rules, each of which it must satisfy too. */
  inherited?: readonly (readonly Rule[])[];
  area: WorkArea;
  signal: AbortSignal;
  /** It carries on from where it was interrupted. */
  resumed?: boolean;
  /** For a plan's node: its place in the plan's queue, and the commands that the user approved for the plan. */
  precedence?: Precedence;
  approvedChecks?: ReadonlySet<string>;
  /** What a command's or a skill's file allows its inline shell. Every other rule comes after these. */
  preallowed?: readonly Rule[];
  /** The request that it prepares, which is not in the log yet. */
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
 * Calls that `read`, `delegate` or `ask` run side by side; the others keep their order. The time spent waiting in
 * `delegate` and `ask` is not the agent's own.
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
  /** This call and its neighbours start more than one writer. */
  besideWriters: boolean;
}

export interface ToolOutput {
  /** For the model. */
  text: string;
  attachment?: Attachment;
  /** For the panel. */
  detail?: ToolDetail;
  failed?: boolean;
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
  /** A rare tool that a message introduces once there is a use for it. */
  unlisted?: boolean;
  /** It is judged by its name, and needs approval unless a rule allows it. */
  asks?: boolean;
  only?: 'lead' | 'child';
  /** It cannot see the reply's draft, so the edits before it land first. */
  seesLandedEdits?: boolean;
  /** What the call is about, in a few words; for a command, exactly what the user approves. */
  subject(input: Input): string;
  paths?(input: Input): PathUse[];
  leavesSandbox?(input: Input): boolean;
  /** How many agents that may write the call starts in the foreground. */
  writers?(input: Input, run: Run): number;
  /** For a tool of another program: starts that, and gives the tool as it now stands. */
  present?(run: Run, callId: string): Promise<Tool>;
  run(input: Input, context: ToolContext): Promise<ToolOutput>;
}

export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}
