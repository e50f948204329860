import type { ChatEvent, EventOf } from '../../protocol/events';
import type { NodeState, PlanNode } from '../../protocol/team';

export interface NodeProgress {
  state: NodeState;
  /** One for each attempt. */
  children: string[];
  result: string;
}

export interface Plan extends Pick<EventOf<'plan.set'>, 'sessionId' | 'verify' | 'checksTakeTurns' | 'landAnyway'> {
  id: string;
  nodes: PlanNode[];
  progress: Map<string, NodeProgress>;
  running: boolean;
  ended?: EventOf<'plan.ended'>;
  checked?: EventOf<'plan.checked'>;
  /** What has been written to the checked files since, by blob. */
  written: Map<string, string | null>;
}

/** A chat's plans, derived from the log. */
export class Plans {
  readonly all = new Map<string, Plan>();
  private readonly batches = new Map<string, EventOf<'changes.planned'>>();

  apply(event: ChatEvent): void {
    const plan = 'planId' in event ? this.all.get(event.planId) : undefined;
    switch (event.type) {
      case 'plan.set': {
        const { planId: id, sessionId, nodes, verify, checksTakeTurns, landAnyway, retry = [] } = event;
        if (plan && event.resumed) {
          plan.running = true;
          break;
        }
        const fresh = (): NodeProgress => ({ state: 'blocked', children: [], result: '' });
        const progress = new Map(nodes.map((node) => [node.id, plan?.progress.get(node.id) ?? fresh()]));
        for (const nodeId of retry) Object.assign(progress.get(nodeId) ?? {}, { state: 'blocked', result: '' });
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
          written: new Map(),
        });
        break;
      }
      case 'plan.node': {
        const progress = plan?.progress.get(event.nodeId);
        if (!progress) break;
        progress.state = event.state;
        progress.result = event.result ?? '';
        if (event.childId && !progress.children.includes(event.childId)) progress.children.push(event.childId);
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

/** Nodes are left unfinished only when the host dies, and the run is not resumed. */
function end(plan: Plan): void {
  plan.running = false;
  for (const progress of plan.progress.values()) {
    if (progress.state === 'running') Object.assign(progress, { state: 'failed', result: 'It was interrupted.' });
    if (progress.state === 'ready' || progress.state === 'blocked') progress.state = 'skipped';
  }
}
