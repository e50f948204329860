import type * as z from 'zod';
import type { Failure, Outcome, Sighting, ToolDetail } from '../../protocol/events';
import type { Edit } from '../changes/edit';
import type { Review } from '../changes/review';
import type { Host } from '../host';
import type { Approvals } from '../permissions/approvals';
import type { Role } from '../roles/roles';
import type { ChatLog } from '../session/log';
import type { Place } from '../work-area/paths';
import type { PrivateCopy } from '../work-area/private-copy';
import type { WorkArea } from '../work-area/work-area';

/** What all the agents of a chat share. */
export interface ChatParts {
  host: Host;
  log: ChatLog;
  review: Review;
  approvals: Approvals;
  encodingOf(file: string): string;
}

/** One agent at work, from a message until it has nothing more to do. */
export interface Run {
  chat: ChatParts;
  sessionId: string;
  role: Role;
  model: string;
  area: WorkArea;
  /** Inherited: the child of a read-only agent is read-only, whatever its role. */
  readOnly: boolean;
  tools: readonly Tool[];
  signal: AbortSignal;
  delegate(task: Task): Promise<TaskResult>;
}

export interface RunResult {
  outcome: Outcome;
  /** The agent's last words. */
  report: string;
  failure?: Failure;
}

export interface Task {
  agent: string;
  brief: string;
  parent: { sessionId: string; callId: string };
  /** Another writer runs at the same time, so this one needs a private copy. */
  besideWriters: boolean;
}

export interface TaskResult extends RunResult {
  sessionId: string;
  receipt: string;
  /** What it wrote in a private copy, which has landed nowhere yet. */
  edits: Edit[];
}

/** Calls that `read` or `delegate` run side by side. The others keep their order, and need the right to write. */
export type Effect = 'read' | 'edit' | 'command' | 'delegate';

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
  /** The version of a file that the agent knows. */
  seen(file: string): Sighting | undefined;
  besideWriters: boolean;
}

export interface ToolOutput {
  /** For the model. */
  text: string;
  /** For the panel. */
  detail?: ToolDetail;
  failed?: boolean;
  saw?: Sighting;
  /** What the call put into the draft. Its result waits until that has landed, or has not. */
  drafted?: { sessionId: string; files: string[] };
}

/** A tool throws a `Problem` to tell the model what went wrong and what to do next. */
export interface Tool<Input = unknown> {
  name: string;
  description: string;
  schema: z.ZodType<Input>;
  effect: Effect;
  /** What the call is about, in a few words; for a command, exactly what the user approves. */
  subject(input: Input): string;
  paths?(input: Input): PathUse[];
  /** How many agents that may write the call starts. */
  writers?(input: Input, run: Run): number;
  run(input: Input, context: ToolContext): Promise<ToolOutput>;
}

export function defineTool<Input>(tool: Tool<Input>): Tool<Input> {
  return tool;
}
