import type { Outcome } from '../../protocol/events';
import type { Reply } from '../../protocol/replies';
import { startEpochIfChanged } from '../context/epoch';
import { shareMemoryIndex } from '../context/memory';
import { Room } from '../context/room';
import { atStart, StopHooks } from '../hooks/around-runs';
import { tellUser } from '../hooks/fire';
import { shareMcpIndex } from '../mcp/finding';
import { failureOf, Problem } from '../problem';
import { textOf } from '../session/blocks';
import { requireTakenIn } from '../setup/imports';
import { shareLibrary } from '../setup/library';
import { shareOwnSkills } from '../setup/skills';
import { Stop } from '../stopping';
import { resumeBackground } from '../team/background';
import { OutOfBudget } from '../team/budgets';
import { Stopwatch } from '../team/stopwatch';
import { toolsOf } from '../tools/catalogue';
import { Finishing } from './finishing';
import { refuseCalls, runCalls } from './pipeline';
import { Repeats } from './repeats';
import { requestReply } from './request';
import type { Run, RunResult, Seat } from './run';

const MOST_CUT_REPLIES = 3;

const REPORT_NOW = 'Call no more tools: report what you did and found, and what is left.';
const LAST_TURN = {
  step_limit: `You have reached your step limit. ${REPORT_NOW}`,
  loop: `You are still repeating the same calls. ${REPORT_NOW}`,
};
const LOOP_WARNING = 'You have made the same calls three times, with the same results. Try something else, or report.';
const CUT_REPLY = 'Your reply was cut off at the output limit. Carry on in smaller pieces.';

/** Runs an agent until it has answered. It never throws for anything that the log can record. */
export async function runAgent(seat: Seat): Promise<RunResult> {
  const { chat, sessionId, signal } = seat;
  chat.log.append({
    type: 'run.started',
    sessionId,
    agent: seat.role.name,
    model: seat.model,
    effort: seat.effort,
    chosenBy: seat.chosenBy,
    resumed: seat.resumed,
  });

  const result: RunResult = { outcome: 'completed', report: '' };
  try {
    const run: Run = { ...seat, tools: toolsOf(seat), stopwatch: new Stopwatch(), renewedAt: {} };
    await chat.host.models.learn(run.model, signal);
    await requireTakenIn(run, run.role.origin);
    startEpochIfChanged(run);
    await shareMemoryIndex(run);
    shareLibrary(run);
    await shareOwnSkills(run);
    await atStart(run);
    if (run.resumed) resumeBackground(run);
    result.outcome = await takeSteps(run, result);
  } catch (error) {
    if (signal.reason instanceof Stop) result.outcome = signal.reason.outcome;
    else {
      result.outcome = error instanceof OutOfBudget ? 'budget' : 'error';
      result.failure = failureOf(signal.aborted ? signal.reason : error);
    }
  }
  const { outcome, failure } = result;
  chat.log.append({ type: 'run.ended', sessionId, outcome, failure, workedMs: chat.budgets.workedMs() });
  return result;
}

async function takeSteps(run: Run, result: RunResult): Promise<Outcome> {
  const { log } = run.chat;
  const { sessionId } = run;
  const session = log.state.session(sessionId);
  const repeats = new Repeats();
  const finishing = new Finishing(run);
  const stopHooks = new StopHooks(run);
  let cutReplies = 0;
  let loops = 0;

  const room = new Room(run);
  // A reply that came in before an interruption is acted on, and not asked and paid for again.
  let earlierReply = run.resumed ? log.state.unfinished.steps.get(sessionId)?.reply : undefined;
  if (run.resumed && !earlierReply && session.openQuestion) return 'blocked';
  if (!earlierReply && (await room.compactIfAsked()) && !session.hasMail) return 'completed';
  for (let step = 1; ; step++) {
    run.signal.throwIfAborted();
    if (run.halted) {
      tellUser(run, run.halted);
      return 'blocked';
    }
    shareMcpIndex(run);
    const lastTurn = (loops > 1 && 'loop') || (step > run.role.maxSteps && 'step_limit');
    if (lastTurn) log.note(sessionId, LAST_TURN[lastTurn]);

    const reply = earlierReply ?? (await room.reply(() => requestReply(run)));
    earlierReply = undefined;
    const calls = reply.blocks.filter((block) => block.type === 'call');
    // Words said on the way are no report, unless the run ends before it can give one.
    result.report = textOf(reply.blocks).trim() || (calls.length ? result.report : '');
    if (reply.stop !== 'complete') refuseCalls(run, calls, 'Not run: the reply that held this call was cut short.');
    else if (lastTurn) refuseCalls(run, calls, 'Not run: that was your last turn.');
    else await runCalls(run, calls);

    cutReplies = reply.stop === 'length' ? cutReplies + 1 : 0;
    throwIfStuck(reply, cutReplies);
    if (lastTurn) return lastTurn;
    if (session.openQuestion) return 'blocked';
    if (reply.stop === 'length') log.note(sessionId, CUT_REPLY);
    else if (!calls.length) {
      const outcome = await finishing.outcome();
      if (outcome && !(await stopHooks.holdBack(result.report))) return outcome;
    } else if (repeats.after(calls, session.results.slice(-calls.length)) && ++loops === 1)
      log.note(sessionId, LOOP_WARNING);
  }
}

function throwIfStuck({ stop }: Reply, cutReplies: number): void {
  if (stop === 'refusal')
    throw new Problem('The model declined to answer. Reword the request, or try another model.', 'selectModel');
  if (cutReplies >= MOST_CUT_REPLIES) {
    throw new Problem(`${cutReplies} replies in a row ran past the output limit. Ask for a smaller piece of work.`);
  }
}
