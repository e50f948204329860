import type { VNode } from 'preact';
import { Disclosure } from '../controls/disclosure';
import { Spinner } from '../controls/toolkit';
import { useFold } from '../state/context';
import { describeRun, type Run } from './runs';

export function RunLine({ run }: { run: Run }): VNode {
  const fold = useFold(run.id);
  const calls = run.rows.map((row) => row.value).filter((row) => row.kind === 'tool');
  const states = calls.map(({ state }) => state);
  const failures = states.filter((state) => state === 'failed' || state === 'refused').length;
  const isWaiting = states.includes('waiting');
  return (
    <div class={`row row-tool tool tool-${isWaiting ? 'waiting' : 'failed'}`}>
      <Disclosure fold={fold}>
        <span class="clipped">{describeRun(calls)}</span>
        {states.includes('running') && <Spinner />}
        <span class="tool-outcome">{isWaiting ? 'waiting' : failures > 0 && `${failures} failed`}</span>
      </Disclosure>
    </div>
  );
}
