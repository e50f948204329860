import type { Plan } from '../engine/plans/plans';
import { firstLine, listOf } from '../engine/wording';
import { count } from '../protocol/count';
import type { NodeState } from '../protocol/team';
import type { CurrentChat } from './current-chat';
import { pickOne } from './picking';
import type { Tab } from './tabs';

/** What the user can do to a plan. From the palette, each action first asks which plan or task is meant. */
export class PlanActions {
  constructor(
    private readonly current: CurrentChat,
    private readonly graph: Tab,
  ) {}

  async show(chosen?: string): Promise<void> {
    const planId = chosen ?? (await this.pickPlan('Show which plan?', 'This chat has no plan yet.'));
    if (!planId) return;
    this.graph.reveal();
    this.graph.post({ type: 'showPlan', planId });
  }

  async checkAgain(): Promise<void> {
    const planId = await this.pickPlan(
      'Run the check of which plan?',
      'No plan of this chat has a check.',
      ({ verify }) => Boolean(verify),
    );
    if (planId) await this.current.require().chat.checkAgain(planId);
  }

  async cancelNode(): Promise<void> {
    const node = await this.pickNode('Cancel which task?', 'No task of a plan is waiting or running.', [
      'blocked',
      'ready',
      'running',
    ]);
    if (node) await this.current.require().chat.cancelNode(node.planId, node.nodeId);
  }

  async retryNode(): Promise<void> {
    const node = await this.pickNode('Retry which task?', 'No task of a plan has failed.', ['failed']);
    if (node) await this.current.require().chat.retryNode(node.planId, node.nodeId);
  }

  /** Newest first. */
  private plans(): Plan[] {
    return [...this.current.require().chat.log.state.plans.all.values()].reverse();
  }

  private async pickPlan(
    title: string,
    none: string,
    fits = (_plan: Plan): boolean => true,
  ): Promise<string | undefined> {
    const items = this.plans()
      .filter(fits)
      .map(({ id, nodes }) => ({
        id,
        label: count(nodes.length, 'task'),
        description: listOf(nodes.map((node) => node.id)),
      }));
    return (items.length === 1 ? items[0] : await pickOne(items, title, none))?.id;
  }

  private pickNode(
    title: string,
    none: string,
    states: NodeState[],
  ): Promise<{ planId: string; nodeId: string } | undefined> {
    const items = this.plans().flatMap(({ id: planId, nodes, progress }) =>
      nodes
        .filter(({ id }) => states.some((state) => state === progress.get(id)?.state))
        .map(({ id, description }) => ({ planId, nodeId: id, label: id, description: firstLine(description) })),
    );
    return pickOne(items, title, none);
  }
}
