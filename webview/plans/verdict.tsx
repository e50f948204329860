import './plans.css';
import type { ComponentChildren, VNode } from 'preact';
import type { PlanView } from '../../src/protocol/view';
import type { State } from '../agents/states';
import { StateIcon } from '../agents/work-card';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import { stateOfNode } from './node';

const MOST_NAMED = 5;

/** What a plan's work can be trusted for: whether it is as it was checked, and which tasks are not in it. */
export function PlanVerdict({ plan }: { plan: PlanView }): VNode {
  const chat = useChat();
  const lacking = ['failed', 'skipped', ...(plan.running ? [] : ['waiting', 'blocked'])];
  const missing = lacking.flatMap((ended) => plan.nodes.filter(({ state }) => state === ended));
  const names = missing.slice(0, MOST_NAMED).map((node) => `${node.id} (${stateOfNode(chat, node).text})`);
  const hasLostAny = missing.some(({ state }) => state === 'failed' || state === 'skipped');
  const gap: State = hasLostAny
    ? { icon: 'warning', text: 'Missing:', tone: 'attention' }
    : { icon: 'debug-pause', text: 'Still to come:' };
  return (
    <div class="plan-verdict" role="status">
      <Check plan={plan} />
      {missing.length > 0 && (
        <Finding state={gap}>
          {names.join(', ')}
          {missing.length > MOST_NAMED && ` and ${missing.length - MOST_NAMED} more`}.
        </Finding>
      )}
    </div>
  );
}

function Check({ plan: { verify, verification, running, nodes } }: { plan: PlanView }): VNode | null {
  const command = <code>{verify}</code>;
  if (verification === 'passed')
    return (
      <Finding state={{ icon: 'verified-filled', text: 'Verified.', tone: 'good' }}>
        {command} passed on exactly this work.
      </Finding>
    );
  if (verification === 'stale')
    return (
      <Finding state={{ icon: 'unverified', text: 'No longer verified.', tone: 'attention' }}>
        The files differ from those that passed {command}.
      </Finding>
    );
  if (verification === 'failed')
    return (
      <Finding state={{ icon: 'error', text: 'Check failed.', tone: 'bad' }}>
        {command} did not pass on this work.
      </Finding>
    );
  if (verify && running) {
    return nodes.some(({ state }) => state === 'running' || state === 'ready' || state === 'blocked') ? (
      <Finding state={{ icon: 'beaker', text: '' }}>{command} will check the merged work.</Finding>
    ) : (
      <Finding state={{ text: 'Checking' }}>the merged work with {command}</Finding>
    );
  }
  if (running || !nodes.some(({ state, files }) => state === 'completed' && files.length)) return null;
  return <Finding state={{ icon: 'unverified', text: 'Not verified.' }}>No check ran on the merged work.</Finding>;
}

function Finding({ state, children }: { state: State; children: ComponentChildren }): VNode {
  return (
    <div class={`finding finding-${state.tone ?? 'plain'}`}>
      <StateIcon state={state} />
      <span>
        <strong>{state.text}</strong> {children}
      </span>
    </div>
  );
}

/** The next steps with a plan's merged work. */
export function PlanActions({
  plan: { id: planId, previewId, verify, verification, running },
}: {
  plan: PlanView;
}): VNode | null {
  const { previews, busy } = useChat().status.value;
  const preview = previews.find(({ id }) => id === previewId);
  if (preview) {
    return (
      <div class="buttons">
        <Button onClick={() => ask({ type: 'showPreview', previewId: preview.id })}>
          {preview.open ? 'Review' : 'View kept work'}
        </Button>
        <Button
          hint="Open a terminal in a copy of your project with this work in it"
          onClick={() => ask({ type: 'openTerminal', previewId: preview.id })}
        >
          Try in a terminal
        </Button>
      </div>
    );
  }
  if (!verify || running || (verification !== 'stale' && verification !== 'failed')) return null;
  const hint = busy ? 'The check can run once the agents have finished' : `Run ${verify} on your files`;
  return (
    <div class="buttons">
      <Button hint={hint} disabled={busy} onClick={() => ask({ type: 'checkAgain', planId })}>
        Check again
      </Button>
    </div>
  );
}
