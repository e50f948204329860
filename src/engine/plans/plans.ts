import type { ChatEvent, EventOf } from '../../protocol/events';
import type { FollowUp, NodeState, PlanNode } from '../../protocol/team';
import { listOf } from '../wording';

export interface NodeProgress {
  state: NodeState;
  /** One for each attempt. */
  children: string[];
  result: string;
  /** What its last child is to go on with, in place of a new attempt. */
  followUp?: string;
}

export interface Plan extends Pick<EventOf<'plan.set'>, 'sessionId' | 'verify' | 'checksTakeTurns' | 'landAnyway'> {
  id: string;
  nodes: PlanNode[];
  progress: Map<string, NodeProgress>;
  running: boolean;
  /** The calls whose follow-ups its latest run took. */
  followedUpBy: string[];
  ended?: EventOf<'plan.ended'>;
  checked?: EventOf<'plan.checked'>;
  /** What has been written to the checked files since, by blob. */
  written: Map<string, string | null>;
}

export interface Origin {
  planId: string;
  node: PlanNode;
}

/** A chat's plans, derived from the log. */
export class Plans {
  readonly all = new Map<string, Plan>();
  /** The task that each child was started for, even if it has been dropped since. */
  readonly origins = new Map<string, Origin>();
  private readonly batches = new Map<string, EventOf<'changes.planned'>>();

  apply(event: ChatEvent): void {
    const plan = 'planId' in event ? this.all.get(event.planId) : undefined;
    switch (event.type) {
      case 'plan.set': {
        const { planId: id, sessionId, nodes, verify, checksTakeTurns, landAnyway, retry = [], followUps = [] } = event;
        if (plan && event.resumed) {
          plan.running = true;
          break;
        }
        const fresh = (): NodeProgress => ({ state: 'blocked', children: [], result: '' });
        const progress = new Map(nodes.map((node) => [node.id, plan?.progress.get(node.id) ?? fresh()]));
        for (const nodeId of retry) Object.assign(progress.get(nodeId) ?? {}, { state: 'blocked', result: '' });
        for (const node of progress.values()) takeFollowUps(node, followUps);
        this.all.set(id, {
          id,
          sessionId,
          nodes,
          verify,
          checksTakeTurns,
          landAnyway,
          checked: landAnyway && plan?.checked?.passed === false ? plan.checked : undefined,
          progress,
          running: true,
          followedUpBy: followUps.map(({ callId }) => callId),
          written: new Map(),
        });
        break;
      }
      case 'plan.node': {
        const progress = plan?.progress.get(event.nodeId);
        if (!progress) break;
        progress.state = event.state;
        progress.result = event.result ?? '';
        if (event.state !== 'ready' && event.state !== 'running') progress.followUp = undefined;
        if (!event.childId || progress.children.includes(event.childId)) break;
        progress.children.push(event.childId);
        const node = plan?.nodes.find(({ id }) => id === event.nodeId) as PlanNode;
        this.origins.set(event.childId, { planId: event.planId, node });
        break;
      }
      case 'plan.checked':
        if (plan) Object.assign(plan, { checked: event, written: new Map() });
        break;
      case 'plan.touched':
        for (const { written } of this.all.values()) written.set(event.file, event.blob);
        break;
      case 'plan.ended':
        if (plan) end(Object.assign(plan, { ended: event }));
        break;
      case 'run.ended':
        for (const owned of this.all.values()) {
          if (owned.sessionId !== event.sessionId) continue;
          if (event.outcome === 'interrupted') owned.running = false;
          else end(owned);
        }
        break;
      case 'chat.movedOn':
        for (const each of this.all.values()) end(each);
        break;
      case 'changes.planned':
        if (this.all.size) this.batches.set(event.batch, event);
        break;
      case 'changes.written':
        for (const { file, after } of this.batches.get(event.batch)?.changes ?? []) {
          for (const { written } of this.all.values()) written.set(file, after?.blob ?? null);
        }
        this.batches.delete(event.batch);
        break;
    }
  }
}

function takeFollowUps(node: NodeProgress, followUps: FollowUp[]): void {
  const own = followUps.filter(({ childId }) => node.children.includes(childId));
  const childId = own.at(-1)?.childId;
  if (!childId) return;
  node.children = [...node.children.filter((other) => other !== childId), childId];
  Object.assign(node, { state: 'blocked', result: '', followUp: own.map(({ text }) => text).join('\n\n') });
}

/** The tasks that failed or wait for an answer, and so keep this one from running. */
export function holdersOf({ nodes, progress }: Pick<Plan, 'nodes' | 'progress'>, id: string): string[] {
  const stateOf = (each: string): NodeState | undefined => progress.get(each)?.state;
  const unmet = new Set([id]);
  for (const each of unmet) {
    for (const other of nodes.find((node) => node.id === each)?.dependsOn ?? [])
      if (stateOf(other) !== 'completed') unmet.add(other);
  }
  return [...unmet].slice(1).filter((each) => stateOf(each) === 'failed' || stateOf(each) === 'waiting');
}

/** Empty for a task that has run, or that nothing holds back. */
export function whyNotRun(plan: Pick<Plan, 'nodes' | 'progress'>, id: string): string {
  const state = plan.progress.get(id)?.state;
  const holders = state === 'blocked' || state === 'skipped' ? holdersOf(plan, id) : [];
  const fateOf = (holder: string): string =>
    `"${holder}", which ${plan.progress.get(holder)?.state === 'failed' ? 'failed' : 'waits for an answer'}`;
  return holders.length ? `It needs ${listOf(holders.map(fateOf))}.` : '';
}

/** Nodes are left unfinished only when the host dies and the run is not resumed, or behind a question. */
function end(plan: Plan): void {
  plan.running = false;
  for (const progress of plan.progress.values()) {
    if (progress.state === 'running') Object.assign(progress, { state: 'failed', result: 'It was interrupted.' });
    progress.followUp = undefined;
  }
  for (const [id, progress] of plan.progress) {
    if (progress.state !== 'ready' && progress.state !== 'blocked') continue;
    if (!holdersOf(plan, id).some((holder) => plan.progress.get(holder)?.state === 'waiting'))
      progress.state = 'skipped';
  }
}
