import type { Intent } from './team';

/** What an agent spends time on. Where two overlap, as a call and its approval do, the time goes to the earlier here. */
export const ACTIVITIES = ['approval', 'queue', 'model', 'tool', 'agents'] as const;
export type Activity = (typeof ACTIVITIES)[number];

/** In milliseconds on the chat's clock, which stands still while no agent is at work. It has no `end` until it is over. */
export interface Span {
  start: number;
  end: number | null;
}

export interface TracedMessage {
  /** `user`, `tutti` or a session's id. */
  from: string;
  channel: string;
  intent: Intent;
  /** Steps, by their numbers. Only the user's own messages have no cause. */
  cause?: number;
  replyTo?: number;
  /** `readAt` is when it went to that agent's model. */
  readers: { sessionId: string; readAt: number | null }[];
}

/** One thing that happened in a chat. Steps are numbered from 1, in the order of the log. */
export type TraceStep = {
  number: number;
  /** Its lane. A message is in its sender's, or if that has none, its reader's. */
  sessionId: string;
  at: number;
  title: string;
  /** The start of what was said or returned. */
  text: string;
  failed?: boolean;
} & ({ kind: Activity; span: Span } | { kind: 'message'; message: TracedMessage } | { kind: 'event' });

export interface Lane {
  sessionId: string;
  /** When the agent was at work. */
  runs: Span[];
  times: Record<Activity, number>;
}

export interface TraceView {
  /** Each child follows its parent. */
  lanes: Lane[];
  /** All of them at first, and then those that are new or have changed. */
  steps: TraceStep[];
  /** The chat's clock at its last event, and while that runs, the time of day then. */
  length: number;
  runningSince: number | null;
}

/** A time on the chat's clock, or a length of it, as both the timeline and the terminal write it. */
export function clockTime(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)}ms`;
  if (milliseconds < 59_950) return `${(milliseconds / 1000).toFixed(1)}s`;
  const seconds = Math.round(milliseconds / 1000);
  return `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

/** Who sent a message, on which channel, why, and who read it. */
export function describeMessage(message: TracedMessage, nameOf: (sessionId: string) => string): string {
  const { from, channel, intent, cause, replyTo, readers } = message;
  const sender = { user: 'the user', tutti: 'Tutti' }[from] ?? nameOf(from);
  const readings = readers.map(({ sessionId, readAt }) =>
    readAt === null ? `not read by ${nameOf(sessionId)}` : `read by ${nameOf(sessionId)} at ${clockTime(readAt)}`,
  );
  const facts = [cause && `caused by step ${cause}`, replyTo && `in reply to step ${replyTo}`].filter(Boolean);
  return [`${intent} from ${sender} on #${channel}`, ...facts, ...(readers.length ? readings : ['no reader'])].join(
    ', ',
  );
}
