import type { ChatParts, Seat } from '../agent/run';
import { Problem } from '../problem';
import type { ChatLog } from '../session/log';
import { Stop } from '../stopping';
import { runCheck } from '../team/checks';
import type { NodeProgress, Plan } from './plans';

// What the user can do to a plan from its graph.

function planOf(chat: ChatParts, planId: string): Plan {
  const plan = chat.log.state.plans.all.get(planId);
  if (!plan) throw new Problem(`This chat has no plan ${planId}.`);
  return plan;
}

function nodeOf(plan: Plan, nodeId: string): NodeProgress {
  const node = plan.progress.get(nodeId);
  if (!node) throw new Problem(`This plan has no task "${nodeId}".`);
  return node;
}

export async function cancelNode(chat: ChatParts, planId: string, nodeId: string): Promise<void> {
  const { log, tree } = chat;
  const plan = planOf(chat, planId);
  const { state, children } = nodeOf(plan, nodeId);
  const reason = 'The user cancelled this task.';
  if (state === 'running' && plan.running) await tree.stop(children.at(-1) ?? '', new Stop('cancelled', reason));
  else if (state === 'blocked' || state === 'ready' || state === 'running') {
    await log.hold(() => log.append({ type: 'plan.node', planId, nodeId, state: 'failed', result: reason }));
  }
}

/** Gives false if the plan's nodes have stopped running, so that only the lead can take it up again. */
export async function retryNode(chat: ChatParts, planId: string, nodeId: string): Promise<boolean> {
  const { log } = chat;
  const plan = planOf(chat, planId);
  if (nodeOf(plan, nodeId).state !== 'failed') throw new Problem('Only a task that failed can be retried.');
  const isLive =
    plan.running && [...plan.progress.values()].some(({ state }) => state === 'running' || state === 'ready');
  if (isLive) await log.hold(() => log.append({ type: 'plan.node', planId, nodeId, state: 'blocked' }));
  return isLive;
}

/** A save can leave a plan no longer verified, or make it so again. */
export async function noteSave(log: ChatLog, file: string, bytes: Buffer): Promise<void> {
  if (![...log.state.plans.all.values()].some(({ checked }) => checked?.passed && file in checked.files)) return;
  await log.hold(() => log.append({ type: 'plan.touched', file, blob: log.store.blobs.put(bytes) }));
}

/** Runs the plan's check on the workspace as it now is. The user's click is its approval. */
export async function checkAgain(seat: Seat, planId: string): Promise<void> {
  const { chat } = seat;
  const { log, host } = chat;
  const { verify, checked, checksTakeTurns } = planOf(chat, planId);
  if (!verify) throw new Problem('This plan has no check.');
  if (log.state.previews.open().length)
    throw new Problem('Accept or reject the open changes first: the check runs on your files.');
  const files: Record<string, string | null> = {};
  for (const file of Object.keys(checked?.files ?? {})) {
    const content = await host.ports.files.read(file);
    files[file] = content && log.store.blobs.put(content.bytes);
  }
  const { passed } = await runCheck(
    { ...seat, rights: 'write', approvedChecks: new Set([verify.trim()]) },
    verify,
    checksTakeTurns,
  );
  await host.commands.settled();
  log.append({ type: 'plan.checked', planId, passed, files, inWorkspace: true });
  log.note(seat.sessionId, `The user ran \`${verify}\` on the workspace, and it ${passed ? 'passed' : 'failed'}.`);
}
