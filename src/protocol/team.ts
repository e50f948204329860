import * as z from 'zod';
import { Attached } from './chips';

/** Why a message was sent. It decides whether the message makes an idle agent run. */
export const Intent = z.enum(['request', 'brief', 'note', 'result', 'finding', 'question', 'answer']);
export type Intent = z.infer<typeof Intent>;

/** Everything that an agent is told, other than a tool's result. It is read at the agent's next step. */
export const TeamMessage = z.object({
  id: z.string(),
  /** `user`, `tutti` for the product itself, or a session's id. */
  from: z.string(),
  /** Session ids. A finding that nobody follows yet has none. */
  to: z.array(z.string()),
  /** `direct`, one of the product's (`task.completed`, `task.reassign`, `skill.query`), or one that agents named. */
  channel: z.string(),
  intent: Intent,
  /** The request being worked on, and the call that caused the message, if one did. */
  context: z.object({ requestId: z.string(), callId: z.string().optional() }),
  replyTo: z.string().optional(),
  text: z.string(),
  /** The reader should run for it, even if it had finished. */
  wakes: z.boolean(),
  /** A key, such as `rule:AGENTS.md`. The latest text with it is never pruned, and a compaction restates it whole. */
  kept: z.string().optional(),
  attached: z.array(Attached).optional(),
  /** What the request's `/name` stands for. */
  expanded: z.string().optional(),
});
export type TeamMessage = z.infer<typeof TeamMessage>;

export const Todo = z.object({
  text: z.string().min(1).max(500),
  status: z.enum(['pending', 'active', 'done', 'blocked']),
});
export type Todo = z.infer<typeof Todo>;

export const Measure = z.enum(['steps', 'tokens', 'dollars', 'minutes']);
export type Measure = z.infer<typeof Measure>;

export const PlanNode = z.object({
  id: z.string(),
  description: z.string(),
  agent: z.string().optional(),
  category: z.string().optional(),
  needs: z.array(z.string()).optional(),
  dependsOn: z.array(z.string()),
  verify: z.string().optional(),
});
export type PlanNode = z.infer<typeof PlanNode>;

/** An answer or a further brief for the agent of a plan's task, and the call that gave it. */
export const FollowUp = z.object({ childId: z.string(), text: z.string(), callId: z.string() });
export type FollowUp = z.infer<typeof FollowUp>;

export const NodeState = z.enum(['blocked', 'ready', 'running', 'waiting', 'completed', 'failed', 'skipped']);
export type NodeState = z.infer<typeof NodeState>;
