import './closing.css';
import type { VNode } from 'preact';
import { count } from '../../src/protocol/count';
import { spending } from '../../src/protocol/spending';
import type { Closing, Row } from '../../src/protocol/view';
import { CopyButton } from '../controls/copy-button';
import { ExactText } from '../controls/exact-text';
import { Icon } from '../controls/icon';
import { ask } from '../host';
import { useChat } from '../state/context';
import { dotted, duration } from '../wording';

/** What a request really came to, from the log and not from the model's words. */
export function ClosingSummary({ closing }: { closing: Row & Closing }): VNode {
  const { requestIds, edited, checks, workedMs } = closing;
  const chat = useChat();
  const { changes } = chat.status.value;
  const rows = chat.transcriptOf(chat.id).value;
  const answer = rows[rows.findLastIndex((row) => row.peek().id === closing.id) - 1]?.value;
  const files = changes.filter((file) => file.requestIds.some((id) => requestIds.includes(id)));
  const requestId = requestIds.find((id) => files.some((file) => file.requestIds.includes(id)));
  const names = files.map(({ label }) => label.replace(/^.*\//, '')).join(', ');
  return (
    <article class={`closing caption${files.length ? ' with-deeds' : ''}`} aria-label="Summary">
      {requestId && (
        <button
          type="button"
          class="line"
          title="View the changes"
          onClick={() => ask({ type: 'showChanges', scope: { kind: 'request', requestId } })}
        >
          <Icon name="diff-multiple" />
          <strong>{count(files.length, 'file')} changed</strong>
          <span class="clipped">{names}</span>
        </button>
      )}
      {(files.length ? checks : []).map(({ command, exitCode }) => (
        <div key={command} class={`line ${exitCode === 0 ? 'passed' : 'failed'}`} title={command}>
          <Icon name={exitCode === 0 ? 'pass' : 'error'} />
          <span class="clipped code">
            <ExactText text={command} />
          </span>
          <span class="tool-outcome">{exitCode === null ? 'no exit code' : `exit ${exitCode}`}</span>
        </div>
      ))}
      {edited && files.length > 0 && !checks.length && (
        <div class="line unchecked">
          <Icon name="circle-slash" />
          No check ran after the last edit
        </div>
      )}
      <div class="bar">
        <div class="line">{dotted(workedMs < 1000 ? '<1s' : duration(workedMs), spending([closing]))}</div>
        {answer?.kind === 'text' && <CopyButton text={answer.text} label="Copy the answer" />}
      </div>
    </article>
  );
}
