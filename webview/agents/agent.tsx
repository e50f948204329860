import './agents.css';
import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { SessionStatus, SessionView } from '../../src/protocol/view';
import { ChangeActions } from '../controls/change-actions';
import { Icon } from '../controls/icon';
import { Spinner } from '../controls/toolkit';
import { useChat } from '../state/context';
import { duration, modelName, spending } from '../wording';

const STATES: Record<SessionStatus | 'waiting', { icon?: string; text: string }> = {
  pending: { icon: 'watch', text: 'queued' },
  running: { text: 'running' },
  waiting: { icon: 'bell', text: 'waiting for you' },
  completed: { icon: 'pass', text: 'done' },
  error: { icon: 'error', text: 'failed' },
  cancelled: { icon: 'circle-slash', text: 'stopped' },
  interrupted: { icon: 'debug-disconnect', text: 'interrupted' },
  step_limit: { icon: 'warning', text: 'out of steps' },
  budget: { icon: 'warning', text: 'out of budget' },
  loop: { icon: 'warning', text: 'stuck in a loop' },
  blocked: { icon: 'question', text: 'blocked' },
};

/** One child agent, live. A click shows its transcript. */
export function Agent({ session }: { session: SessionView }): VNode {
  const chat = useChat();
  const { id, status, title, step, model } = session;
  const name = chat.nameOf(id);
  const state = status === 'running' && chat.waitsForUser(id) ? 'waiting' : status;
  const { icon, text } = STATES[state];
  const show = (): void => {
    chat.shownSession.value = id;
  };
  return (
    <div class={`agent agent-${state}`}>
      <button
        type="button"
        title={`Show the transcript of ${name}`}
        aria-current={chat.shownSession.value === id}
        onClick={show}
      >
        {icon ? <Icon name={icon} /> : <Spinner />}
        <span class="agent-head">
          <strong>{name}</strong> <span class="clipped">{title}</span>{' '}
        </span>
        <span class="agent-line clipped">
          <span class="agent-state">{text}</span> · <Elapsed session={session} />
          {step && ` · ${step}`}{' '}
        </span>
        <span class="agent-line agent-spending">
          <span class="clipped">{modelName(model)}</span> <span>{spending([session])}</span>
        </span>
      </button>
      <ChangeActions files={chat.changesOf(id).length} scope={{ kind: 'agent', sessionId: id }} owner={name} />
    </div>
  );
}

function Elapsed({ session: { status, startedAt, endedAt } }: { session: SessionView }): VNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    if (status !== 'running') return undefined;
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, [status]);
  return <span>{duration((endedAt ?? now) - startedAt)}</span>;
}
