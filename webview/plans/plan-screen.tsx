import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { NodeView, PlanView } from '../../src/protocol/view';
import { Icon } from '../controls/icon';
import { IconButton } from '../controls/toolkit';
import { Zoom } from '../controls/zoom';
import { ask } from '../host';
import { useChat } from '../state/context';
import { Graph } from './graph';
import type { Shape } from './layout';
import { childOf, NodeCard } from './node';
import { progressOf } from './progress';
import { PlanActions, PlanVerdict } from './verdict';

const CARD: Shape = { flow: 'x', width: 300, height: 90, gap: 20, stride: 72 };
const ZOOMS = [0.5, 0.7, 1, 1.4, 2, 3.4];

/** The editor tab with a plan's graph: the plan that the user asked for, or else the chat's latest. */
export function PlanScreen(): VNode {
  const chat = useChat();
  const { plans, title } = chat.status.value;
  const plan = plans.find(({ id }) => id === chat.shownPlan.value) ?? plans.at(-1);
  const [zoom, setZoom] = useState(1);
  if (!plan)
    return (
      <p class="tab-empty muted">
        This chat has no plan yet. Its graph shows here once the lead runs tasks side by side.
      </p>
    );
  return (
    <>
      <header class="tab-bar">
        <h1 class="clipped">{title}</h1>
        <span class="muted">{progressOf(plan)}</span>
        <Zoom levels={ZOOMS} zoom={zoom} onZoom={setZoom} />
        <IconButton icon="graph-line" label="Show the timeline" onClick={() => ask({ type: 'showTimeline' })} />
      </header>
      <div class="plan-canvas">
        <Graph nodes={plan.nodes} shape={CARD} zoom={zoom}>
          {(node) => <Task plan={plan} node={node} />}
        </Graph>
      </div>
      <footer class="plan-foot">
        <PlanVerdict plan={plan} />
        <PlanActions plan={plan} />
      </footer>
    </>
  );
}

function Task({ plan, node }: { plan: PlanView; node: NodeView }): VNode {
  const receipt = childOf(useChat(), node)?.receipt;
  const files = node.files.join(', ') || (receipt && 'changed no file');
  return (
    <section aria-label={node.id}>
      <NodeCard plan={plan} node={node} />
      {files && (
        <div class="node-files caption" title={receipt || files}>
          <Icon name="files" />
          <span class="clipped">{files}</span>
        </div>
      )}
    </section>
  );
}
