import type { Chat } from '../engine/chat';
import { agentName } from '../engine/session/names';
import { Trace } from '../engine/trace/trace';
import { clockTime, describeMessage, type TraceStep } from '../protocol/trace';
import { agentLabel } from './agent-tree';
import { print, printJson, printTable } from './output';

/** `tutti trace`: the timeline of a chat, as two tables. */
export function printTrace(chat: Chat | undefined, json: boolean): void {
  const { lanes, steps, length } = new Trace(chat?.id ?? '', chat?.log.events ?? []).take();
  const nameOf = (sessionId: string): string => (chat ? agentName(chat, sessionId) : '');
  if (json) printJson({ length, lanes: lanes.map((lane) => ({ ...lane, agent: nameOf(lane.sessionId) })), steps });
  else if (!chat) print('This folder has no sessions yet.');
  else {
    const times = lanes.map(({ sessionId, times: { model, tool, approval, queue, agents } }) => [
      agentLabel(chat, sessionId),
      ...[model, tool, approval, queue, agents].map((time) => (time ? clockTime(time) : '-')),
      sessionId,
    ]);
    printTable([['AGENT', 'MODEL', 'TOOL', 'APPROVAL', 'QUEUE', 'AGENTS', 'SESSION'], ...times]);
    print('');
    printTable([['STEP', 'AT', 'TOOK', 'AGENT', 'KIND', 'WHAT'], ...steps.flatMap((step) => rowsOf(step, nameOf))]);
  }
}

function rowsOf(step: TraceStep, nameOf: (sessionId: string) => string): string[][] {
  const { number, at, sessionId, kind, title, failed } = step;
  let took = '';
  if ('span' in step) took = step.span.end === null ? '…' : clockTime(step.span.end - step.span.start);
  const what = failed && kind !== 'event' ? `${title} (failed)` : title;
  const row = [String(number), clockTime(at), took, nameOf(sessionId), kind, what];
  return step.kind === 'message' ? [row, ['', '', '', '', '', `  ${describeMessage(step.message, nameOf)}`]] : [row];
}
