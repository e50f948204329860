import './agents.css';
import type { ComponentChildren, VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { Icon } from '../controls/icon';
import { Spinner } from '../controls/toolkit';
import { ask } from '../host';
import { useChat } from '../state/context';
import type { State } from './states';

export function StateIcon({ state: { icon } }: { state: State }): VNode {
  return icon ? <Icon name={icon} /> : <Spinner />;
}

interface WorkCardProps {
  name: string;
  title: string;
  state: State;
  /** The agent whose transcript a click shows. */
  sessionId?: string;
  /** What follows the state, and the line below it. */
  progress: ComponentChildren;
  footer: ComponentChildren;
  /** Buttons beside the name, and beside the state. */
  controls?: ComponentChildren;
  changes?: ComponentChildren;
}

/** Three lines about an agent, or about a task of a plan. */
export function WorkCard({ name, title, state, sessionId, progress, footer, controls, changes }: WorkCardProps): VNode {
  const chat = useChat();
  const main = useRef<HTMLButtonElement>(null);
  const why = chat.sessions.value.get(sessionId ?? '')?.why;
  return (
    <div class={`agent tone-${state.tone ?? 'plain'}`}>
      <button
        ref={main}
        type="button"
        title={sessionId ? `${title}\nWhy this agent: ${why}\nShow the transcript of ${chat.nameOf(sessionId)}` : title}
        aria-current={chat.shownSession.value === sessionId}
        aria-disabled={!sessionId}
        onClick={() => sessionId && ask({ type: 'showAgent', sessionId })}
      >
        <StateIcon state={state} />
        <span class="agent-head">
          <strong class="clipped">{name}</strong> <span class="clipped">{title}</span>{' '}
        </span>
        <span class="agent-line clipped">
          <span class="agent-state">{state.text}</span>
          {progress}{' '}
        </span>
        <span class="agent-line agent-footer">{footer}</span>
      </button>
      {/* A control vanishes once it has done its work, which would strand the keyboard. */}
      <span class="actions agent-controls" onClickCapture={() => main.current?.focus()}>
        {controls}
      </span>
      {changes}
    </div>
  );
}
