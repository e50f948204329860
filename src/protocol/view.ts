import type { EditingMode, Verdict } from './changes';
import type { Attached } from './chips';
import type { Meter } from './context';
import type { Approval, Outcome, Remedy, ToolDetail } from './events';
import type { Effort } from './models';
import type { Usage } from './replies';
import type { JobView, SandboxState } from './shell';
import type { Intent, NodeState, Todo } from './team';

/** A `pending` agent waits for its first slot at its model. */
export type SessionStatus = 'pending' | 'running' | Outcome;

/** One agent in a chat. The lead's id is the chat's. */
export interface SessionView {
  id: string;
  parentId: string | null;
  agent: string;
  model: string;
  /** The step of routing that gave it that model, in words. */
  chosenBy: string;
  /** The first line of its brief. */
  title: string;
  status: SessionStatus;
  /** What a running agent is doing, such as "read src/cart.js". */
  step: string;
  /** Times of its latest run, in milliseconds since the epoch. */
  startedAt: number;
  endedAt: number | null;
  /** Its own, without its children's. The cost is in US dollars, and null if a price is unknown. */
  usage: Usage;
  cost: number | null;
  messageCount: number;
  context: Meter;
  /** Of a child's latest task: whether its parent went on meanwhile, how it was chosen, and what it really did. */
  background: boolean;
  why: string;
  receipt: string;
}

export type ToolState = 'running' | 'waiting' | 'done' | 'failed' | 'refused' | 'stopped';

export interface ToolRow {
  kind: 'tool';
  name: string;
  subject: string;
  state: ToolState;
  detail?: ToolDetail;
  /** The end of a running command's output, or the start of an error. `loadOutput` gives the whole result. */
  excerpt?: string;
  /** The session that a `task` call started. */
  childId?: string;
  /** The plan that a `parallel_tasks` or `change_plan` call runs. */
  planId?: string;
}

/** What is done `next`, at a time in milliseconds since the epoch. */
export interface Wait {
  until: number;
  next: string;
}

/** What a request came to, with the messages that steered it. */
export interface Closing extends Pick<SessionView, 'usage' | 'cost'> {
  requestIds: string[];
  /** An agent edited a file. */
  edited: boolean;
  /** The last few commands since the last edit. */
  checks: { command: string; exitCode: number | null }[];
  /** Without waiting for the user. */
  workedMs: number;
}

export type RowBody =
  /** In the lead's transcript, the row's id is the request's id. In a child's, the user steered it. */
  | { kind: 'user'; text: string; isUnread?: boolean; attached?: Pick<Attached, 'chip' | 'mentioned' | 'problem'>[] }
  | { kind: 'brief'; text: string }
  | { kind: 'text'; text: string }
  | { kind: 'thinking'; text: string }
  | ToolRow
  | ({ kind: 'closing' } & Closing)
  /** Between agents, in the transcripts of its sender and its readers. `from` and `to` are session ids, or `tutti`. */
  | { kind: 'message'; from: string; to: string[]; channel: string; intent: Intent; text: string; replyTo?: string }
  /** Where the model's memory of what is above gives way to a summary. */
  | { kind: 'compaction'; summary: string; tokensBefore: number }
  | { kind: 'notice'; level: 'info' | 'warning' | 'error'; text: string; remedy?: Remedy; wait?: Wait };

/** One entry in a session's transcript. */
export type Row = RowBody & { id: string; sessionId: string };

export interface Author {
  sessionId: string;
  agent: string;
}

export interface FileView {
  file: string;
  label: string;
  kind: 'added' | 'modified' | 'deleted';
  added: number;
  removed: number;
  /** Empty where the commands of several agents overlapped. */
  authors: Author[];
}

export interface ChangedFile extends FileView {
  /** Some of it waits to be kept or reverted. */
  pending: boolean;
  /** Some of it was found by a scan, which shows when a file changed but not who changed it. */
  duringCommand: boolean;
  requestIds: string[];
}

export interface PreviewView {
  id: string;
  sessionId: string;
  /** A preview that is not open is listed only while it holds work that was not applied and can be reopened. */
  open: boolean;
  files: (FileView & { verdict: Verdict | 'open' | 'partly' })[];
}

export interface NodeView {
  id: string;
  title: string;
  dependsOn: string[];
  state: NodeState;
  /** Its present or last child, whose `SessionView` has the model, the time and the step. */
  childId?: string;
  agent?: string;
  /** Of all its attempts. */
  cost: number | null;
  /** While it runs, only the names of those that it has edited so far. */
  files: string[];
  /** Why it failed before it had an agent. */
  problem?: string;
}

export interface PlanView {
  id: string;
  running: boolean;
  nodes: NodeView[];
  verify?: string;
  /** `stale`: it passed, but what is proposed or applied is no longer exactly what was checked. */
  verification: 'none' | 'passed' | 'failed' | 'stale';
  /** The preview that holds its merged work, while there is one. */
  previewId?: string;
}

export interface CommandChoice {
  name: string;
  description: string;
  argumentHint: string;
}

export interface AgentChoice {
  name: string;
  summary: string;
}

export interface ChatStatus {
  title: string;
  lead: string;
  /** The roles that can lead, and those that the user can address with `@name`. */
  leads: AgentChoice[];
  specialists: AgentChoice[];
  commands: CommandChoice[];
  todos: Todo[];
  queued: { id: string; title: string }[];
  plans: PlanView[];
  /** The plan file that the planner wrote, ready to be started. */
  planFile: { file: string; label: string } | null;
  model: string;
  /** The levels that the model has, and the one that it is on. */
  efforts: Effort[];
  effort?: Effort;
  mode: EditingMode;
  busy: boolean;
  /** Another window or terminal is at work on the chat, so here it can only be read. */
  readOnly: boolean;
  jobs: JobView[];
  sandbox: SandboxState;
  approvals: Approval[];
  previews: PreviewView[];
  /** What the chat's agents have changed and nobody has undone. */
  changes: ChangedFile[];
  canRedo: boolean;
}

export interface ChatView {
  id: string;
  status: ChatStatus;
  /** Oldest first, so a parent comes before its children. */
  sessions: SessionView[];
  /** Of all sessions, oldest first. */
  rows: Row[];
  /** A panel's snapshot of a long chat has only the lead's latest rows. `loadEarlier` asks for more. */
  hasEarlier: boolean;
}

export type ViewPatch =
  /** Replaces the row of that id, or adds it at the end. */
  | { type: 'row'; row: Row }
  /** Rows that go before all those that were sent, oldest first. */
  | { type: 'earlier'; rows: Row[]; hasEarlier: boolean }
  | { type: 'append'; rowId: string; text: string }
  | { type: 'remove'; rowIds: string[] }
  | { type: 'session'; session: SessionView }
  | { type: 'status'; status: Partial<ChatStatus> };

export interface ChatSummary {
  id: string;
  title: string;
  updatedAt: number;
  changedFiles: number;
  sessions: SessionView[];
  /** In the result of a search: the passage that matched, unless the title did. */
  match?: string;
  /** Why the chat cannot be opened, if it cannot. */
  problem?: string;
}
