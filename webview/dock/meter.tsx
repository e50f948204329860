import './meter.css';
import type { VNode } from 'preact';
import { count } from '../../src/protocol/count';
import type { SessionView } from '../../src/protocol/view';

const NEARLY_FULL_PERCENT = 70;

/** How full the context window of the agent on screen is. */
export function Meter({ session }: { session: SessionView | undefined }): VNode | null {
  if (!session?.context.window) return null;
  const { tokens, window } = session.context;
  const percent = Math.round((100 * tokens) / window);
  const amount = `${tokens.toLocaleString('en-US')} of ${count(window, 'token')}`;
  return (
    <div
      class="caption context-meter"
      title={`Context: ${amount}.${session.parentId ? '' : ' Send /compact to make room.'}`}
    >
      <progress
        aria-label="Context window"
        aria-valuetext={amount}
        max={100}
        value={percent}
        data-high={percent >= NEARLY_FULL_PERCENT}
      />
      {percent || '<1'}%<span class="if-wide"> full</span>
    </div>
  );
}
