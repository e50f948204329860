import type { VNode } from 'preact';
import type { NodeView, PlanView } from '../../src/protocol/view';
import { FoldedReceipt } from '../agents/receipt';
import { Disclosure } from '../controls/disclosure';
import { Button, IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { useChat, useFold } from '../state/context';
import { Graph } from './graph';
import type { Shape } from './layout';
import { childOf, NodeCard, NodeChip } from './node';
import { progressOf } from './progress';
import { PlanActions, PlanVerdict } from './verdict';

/** A larger plan lists only the tasks that run, ask or have failed, until the user asks for all. */
const MOST_LISTED = 8;

/** Wide enough for an icon and the longest id, within reason. */
function chipShape(nodes: NodeView[]): Shape {
  const letters = Math.min(14, Math.max(4, ...nodes.map(({ id }) => id.length)));
  return { flow: 'y', width: 32 + 7 * letters, height: 26, gap: 6, stride: 24 };
}

/** A plan in the transcript: its graph, its tasks, and what came of them. */
export function PlanCard({ plan }: { plan: PlanView }): VNode {
  const { id: planId, nodes } = plan;
  // The preview's card says the same, where the user decides.
  const isInReview = useChat().status.value.previews.some(({ id, open }) => open && id === plan.previewId);
  const fold = useFold(planId, true);
  const all = useFold(`${planId}/all`, nodes.length <= MOST_LISTED);
  const listed = all.open
    ? nodes
    : nodes
        .filter(({ state }) => state === 'running' || state === 'waiting' || state === 'failed')
        .slice(0, MOST_LISTED);
  return (
    <article class="task plan" aria-label="Plan">
      <div class="bar">
        <Disclosure fold={fold}>
          <strong>Plan</strong> <span class="clipped muted">{progressOf(plan)}</span>
        </Disclosure>
        <IconButton
          icon="screen-full"
          label="Open the graph in a tab"
          onClick={() => ask({ type: 'showPlan', planId })}
        />
      </div>
      {fold.open && nodes.some(({ dependsOn }) => dependsOn.length) && (
        <Graph nodes={nodes} shape={chipShape(nodes)}>
          {(node) => <NodeChip node={node} />}
        </Graph>
      )}
      {fold.open && (
        <ul aria-label="Tasks">
          {listed.map((node) => (
            <Task key={node.id} plan={plan} node={node} />
          ))}
        </ul>
      )}
      {fold.open && nodes.length > MOST_LISTED && (
        <Button look="quiet" onClick={all.toggle}>
          {all.open ? 'Show fewer tasks' : `Show all ${nodes.length} tasks`}
        </Button>
      )}
      {!isInReview && (
        <div class="plan-foot">
          <PlanVerdict plan={plan} />
          <PlanActions plan={plan} />
        </div>
      )}
    </article>
  );
}

function Task({ plan, node }: { plan: PlanView; node: NodeView }): VNode {
  const child = childOf(useChat(), node);
  return (
    <li aria-label={node.id}>
      <NodeCard plan={plan} node={node} />
      {child?.receipt && node.state !== 'waiting' && <FoldedReceipt session={child} />}
    </li>
  );
}
