// The log holds names and numbers only. What a user, a model, a file or a server said never enters it, so no secret can.
import * as vscode from 'vscode';
import type { ChatEvent } from '../protocol/events';

let channel: vscode.LogOutputChannel | undefined;

export function log(): vscode.LogOutputChannel {
  channel ??= vscode.window.createOutputChannel('Tutti', { log: true });
  return channel;
}

export function logEvent(chatId: string, event: ChatEvent): void {
  const facts = factsOf(event);
  // Each line is a message to the window, which a step should not wait behind.
  if (!facts && log().logLevel > vscode.LogLevel.Debug) return;
  const line = `${'sessionId' in event ? event.sessionId : chatId} #${event.seq} ${event.type}`;
  if (facts) log().info(line, facts);
  else log().debug(line);
}

/** Its kind and where it was thrown, without its message. */
export function logError(error: unknown): void {
  if (!(error instanceof Error)) return;
  const trace = error.stack?.replace(error.message, '').split('\n') ?? [];
  log().error([error.name, ...trace.filter((line) => /^ {4}at .*:\d+:\d+\)?$/.test(line))].join('\n'));
}

function factsOf(event: ChatEvent): object | undefined {
  switch (event.type) {
    case 'run.started':
      return { agent: event.agent, model: event.model };
    case 'run.ended':
      return { outcome: event.outcome, remedy: event.failure?.remedy };
    case 'reply':
      return { stop: event.stop, ms: event.time - event.sentAt, ...event.usage, cost: event.cost };
    case 'reply.retried':
      return { waitMs: event.waitMs };
    case 'tool.finished':
      return event.status === 'done' ? undefined : { status: event.status };
    case 'approval.asked':
      return { kind: event.approval.kind };
    case 'approval.answered':
      return { allowed: event.allowed };
    default:
      return undefined;
  }
}
