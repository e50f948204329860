import type { VNode } from 'preact';
import type { Wait } from '../../src/protocol/view';
import { useNow } from '../agents/elapsed';
import { duration } from '../wording';

export function Countdown({ wait: { until, next } }: { wait: Wait }): VNode {
  const left = until - useNow(Date.now() < until);
  // Rounded up, so that it reaches nought when the time is over and not a second before.
  const when = left > 0 ? `in ${duration(Math.ceil(left / 1000) * 1000)}` : 'now';
  return (
    <div class="caption" role="timer">
      {next} {when}
    </div>
  );
}
