import * as z from 'zod';
import { Cause, Change, EditingMode, Verdict } from './changes';
import { Reply, ToolSpec } from './replies';

/** The format of a chat's log. Raise it, with a migration, when a released event changes. */
export const LOG_VERSION = 1;

export const Outcome = z.enum(['completed', 'error', 'cancelled', 'interrupted', 'step_limit']);
export type Outcome = z.infer<typeof Outcome>;

/** What the user can do about a failure; the panel shows it as a button. */
export const Remedy = z.enum(['setKey', 'selectModel', 'retry', 'newChat', 'cleanUp']);
export type Remedy = z.infer<typeof Remedy>;

export const Failure = z.object({ message: z.string(), remedy: Remedy.optional() });
export type Failure = z.infer<typeof Failure>;

/** What a tool tells the panel, beside the text that it tells the model. */
export const ToolDetail = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('read'), file: z.string(), line: z.number(), summary: z.string() }),
  z.object({ kind: z.literal('search'), summary: z.string() }),
  /** `diff` is the start of a unified diff, without file headers. */
  z.object({ kind: z.literal('edit'), file: z.string(), added: z.number(), removed: z.number(), diff: z.string() }),
  z.object({ kind: z.literal('command'), command: z.string(), exitCode: z.number().nullable() }),
  z.object({ kind: z.literal('task'), receipt: z.string() }),
]);
export type ToolDetail = z.infer<typeof ToolDetail>;

/** The version of a file that an agent knows: its first `lines` lines, or the `whole` of it. */
export const Sighting = z.object({ file: z.string(), blob: z.string(), lines: z.number(), whole: z.boolean() });
export type Sighting = z.infer<typeof Sighting>;

export const Approval = z.object({
  id: z.string(),
  sessionId: z.string(),
  callId: z.string(),
  kind: z.enum(['command', 'read', 'write']),
  /** The exact command or path. */
  subject: z.string(),
  /** Why this needs the user, as a sentence. */
  reason: z.string(),
});
export type Approval = z.infer<typeof Approval>;

const stamp = { seq: z.number(), time: z.number() };
const inSession = { ...stamp, sessionId: z.string() };

export const ChatEvent = z.discriminatedUnion('type', [
  z.object({ ...stamp, type: z.literal('chat.created'), version: z.number(), roots: z.array(z.string()) }),
  z.object({
    ...stamp,
    type: z.literal('chat.configured'),
    mode: EditingMode.optional(),
    model: z.string().optional(),
    lead: z.string().optional(),
  }),
  /** The lead forgets this request and all that followed. The log and the journal do not. */
  z.object({ ...stamp, type: z.literal('chat.rewound'), requestId: z.string() }),
  z.object({
    ...inSession,
    type: z.literal('session.started'),
    agent: z.string(),
    parent: z.object({ sessionId: z.string(), callId: z.string() }).optional(),
  }),
  /** A message from the user to the lead is a **request**, and its id is the request's. */
  z.object({
    ...inSession,
    type: z.literal('inbox.posted'),
    id: z.string(),
    from: z.enum(['user', 'parent', 'tutti']),
    text: z.string(),
  }),
  z.object({ ...inSession, type: z.literal('inbox.delivered') }),
  z.object({ ...inSession, type: z.literal('run.started'), agent: z.string(), model: z.string() }),
  z.object({ ...inSession, type: z.literal('run.ended'), outcome: Outcome, failure: Failure.optional() }),
  z.object({
    ...inSession,
    type: z.literal('epoch.started'),
    model: z.string(),
    system: z.string(),
    tools: z.array(ToolSpec),
  }),
  z.object({ ...inSession, type: z.literal('reply'), ...Reply.shape, cost: z.number().nullable() }),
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
  }),
  z.object({ ...stamp, type: z.literal('approval.asked'), approval: Approval }),
  z.object({
    ...stamp,
    type: z.literal('approval.answered'),
    id: z.string(),
    allowed: z.boolean(),
    reason: z.string().optional(),
  }),
  z.object({ ...inSession, type: z.literal('preview.opened'), id: z.string(), changes: z.array(Change) }),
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
  z.object({ ...stamp, type: z.literal('changes.planned'), batch: z.string(), cause: Cause, changes: z.array(Change) }),
  z.object({ ...stamp, type: z.literal('changes.written'), batch: z.string() }),
  z.object({ ...stamp, type: z.literal('changes.abandoned'), batch: z.string() }),
  z.object({ ...stamp, type: z.literal('changes.kept'), parts: z.array(z.string()) }),
  z.object({ ...inSession, type: z.literal('notice'), level: z.enum(['info', 'warning']), ...Failure.shape }),
]);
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
  | ({ type: 'reply.delta'; sessionId: string } & Delta)
  | { type: 'tool.output'; sessionId: string; callId: string; text: string };

export type BusEvent = ChatEvent | LiveEvent;
