import type { NodeState, PlanNode } from '../../protocol/team';
import type { Run } from '../agent/run';
import { afterCall } from '../hooks/around-calls';
import { taskCall } from '../hooks/claude-calls';
import { messageOf } from '../problem';
import { earlierAssignment } from '../resume/children';
import type { ChatLog } from '../session/log';
import { wasInterrupted } from '../stopping';
import { assign } from '../team/assignment';
import type { Task } from '../team/attempt';
import { spawnWithRecovery } from '../team/recovery';
import { asksParent, resultText, spawn } from '../team/spawn';
import { defused } from '../wording';
import { remainingPaths, stateFrom } from './graph';
import type { NodeProgress, Plan } from './plans';

/** What every node of a plan shares. */
type Shared = Pick<Task, 'callId' | 'into' | 'approvedChecks' | 'checksTakeTurns'>;

/**
 * Runs a plan's nodes as wide as their dependencies allow, and resolves when none can run. It follows the log, so a
 * node that the user cancels or retries meanwhile is picked up like any other.
 */
export function runNodes(parent: Run, plan: Plan, shared: Shared): Promise<void> {
  const { log } = parent.chat;
  const ranks = remainingPaths(plan.nodes);
  const longestFirst = plan.nodes.toSorted((left, right) => (ranks.get(right.id) ?? 0) - (ranks.get(left.id) ?? 0));
  const progressOf = (id: string): NodeProgress => plan.progress.get(id) as NodeProgress;
  const set = (nodeId: string, state: NodeState, more: { childId?: string; result?: string } = {}): void =>
    log.append({ type: 'plan.node', planId: plan.id, nodeId, state, ...more });
  const running = new Set<string>();

  const runNode = async (node: PlanNode): Promise<void> => {
    const reports = node.dependsOn.map((id) => `Report of "${id}", whose changes you have:\n${progressOf(id).result}`);
    const precedence = { planId: plan.id, rank: ranks.get(node.id) ?? 0 };
    const { state, children, followUp } = progressOf(node.id);
    const task: Task = {
      ...shared,
      brief: followUp ?? [node.description, ...reports, ...exchangesWith(log, children)].join('\n\n'),
      verify: node.verify,
      precedence,
    };
    const onAttempt = (childId: string): void => set(node.id, 'running', { childId });
    // An agent that was named for a task on its own is not replaced behind the lead's back.
    const recovers =
      !followUp && shared.into && (node.needs?.length || plan.nodes.some(({ dependsOn }) => dependsOn.length));
    try {
      const wanted = followUp ? { taskId: children.at(-1) } : node;
      const assignment =
        (state === 'running' && earlierAssignment(parent, children.at(-1))) || (await assign(parent, wanted, task));
      if (progressOf(node.id).state !== state) return;
      const working = recovers
        ? spawnWithRecovery(parent, assignment, task, { needs: node.needs, onAttempt })
        : spawn(parent, assignment, task);
      if (!recovers) onAttempt(assignment.sessionId);
      const result = await working;
      if (result.outcome === 'interrupted') return;
      const otherwise = asksParent(parent.chat, result) ? 'waiting' : 'failed';
      const ending = result.outcome === 'completed' ? 'completed' : otherwise;
      const output = { text: resultText(parent.chat, result), failed: ending === 'failed' };
      const { text } = await afterCall(parent, task.callId ?? '', taskCall(assignment.role.name, task.brief), output);
      set(node.id, ending, { result: text });
    } catch (error) {
      if (!wasInterrupted(parent.signal)) set(node.id, 'failed', { result: messageOf(error) });
    }
  };

  return new Promise((resolve, reject) => {
    const advance = (): void => {
      // A node comes before all that depend on it, so one pass carries a failure to the end.
      for (const node of wasInterrupted(parent.signal) ? [] : longestFirst) {
        const { state } = progressOf(node.id);
        if (running.has(node.id) || state === 'completed' || state === 'failed' || state === 'waiting') continue;
        const next = parent.signal.aborted ? 'skipped' : stateFrom(node.dependsOn.map((id) => progressOf(id).state));
        if (next === 'ready') running.add(node.id);
        // One that is running already was interrupted, and goes on with its agent.
        if (next !== state && !(next === 'ready' && state === 'running')) set(node.id, next);
        if (next === 'ready')
          void runNode(node)
            .then(() => running.delete(node.id) && advance())
            .catch(reject);
      }
      if (running.size) return;
      unsubscribe();
      resolve();
    };
    const unsubscribe = log.subscribe((event) => {
      const isUsers = event.type === 'plan.node' && event.planId === plan.id && !running.has(event.nodeId);
      if (isUsers && (event.state === 'blocked' || event.state === 'failed'))
        queueMicrotask(() => running.size && advance());
    });
    advance();
  });
}

/** What earlier attempts asked and were answered, so that a new one need not ask again. */
function exchangesWith(log: ChatLog, children: string[]): string[] {
  const messages = children.length ? log.events.filter((event) => event.type === 'inbox.posted') : [];
  return messages.flatMap(({ id, from, intent, text }) => {
    const answer = intent === 'question' && children.includes(from) && messages.find(({ replyTo }) => replyTo === id);
    return answer ? `An earlier attempt asked: ${defused(text)}\nThe answer was: ${answer.text}` : [];
  });
}
