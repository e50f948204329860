import type { ChatParts, Seat } from '../agent/run';
import { lineageOf } from '../permissions/rulebook';
import type { Blobs } from '../ports/storage';
import { failureOf, messageOf, Problem } from '../problem';
import { narrower } from '../roles/roles';
import { clip, defused } from '../wording';
import type { Assignment } from './assignment';
import { Attempt, type Task, type TaskResult } from './attempt';
import { receiptOf } from './receipt';

const LONGEST_REPORT = 8000;

export function startSession({ log }: ChatParts, sessionId: string, agent: string, parentId?: string): void {
  log.append({ type: 'session.started', sessionId, agent, parentId });
  // The date stays out of the system prompt, so that the prompt is the same, and cached, from day to day.
  log.note(sessionId, `Today is ${new Date().toDateString()}.`, 'date');
}

/**
 * The one way that a child works, in the foreground, in the background or in a plan. `conclude` runs before the task
 * counts as ended, and can still be stopped with it. Throws only if the task cannot start.
 */
export function spawn(
  parent: Seat,
  assignment: Assignment,
  task: Task,
  conclude?: (result: TaskResult, signal: AbortSignal) => Promise<void>,
): Promise<TaskResult> {
  const { chat } = parent;
  const { log, tree, host } = chat;
  const { sessionId, role, why, ...route } = assignment;
  const { maxTasks } = host.ports.settings().team;
  if (tree.has(sessionId)) throw new Problem(`Task ${sessionId} is still at work.`);
  const { resumed } = assignment;
  const earlier = resumed && earlierResult(chat, sessionId, task);
  if (earlier) return Promise.resolve(earlier);
  if (!resumed && log.state.tasksStarted >= maxTasks) {
    throw new Problem(
      `This request has started its ${maxTasks} tasks (team.maxTasks). Do the rest yourself, or report.`,
    );
  }
  return tree.grow(sessionId, parent.signal, async (signal) => {
    if (!log.state.sessions.has(sessionId)) startSession(chat, sessionId, role.name, parent.sessionId);
    const { callId, background = false, precedence, approvedChecks } = task;
    log.append({ type: 'task.started', sessionId, callId, background, why, isPrivate: Boolean(task.into), resumed });
    const rights = narrower(parent.rights, role.rights);
    const area = task.into ?? parent.area;
    const seat: Seat = {
      chat,
      sessionId,
      role,
      ...route,
      depth: parent.depth + 1,
      rights,
      inherited: lineageOf(parent),
      area,
      signal,
      precedence,
      approvedChecks,
    };
    const result = await host.writers.during(seat, async () => {
      // The check of a plan's task holds however its agent is continued.
      const verify = task.verify ?? log.state.plans.origins.get(sessionId)?.node.verify;
      const ended = await new Attempt(parent, seat, { ...task, verify })
        .carryOut()
        .catch((error) => failed(seat, error));
      if (ended.outcome !== 'interrupted') await conclude?.(ended, signal);
      return ended;
    });
    const { outcome, receipt, changed } = result;
    log.append({ type: 'task.ended', sessionId, outcome, receipt, changed });
    const followers = log.state
      .followersOf('task.completed')
      .filter((id) => id !== parent.sessionId && id !== sessionId);
    if (followers.length && outcome !== 'interrupted')
      log.send({ from: sessionId, to: followers, channel: 'task.completed', intent: 'note', text: receipt });
    return result;
  });
}

/** Of a task that had ended when the host died, before its parent had the result. */
function earlierResult({ log }: ChatParts, sessionId: string, { into }: Task): TaskResult | undefined {
  const { ended, run } = log.state.unfinished.tasks.get(sessionId) ?? {};
  if (!ended) return undefined;
  const { outcome, receipt, changed } = ended;
  const report = log.state.session(sessionId).conversation.lastWords();
  const merged = into?.editsBy(log.state.family(sessionId)) ?? [];
  return {
    outcome,
    receipt,
    changed,
    report,
    sessionId,
    merged,
    failure: run?.failure,
    fellShort: run?.outcome !== outcome,
  };
}

/** Whatever goes wrong around a child, as with a full disk, its task ends and its parent is told. */
function failed({ chat, sessionId }: Seat, error: unknown): TaskResult {
  const receipt = `${receiptOf(chat.log.state.session(sessionId), 'error', [])}\n${messageOf(error)}`;
  const failure = failureOf(error);
  return { outcome: 'error', report: '', failure, fellShort: true, sessionId, merged: [], changed: [], receipt };
}

/** A hook can leave a child blocked too, with nothing to answer. */
export function asksParent({ log }: ChatParts, { outcome, sessionId }: TaskResult): boolean {
  return outcome === 'blocked' && log.state.session(sessionId).openQuestion !== undefined;
}

/** A result as the parent reads it: the child's words, bounded, then the product's. */
export function resultText(chat: ChatParts, result: TaskResult): string {
  const { log } = chat;
  const { outcome, report, receipt, sessionId } = result;
  const asks = asksParent(chat, result);
  let words = defused(report) || (asks ? '(Its question comes as a message.)' : '(It wrote no report.)');
  if (words.length > LONGEST_REPORT) words = `${clip(words, LONGEST_REPORT)}\n[${keepWhole(report, log.store.blobs)}]`;
  // The receipt is for the user too, and the advice for the parent alone.
  const lines = [
    defused(receipt),
    outcome === 'cancelled' && 'Do not start it again unasked.',
    asks && 'Answer its question by calling task with its task_id.',
    log.state.shelf.has(sessionId) && 'It goes on from its kept changes if you continue it.',
    `task_id: ${sessionId}`,
  ];
  return `${words}\n\n<tutti>${lines.filter(Boolean).join('\n')}</tutti>`;
}

function keepWhole(report: string, blobs: Blobs): string {
  try {
    return `The whole report is in ${blobs.pathOf(blobs.put(Buffer.from(report)))}.`;
  } catch (error) {
    return `The rest could not be kept: ${messageOf(error)}`;
  }
}
