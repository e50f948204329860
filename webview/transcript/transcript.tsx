import './transcript.css';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { IconButton, Spinner } from '../controls/toolkit';
import { useChat } from '../state/context';
import type { Follower } from './follower';
import { TranscriptRow } from './row';
import { RunLine } from './run-line';
import { foldRuns, isRun } from './runs';
import { VirtualList } from './virtual-list';

interface TranscriptProps {
  sessionId: string;
  follower: Follower;
  /** A covered transcript is out of sight, but keeps its place. */
  covered?: boolean;
}

export function Transcript({ sessionId, follower, covered }: TranscriptProps): VNode {
  const chat = useChat();
  const rows = chat.transcriptOf(sessionId).value;
  const folds = chat.folds.value;
  const items = useMemo(() => foldRuns(rows, (id) => folds[id] ?? false), [rows, folds]);
  const inRuns = useMemo(() => new Set(items.flatMap((item) => (isRun(item) ? item.rows : []))), [items]);
  return (
    <div class={covered ? 'covered' : undefined}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it takes the focus so that the keyboard can scroll it. */}
      <section class="scroller" aria-label="Transcript" tabIndex={0} ref={follower.attach} onScroll={follower.onScroll}>
        <VirtualList items={items} keyOf={(item) => (isRun(item) ? item : item.peek()).id} onLayout={follower.onLayout}>
          {(item) =>
            isRun(item) ? (
              <RunLine run={item} />
            ) : (
              <div class={inRuns.has(item) ? 'in-run' : undefined}>
                <TranscriptRow row={item} />
              </div>
            )
          }
        </VirtualList>
        <Activity sessionId={sessionId} />
      </section>
      {!follower.following.value && (
        <IconButton class="to-end" icon="arrow-down" label="Go to the latest" onClick={follower.follow} />
      )}
    </div>
  );
}

/** Its height never changes, so the transcript does not jump as the agent starts and stops thinking. */
function Activity({ sessionId }: { sessionId: string }): VNode {
  const thinking = useChat().sessions.value.get(sessionId)?.step === 'thinking';
  return (
    <div class="activity">
      {thinking && (
        <>
          <Spinner /> Working…
        </>
      )}
    </div>
  );
}
