import type { Reply } from '../../protocol/replies';
import { startEpochIfChanged } from '../context/epoch';
import { failureOf, Problem } from '../problem';
import { Stop } from '../stopping';
import { refuseCalls, runCalls } from './pipeline';
import { requestReply } from './request';
import type { Run, RunResult } from './run';

const MOST_CUT_REPLIES = 3;

const LAST_TURN =
  'You have reached your step limit. Call no more tools: report what you did and found, and what is left.';
const CUT_REPLY = 'Your reply was cut off at the output limit. Carry on in smaller pieces.';

/** Runs an agent until it has answered. It never throws for anything that the log can record. */
export async function runAgent(run: Run): Promise<RunResult> {
  const { log } = run.chat;
  const { sessionId, signal } = run;
  log.append({ type: 'run.started', sessionId, agent: run.role.name, model: run.model });

  const result: RunResult = { outcome: 'completed', report: '' };
  try {
    startEpochIfChanged(run);
    result.outcome = await takeSteps(run, (reply) => {
      result.report = textOf(reply) || result.report;
    });
  } catch (error) {
    if (signal.reason instanceof Stop) result.outcome = signal.reason.outcome;
    else Object.assign(result, { outcome: 'error', failure: failureOf(error) });
  }
  log.append({ type: 'run.ended', sessionId, outcome: result.outcome, failure: result.failure });
  return result;
}

async function takeSteps(run: Run, onReply: (reply: Reply) => void): Promise<'completed' | 'step_limit'> {
  const { log } = run.chat;
  const { sessionId } = run;
  const session = log.state.session(sessionId);
  let cutReplies = 0;

  for (let step = 1; ; step++) {
    run.signal.throwIfAborted();
    const isLastTurn = step > run.role.maxSteps;
    if (isLastTurn) log.post(sessionId, 'tutti', LAST_TURN);
    if (session.inbox.length) log.append({ type: 'inbox.delivered', sessionId });

    const reply = await requestReply(run);
    onReply(reply);
    const calls = reply.blocks.filter((block) => block.type === 'call');
    if (reply.stop !== 'complete') refuseCalls(run, calls, 'Not run: the reply that held this call was cut short.');
    else if (isLastTurn) refuseCalls(run, calls, 'Not run: the step limit was reached.');
    else await runCalls(run, calls);

    cutReplies = reply.stop === 'length' ? cutReplies + 1 : 0;
    throwIfStuck(reply, cutReplies);
    if (isLastTurn) return 'step_limit';
    if (reply.stop === 'length') log.post(sessionId, 'tutti', CUT_REPLY);
    else if (!calls.length && session.inbox.every(({ from }) => from === 'tutti')) return 'completed';
  }
}

function throwIfStuck({ stop }: Reply, cutReplies: number): void {
  if (stop === 'refusal')
    throw new Problem('The model declined to answer. Reword the request, or try another model.', 'selectModel');
  if (stop === 'overflow')
    throw new Problem("This chat no longer fits the model's context window. Start a new chat.", 'newChat');
  if (cutReplies >= MOST_CUT_REPLIES) {
    throw new Problem(`${cutReplies} replies in a row ran past the output limit. Ask for a smaller piece of work.`);
  }
}

function textOf(reply: Reply): string {
  return reply.blocks.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');
}
