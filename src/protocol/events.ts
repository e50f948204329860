import * as z from 'zod';
import { Cause, Change, EditingMode, KeptEdit, Verdict } from './changes';
import { Attachment, Chip, Sighting } from './chips';
import { CONTEXT_EVENTS } from './context';
import { Effort } from './models';
import { Rule } from './permissions';
import { Reply, ToolSpec, Usage } from './replies';
import { FollowUp, Measure, NodeState, PlanNode, TeamMessage, Todo } from './team';

/** The format of a chat's log. Raise it, with a migration, when a released event changes. */
export const LOG_VERSION = 1;

/** `blocked`: it needs an answer or a hand. `loop`: it kept repeating itself. `budget`: one was reached. */
export const Outcome = z.enum([
  'completed',
  'error',
  'cancelled',
  'interrupted',
  'step_limit',
  'budget',
  'loop',
  'blocked',
]);
export type Outcome = z.infer<typeof Outcome>;

/** What the user can do about a failure; the panel shows it as a button. */
export const Remedy = z.enum([
  'connect',
  'setKey',
  'selectModel',
  'retry',
  'carryOn',
  'resume',
  'newChat',
  'cleanUp',
  'openSettings',
]);
export type Remedy = z.infer<typeof Remedy>;

export const Failure = z.object({ message: z.string(), remedy: Remedy.optional() });
export type Failure = z.infer<typeof Failure>;

/** A command that needs a person, for the user to run in a terminal of their own. `cwd` is absolute. */
export const Takeover = z.object({ command: z.string(), cwd: z.string() });
export type Takeover = z.infer<typeof Takeover>;

/** What a tool tells the panel, beside the text that it tells the model. */
export const ToolDetail = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('read'), file: z.string(), line: z.number(), summary: z.string() }),
  z.object({ kind: z.literal('search'), summary: z.string(), page: z.string().optional() }),
  /** `diff` is the start of a unified diff, without file headers. */
  z.object({ kind: z.literal('edit'), file: z.string(), added: z.number(), removed: z.number(), diff: z.string() }),
  z.object({
    kind: z.literal('command'),
    command: z.string(),
    exitCode: z.number().nullable(),
    takeover: Takeover.optional(),
  }),
  z.object({ kind: z.literal('task'), receipt: z.string() }),
  z.object({ kind: z.literal('plan'), planId: z.string() }),
]);
export type ToolDetail = z.infer<typeof ToolDetail>;

/** Anything that waits for the user's answer. To allow a `question` is to answer it, in the answer's `reason`. */
export const Approval = z.object({
  id: z.string(),
  sessionId: z.string(),
  callId: z.string().optional(),
  kind: z.enum([
    'command',
    'checks',
    'read',
    'write',
    'tool',
    'task',
    'web',
    'connect',
    'budget',
    'question',
    'memory',
  ]),
  /** The exact command, commands, path or address; the budget that was reached; the question. */
  subject: z.string(),
  /** Why this needs the user, as a sentence. */
  reason: z.string(),
  choices: z.array(z.string()).optional(),
  /** Together these would allow it, and its like, from now on. */
  rules: z.array(Rule).optional(),
  offersSandbox: z.boolean().optional(),
});
export type Approval = z.infer<typeof Approval>;

const stamp = { seq: z.number(), time: z.number() };
const inSession = { ...stamp, sessionId: z.string() };
/** All the private edits that there now are to these files. */
const kept = { files: z.array(z.string()), edits: z.array(KeptEdit) };
/** It carries on from where it was interrupted. */
const resumed = z.boolean().optional();

