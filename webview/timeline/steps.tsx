import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { clockTime, describeMessage, type TraceStep } from '../../src/protocol/trace';
import { Icon } from '../controls/icon';
import { useChat } from '../state/context';
import { dotted } from '../wording';
import { ICONS } from './activities';

/** The list holds this many steps on each side of the current one. */
const NEAR = 100;

interface StepsProps {
  steps: TraceStep[];
  current: TraceStep;
  onChoose: (number: number) => void;
}

function tookOf(step: TraceStep): string {
  if (!('span' in step)) return '';
  return step.span.end === null ? 'under way' : clockTime(step.span.end - step.span.start);
}

export function StepList({ steps, current, onChoose }: StepsProps): VNode {
  const chat = useChat();
  const { number } = current;
  const chosen = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => chosen.current?.scrollIntoView({ block: 'nearest' }), [number]);
  const onKeyDown = (event: KeyboardEvent): void => {
    const moves = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -steps.length, End: steps.length };
    const move = moves[event.key as keyof typeof moves];
    if (!move) return;
    event.preventDefault();
    onChoose(number + move);
  };
  return (
    <div
      class="steps"
      role="listbox"
      aria-label="Steps"
      aria-activedescendant={`step-${number}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      {steps.slice(Math.max(0, number - NEAR), number + NEAR).map((step) => (
        // biome-ignore lint/a11y/useFocusableInteractive: the list keeps the focus, and names its active option.
        <div
          key={step.number}
          id={`step-${step.number}`}
          ref={step.number === number ? chosen : undefined}
          class={step.failed ? 'step step-failed' : 'step'}
          role="option"
          aria-selected={step.number === number}
          aria-posinset={step.number}
          aria-setsize={steps.length}
          onMouseDown={() => onChoose(step.number)}
        >
          <span class="caption">{step.number}</span>{' '}
          <Icon name={ICONS[step.kind]} label={step.failed ? `${step.kind}, failed` : step.kind} />{' '}
          <span class="clipped">{chat.nameOf(step.sessionId)}</span> <span class="clipped">{step.title}</span>{' '}
          <span class="caption">{tookOf(step)}</span>
        </div>
      ))}
    </div>
  );
}

export function StepDetail({ steps, current, onChoose }: StepsProps): VNode {
  const chat = useChat();
  const { number, sessionId, kind, at, title, text, failed } = current;
  const message = current.kind === 'message' ? current.message : undefined;
  const link = (label: string, target: number | undefined): VNode | undefined =>
    target === undefined ? undefined : (
      <button type="button" class="link clipped" onClick={() => onChoose(target)}>
        {label}: {steps[target - 1]?.title}
      </button>
    );
  return (
    <section class="step-detail" aria-label="Step">
      <div class="caption">
        {dotted(
          `Step ${number}`,
          chat.nameOf(sessionId),
          kind,
          `at ${clockTime(at)}`,
          tookOf(current),
          failed && 'failed',
        )}
      </div>
      <strong class="plain-text">{title}</strong>
      {message && <div class="sentence">{describeMessage(message, (id) => chat.nameOf(id))}.</div>}
      {link('Cause', message?.cause)}
      {link('In reply to', message?.replyTo)}
      {text && text !== title && <pre class="plain-text">{text}</pre>}
    </section>
  );
}
