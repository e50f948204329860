import type { VNode } from 'preact';
import { dollars } from '../../src/protocol/spending';
import type { NodeState } from '../../src/protocol/team';
import type { NodeView, PlanView, SessionView } from '../../src/protocol/view';
import { Steer } from '../agents/agent';
import { Elapsed } from '../agents/elapsed';
import { isAtWork, type State, stateOf } from '../agents/states';
import { StateIcon, WorkCard } from '../agents/work-card';
import { ChangeActions } from '../controls/change-actions';
import { Button, IconButton } from '../controls/toolkit';
import { ask } from '../host';
import type { Chat } from '../state/chat';
import { useChat } from '../state/context';
import { dotted } from '../wording';

const STATES: Record<NodeState, State> = {
  blocked: { icon: 'circle-large', text: 'waiting' },
  ready: { icon: 'watch', text: 'ready' },
  running: { text: 'running' },
  waiting: { icon: 'question', text: 'asks the lead', tone: 'attention' },
  completed: { icon: 'pass', text: 'done', tone: 'good' },
  failed: { icon: 'error', text: 'failed', tone: 'bad' },
  skipped: { icon: 'debug-step-over', text: 'skipped' },
};

/** The agent that has the task, or had it last. One that waits to be retried has none. */
export function childOf(chat: Chat, { childId, state }: NodeView): SessionView | undefined {
  return state === 'blocked' || state === 'ready' ? undefined : chat.sessions.value.get(childId ?? '');
}

/** Its agent knows more of a task that runs or has failed: queued, waiting for the user, stopped, out of budget. */
export function stateOfNode(chat: Chat, node: NodeView): State {
  const child = childOf(chat, node);
  const knowsMore =
    child &&
    (isAtWork(child) || child.status === 'interrupted' || (node.state === 'failed' && child.status !== 'completed'));
  return knowsMore ? stateOf(chat, child) : STATES[node.state];
}

/** A task in the panel's small graph. */
export function NodeChip({ node }: { node: NodeView }): VNode {
  const chat = useChat();
  const state = stateOfNode(chat, node);
  const sessionId = childOf(chat, node)?.id;
  const label = dotted(`${node.id}: ${state.text}`, node.dependsOn.length > 0 && `after ${node.dependsOn.join(', ')}`);
  return (
    <div class={`chip tone-${state.tone ?? 'plain'}`}>
      <button
        type="button"
        class="line"
        aria-label={label}
        title={`${label}\n${node.title}`}
        disabled={!sessionId}
        onClick={() => sessionId && ask({ type: 'showAgent', sessionId })}
      >
        <StateIcon state={state} />
        <span class="clipped">{node.id}</span>
      </button>
    </div>
  );
}

/** A task with all that is known of it, and all that can be done to it. */
export function NodeCard({ plan, node }: { plan: PlanView; node: NodeView }): VNode {
  const chat = useChat();
  const { id: nodeId, title, state, dependsOn, agent, cost } = node;
  const child = childOf(chat, node);
  const target = { planId: plan.id, nodeId };
  const isOver = state !== 'blocked' && state !== 'ready' && state !== 'running';
  const waits = !child && state !== 'failed' && dependsOn.length > 0 && `needs ${dependsOn.join(', ')}`;
  const doing = dotted(child?.step, waits, node.problem);
  return (
    <WorkCard
      name={nodeId}
      title={title}
      state={stateOfNode(chat, node)}
      sessionId={child?.id}
      progress={doing && <span title={doing}> · {doing}</span>}
      footer={
        <span class="clipped">
          {child ? `${chat.nameOf(child.id)} · ` : (agent ?? 'no agent yet')}
          {child && <Elapsed session={child} />}
          {cost ? ` · ${dollars(cost)}` : ''}
        </span>
      }
      controls={
        <>
          {child && isAtWork(child) && <Steer session={child} />}
          {!isOver && (
            <IconButton
              icon="stop-circle"
              label={`Cancel ${nodeId}`}
              onClick={() => ask({ type: 'cancelNode', ...target })}
            />
          )}
          {state === 'failed' && (
            <IconButton
              icon="debug-restart"
              label={`Retry ${nodeId}`}
              onClick={() => ask({ type: 'retryNode', ...target })}
            />
          )}
        </>
      }
      changes={child && <NodeChanges nodeId={nodeId} sessionId={child.id} />}
    />
  );
}

function NodeChanges({ nodeId, sessionId }: { nodeId: string; sessionId: string }): VNode {
  const chat = useChat();
  const kept = chat.status.value.previews.findLast((preview) => !preview.open && preview.sessionId === sessionId);
  if (!kept)
    return (
      <ChangeActions files={chat.changesOf(sessionId).length} scope={{ kind: 'agent', sessionId }} owner={nodeId} />
    );
  return (
    <span class="actions">
      <Button
        look="quiet"
        label={`View the kept work of ${nodeId}`}
        onClick={() => ask({ type: 'showPreview', previewId: kept.id })}
      >
        Kept work
      </Button>
    </span>
  );
}
