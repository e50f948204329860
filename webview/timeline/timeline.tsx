import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { useNow } from '../agents/elapsed';
import { IconButton } from '../controls/toolkit';
import { Zoom } from '../controls/zoom';
import { useChat } from '../state/context';
import { LEGEND } from './activities';
import { Lanes } from './lanes';
import { StepDetail, StepList } from './steps';

const ZOOMS = [1, 2, 4, 8, 16, 32, 64];

/** A chat's lanes and steps. It stays at the latest step until the user goes back to an earlier one. */
export function Timeline(): VNode {
  const chat = useChat();
  const { lanes, steps, length, runningSince } = chat.trace.value;
  const now = useNow(runningSince !== null);
  const [chosen, setChosen] = useState<number>();
  const [zoom, setZoom] = useState(1);
  const current = steps[(chosen ?? steps.length) - 1];
  if (!current) return <p class="tab-empty muted">Nothing has happened in this chat yet.</p>;
  const choose = (number: number): void => setChosen(number >= steps.length ? undefined : Math.max(1, number));
  const shared = { steps, current, onChoose: choose };
  const sinceLastEvent = Math.max(0, now - (runningSince ?? now));
  return (
    <>
      <header class="tab-bar">
        <h1 class="clipped">{chat.status.value.title}</h1>
        <ul class="legend caption" aria-label="Legend">
          {LEGEND.map(({ activity, text }) => (
            <li key={activity} class={`swatch activity-${activity}`}>
              {text}
            </li>
          ))}
          <li class="swatch swatch-message">Message</li>
        </ul>
        <Zoom levels={ZOOMS} zoom={zoom} onZoom={setZoom} />
      </header>
      <Lanes lanes={lanes} length={Math.max(1, length + sinceLastEvent)} zoom={zoom} {...shared} />
      <div class="stepper">
        <IconButton icon="chevron-left" label="Previous step" onClick={() => choose(current.number - 1)} />
        <IconButton icon="chevron-right" label="Next step" onClick={() => choose(current.number + 1)} />
        <input
          type="range"
          aria-label="Step"
          min={1}
          max={steps.length}
          value={current.number}
          onInput={(event) => choose(event.currentTarget.valueAsNumber)}
        />
        <span class="caption">
          Step {current.number} of {steps.length}
        </span>
      </div>
      <div class="step-panes">
        <StepList {...shared} />
        <StepDetail {...shared} />
      </div>
    </>
  );
}
