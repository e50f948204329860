import type { VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import { ACTIVITIES, clockTime, type Lane, type Span, type TraceStep } from '../../src/protocol/trace';
import { useChat } from '../state/context';
import { dotted } from '../wording';
import { LEGEND } from './activities';

/** The drawing's own units: a lane is this wide and this high, whatever its size on screen. */
const [WIDTH, HEIGHT] = [1000, 40];
const MOST_TICKS = 6;
const TICKS_MS = [0.01, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 14_400, 86_400].map(
  (seconds) => seconds * 1000,
);

interface LanesProps {
  lanes: Lane[];
  steps: TraceStep[];
  length: number;
  zoom: number;
  current: TraceStep;
  onChoose: (number: number) => void;
}

/** A lane for each agent. Each is a few paths however long the chat, and what follows the current step is veiled. */
export function Lanes({ lanes, steps, length, zoom, current, onChoose }: LanesProps): VNode {
  const byLane = useMemo(() => {
    const grouped = new Map(lanes.map(({ sessionId }) => [sessionId, [] as TraceStep[]]));
    for (const step of steps) grouped.get(step.sessionId)?.push(step);
    return grouped;
  }, [lanes, steps]);
  const cursor = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => cursor.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
    [current.number, zoom],
  );
  const tick = TICKS_MS.find((each) => each * MOST_TICKS * zoom >= length) ?? length;
  const ticks = Array.from({ length: Math.ceil(length / tick) }, (_, index) => index * tick);
  return (
    <section class="lanes" aria-label="Lanes">
      <div style={{ width: `calc(var(--names) + (100% - var(--names)) * ${zoom})` }}>
        <div class="lane ruler caption" aria-hidden="true">
          <div class="lane-name" />
          <div>
            {ticks.map((at) => (
              <span style={{ width: `${(Math.min(tick, length - at) / length) * 100}%` }}>{clockTime(at)}</span>
            ))}
          </div>
        </div>
        <ul>
          {lanes.map((lane) => (
            <li key={lane.sessionId} class="lane" aria-current={lane.sessionId === current.sessionId}>
              <LaneName lane={lane} />
              <div>
                <Track
                  lane={lane}
                  steps={byLane.get(lane.sessionId) ?? []}
                  length={length}
                  current={current}
                  onChoose={onChoose}
                />
                <div class="future" style={{ left: `${(current.at / length) * 100}%` }}>
                  {lane.sessionId === current.sessionId && <div ref={cursor} />}
                </div>
              </div>
            </li>
          ))}
        </ul>
      </div>
    </section>
  );
}

function LaneName({ lane: { sessionId, times } }: { lane: Lane }): VNode {
  const chat = useChat();
  const spent = LEGEND.filter(({ activity }) => times[activity] > 0);
  const whole = dotted(...spent.map(({ activity, text }) => `${text} ${clockTime(times[activity])}`));
  const { title, parentId } = chat.sessions.value.get(sessionId) ?? {};
  return (
    <div class={`lane-name${parentId ? ' lane-child' : ''}`} title={`${title}\n${whole}`}>
      <div class="clipped">
        <strong>{chat.nameOf(sessionId)}</strong> <span class="muted">{parentId && title}</span>
      </div>
      <div class="clipped caption">
        {spent.map(({ activity, text }) => (
          <span class={`swatch activity-${activity}`}>
            <span class="spoken">{text}</span> {clockTime(times[activity])}
          </span>
        ))}
      </div>
    </div>
  );
}

function Track({ lane, steps, length, current, onChoose }: Omit<LanesProps, 'lanes' | 'zoom'> & { lane: Lane }): VNode {
  const x = (time: number): number => (Math.min(time, length) / length) * WIDTH;
  const bar = ({ start, end }: Span, top = 12): string =>
    `M${x(start)} ${top}H${x(end ?? length)}V${HEIGHT - top}H${x(start)}z`;
  const dot = (time: number): string => `M${x(time)} 6v0.01`;
  const drawing = useMemo(
    () => [
      <path class="at-work" d={lane.runs.map((run) => bar(run)).join('')} />,
      ...ACTIVITIES.toReversed().map((activity) => {
        const top = activity === 'agents' ? 19 : 12;
        const bars = steps.map((step) => (step.kind === activity ? bar(step.span, top) : ''));
        return <path class={`activity-bar activity-${activity}`} d={bars.join('')} />;
      }),
      <path class="sent" d={steps.map((step) => (step.kind === 'message' ? dot(step.at) : '')).join('')} />,
    ],
    [lane, steps, length],
  );
  const isOwn = current.sessionId === lane.sessionId;
  const readAt =
    current.kind === 'message' && current.message.readers.find(({ sessionId }) => sessionId === lane.sessionId)?.readAt;

  const chooseNearest = ({ currentTarget, clientX }: MouseEvent): void => {
    const { left, width } = (currentTarget as Element).getBoundingClientRect();
    const time = ((clientX - left) / width) * length;
    const distance = (step: TraceStep): number => {
      const { start, end } = 'span' in step ? step.span : { start: step.at, end: step.at };
      return Math.max(0, start - time, time - (end ?? length));
    };
    // Of two that hold the point, the later is inside the earlier.
    const nearest = steps.reduce((best, step) => (best && distance(best) < distance(step) ? best : step), steps[0]);
    if (nearest) onChoose(nearest.number);
  };
  return (
    <svg viewBox={`0 0 ${WIDTH} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true" onMouseDown={chooseNearest}>
      {drawing}
      {isOwn && 'span' in current && <path class="chosen" d={bar(current.span, 9)} />}
      {isOwn && current.kind === 'message' && <path class="sent chosen-message" d={dot(current.at)} />}
      {typeof readAt === 'number' && <path class="sent chosen-message" d={`${dot(current.at)}H${x(readAt)}`} />}
    </svg>
  );
}