// Lazy, since building it is a tenth of a launch, and only reading a stored chat needs it.
export const ChatEvent = z.lazy(() =>
  z.discriminatedUnion('type', [
    z.object({ ...stamp, type: z.literal('chat.created'), version: z.number(), roots: z.array(z.string()) }),
    z.object({
      ...stamp,
      type: z.literal('chat.configured'),
      mode: EditingMode.optional(),
      model: z.string().optional(),
      effort: Effort.optional(),
      lead: z.string().optional(),
      sandbox: z.boolean().optional(),
    }),
    z.object({ ...stamp, type: z.literal('chat.renamed'), title: z.string() }),
    /** All before this came from a file, which anyone may have written. */
    z.object({ ...stamp, type: z.literal('chat.imported') }),
    /** The lead forgets this request and all that followed. The log and the journal do not. */
    z.object({ ...stamp, type: z.literal('chat.rewound'), requestId: z.string() }),
    z.object({
      ...inSession,
      type: z.literal('session.started'),
      agent: z.string(),
      parentId: z.string().optional(),
    }),
    /** A child takes a task, its first or a further one. The task may take several runs, and lasts until it `ended`. */
    z.object({
      ...inSession,
      type: z.literal('task.started'),
      /** The parent's call, or the request in which the user addressed the child. */
      callId: z.string(),
      background: z.boolean(),
      /** How this agent and model were chosen. */
      why: z.string(),
      isPrivate: z.boolean().optional(),
      resumed,
    }),
    z.object({
      ...inSession,
      type: z.literal('task.ended'),
      outcome: Outcome,
      receipt: z.string(),
      changed: z.array(z.string()),
    }),
    /** A message from the user to the lead is a request, and its id is the request's. */
    z.object({ ...stamp, type: z.literal('inbox.posted'), ...TeamMessage.shape }),
    z.object({ ...inSession, type: z.literal('inbox.delivered') }),
    /** A message that waits for the work to end. It is removed when it is sent, too. */
    z.object({ ...stamp, type: z.literal('queue.added'), id: z.string(), text: z.string(), chips: z.array(Chip) }),
    z.object({ ...stamp, type: z.literal('queue.removed'), id: z.string() }),
    z.object({
      ...inSession,
      type: z.literal('run.started'),
      resumed,
      agent: z.string(),
      model: z.string(),
      effort: Effort.optional(),
      chosenBy: z.string().optional(),
    }),
    /** The run goes on with the next model of its chain. */
    z.object({
      ...inSession,
      type: z.literal('model.changed'),
      model: z.string(),
      chosenBy: z.string(),
      message: z.string(),
    }),
    z.object({
      ...inSession,
      type: z.literal('run.ended'),
      outcome: Outcome,
      failure: Failure.optional(),
      /** How long the whole chat has worked so far, without waiting for the user. */
      workedMs: z.number().optional(),
    }),
    z.object({ ...inSession, type: z.literal('channel.followed'), channel: z.string() }),
    z.object({ ...inSession, type: z.literal('todos.set'), todos: z.array(Todo) }),
    /** The user let the chat go on: its budget now counts from `spent`. */
    z.object({ ...stamp, type: z.literal('budget.renewed'), measure: Measure, spent: z.number() }),
    /** Only for a request that had to wait for a slot. */
    z.object({ ...inSession, type: z.literal('request.queued') }),
    z.object({ ...inSession, type: z.literal('request.admitted') }),
    /** A model request that is not part of the conversation, such as a web search. */
    z.object({ ...inSession, type: z.literal('usage.added'), usage: Usage, cost: z.number().nullable() }),
    /** A plan as it now stands; logged again whenever the lead changes it. */
    z.object({
      ...inSession,
      type: z.literal('plan.set'),
      planId: z.string(),
      callId: z.string(),
      nodes: z.array(PlanNode),
      verify: z.string().optional(),
      checksTakeTurns: z.boolean(),
      /** The nodes to run again. */
      retry: z.array(z.string()).optional(),
      followUps: z.array(FollowUp).optional(),
      /** Its work lands even if its check has failed. */
      landAnyway: z.boolean().optional(),
      resumed,
    }),
    z.object({
      ...stamp,
      type: z.literal('plan.node'),
      planId: z.string(),
      nodeId: z.string(),
      state: NodeState,
      /** The child that has, or last had, the node. */
      childId: z.string().optional(),
      /** For the lead, and for the nodes that depend on this one. */
      result: z.string().optional(),
    }),
    /** `files` are the plan's own as they were checked, by blob; null for one that it deletes. */
    z.object({
      ...stamp,
      type: z.literal('plan.checked'),
      planId: z.string(),
      passed: z.boolean(),
      files: z.record(z.string(), z.string().nullable()),
      /** It ran on the user's files, not in the plan's copy. */
      inWorkspace: z.boolean().optional(),
    }),
    /** The user saved a file that a plan's check has covered. */
    z.object({ ...stamp, type: z.literal('plan.touched'), file: z.string(), blob: z.string() }),
    /** `obstacle`: why its work did not land. */
    z.object({ ...stamp, type: z.literal('plan.ended'), planId: z.string(), obstacle: z.string().optional() }),
    /** A `verify` command, which the product runs itself. */
    z.object({ ...inSession, type: z.literal('check.started'), id: z.string(), command: z.string() }),
    z.object({
      ...inSession,
      type: z.literal('check.ended'),
      id: z.string(),
      command: z.string(),
      exitCode: z.number().nullable(),
      text: z.string(),
    }),
    z.object({
      ...inSession,
      type: z.literal('epoch.started'),
      model: z.string(),
      system: z.string(),
      tools: z.array(ToolSpec),
      /** The provider refused an image or a PDF, so the conversation goes on without any of them. */
      dropAttachments: z.boolean().optional(),
    }),
    z.object({
      ...inSession,
      type: z.literal('reply'),
      ...Reply.shape,
      cost: z.number().nullable(),
      sentAt: z.number(),
    }),
    z.object({ ...inSession, type: z.literal('reply.retried'), message: z.string(), waitMs: z.number() }),
    z.object({
      ...inSession,
      type: z.literal('tool.started'),
      callId: z.string(),
      name: z.string(),
      subject: z.string(),
    }),
    z.object({
      ...inSession,
      type: z.literal('tool.finished'),
      callId: z.string(),
      status: z.enum(['done', 'failed', 'refused', 'stopped']),
      text: z.string(),
      detail: ToolDetail.optional(),
      saw: Sighting.optional(),
      attachment: Attachment.optional(),
      kept: TeamMessage.shape.kept,
    }),
    /** A call is done, and its result waits for the reply's edits to land. */
    z.object({
      ...inSession,
      ...kept,
      type: z.literal('tool.drafted'),
      callId: z.string(),
      output: z.object({
        text: z.string(),
        detail: ToolDetail.optional(),
        failed: z.boolean().optional(),
        saw: Sighting.optional(),
        drafted: z.array(Change.pick({ file: true, sessionId: true })),
      }),
    }),
    /** The owner that the work comes `from` no longer has these files. */
    z.object({ ...stamp, ...kept, type: z.literal('copy.written'), owner: z.string(), from: z.string().optional() }),
    /** The user made a new request in place of resuming. */
    z.object({ ...stamp, type: z.literal('chat.movedOn') }),
    z.object({ ...stamp, type: z.literal('rule.granted'), rule: Rule, holds: z.boolean() }),
    z.object({ ...stamp, type: z.literal('approval.asked'), approval: Approval }),
    z.object({
      ...stamp,
      type: z.literal('approval.answered'),
      id: z.string(),
      allowed: z.boolean(),
      reason: z.string().optional(),
    }),
    /** `awaited`: its agent waits for the decision. */
    z.object({
      ...inSession,
      type: z.literal('preview.opened'),
      id: z.string(),
      changes: z.array(Change),
      awaited: z.boolean().optional(),
    }),
    /** Work that was set aside in this preview belongs to a child or a plan, which may take it up again. */
    z.object({ ...stamp, type: z.literal('work.shelved'), owner: z.string(), previewId: z.string() }),
    z.object({ ...stamp, type: z.literal('work.resumed'), owner: z.string(), previewId: z.string() }),
    z.object({ ...stamp, type: z.literal('preview.revised'), id: z.string(), change: Change }),
    z.object({
      ...stamp,
      type: z.literal('preview.decided'),
      id: z.string(),
      parts: z.array(z.string()),
      verdict: Verdict,
      reason: z.string().optional(),
    }),
    z.object({ ...stamp, type: z.literal('preview.reopened'), id: z.string() }),
    /** Logged before any file is touched. A batch counts once it is `written`, and not at all if `abandoned`. */
    z.object({
      ...stamp,
      type: z.literal('changes.planned'),
      batch: z.string(),
      cause: Cause,
      changes: z.array(Change),
    }),
    z.object({ ...stamp, type: z.literal('changes.written'), batch: z.string() }),
    z.object({ ...stamp, type: z.literal('changes.abandoned'), batch: z.string() }),
    z.object({ ...stamp, type: z.literal('changes.kept'), parts: z.array(z.string()) }),
    z.object({ ...inSession, type: z.literal('notice'), level: z.enum(['info', 'warning']), ...Failure.shape }),
    ...CONTEXT_EVENTS,
  ]),
);
export type ChatEvent = z.infer<typeof ChatEvent>;

export type EventOf<Type extends ChatEvent['type']> = Extract<ChatEvent, { type: Type }>;

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'seq' | 'time'> : never;
export type NewEvent = Unstamped<ChatEvent>;

/** A piece of a reply as it streams. For a `call`, the text is the tool's name. */
export interface Delta {
  index: number;
  kind: 'text' | 'thinking' | 'call';
  text: string;
}

/** Travels on the bus but is not logged: a later event carries the whole. */
export type LiveEvent =
  | { type: 'writer.changed' }
  | ({ type: 'reply.delta'; sessionId: string } & Delta)
  /** The reply is slow to begin, and will be given up at this time. */
  | { type: 'reply.awaited'; sessionId: string; model: string; until: number }
  | { type: 'tool.output'; sessionId: string; callId: string; text: string }
  | { type: 'jobs.changed' };

export type BusEvent = ChatEvent | LiveEvent;
