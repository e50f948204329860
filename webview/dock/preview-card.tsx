import type { VNode } from 'preact';
import type { Scope } from '../../src/protocol/changes';
import { count } from '../../src/protocol/count';
import type { PreviewView } from '../../src/protocol/view';
import { Icon } from '../controls/icon';
import { Button, IconButton } from '../controls/toolkit';
import { ask } from '../host';
import { PlanVerdict } from '../plans/verdict';
import { useChat } from '../state/context';
import { dotted } from '../wording';
import { Decision, useReason } from './decision';
import { FileLine } from './file-line';

export const VERDICTS: Record<PreviewView['files'][number]['verdict'], { icon: string; text: string }> = {
  open: { icon: 'circle-large', text: 'undecided' },
  accepted: { icon: 'pass', text: 'accepted' },
  partly: { icon: 'pass', text: 'partly accepted' },
  rejected: { icon: 'circle-slash', text: 'rejected' },
  conflict: { icon: 'warning', text: 'in conflict' },
  shelved: { icon: 'archive', text: 'set aside' },
};

export function PreviewCard({ preview: { id: previewId, files } }: { preview: PreviewView }): VNode {
  const chat = useChat();
  const plan = chat.status.value.plans.find((each) => each.previewId === previewId);
  const reason = useReason(previewId, (text) =>
    ask({ type: 'reject', previewId, scope: { kind: 'all' }, reason: text }),
  );
  const accept = (scope: Scope) => (): void => ask({ type: 'accept', previewId, scope });
  const reject = (scope: Scope) => (): void => ask({ type: 'reject', previewId, scope, reason: reason.text });
  const choices = (name: string, scope: Scope, disabled = false): VNode => (
    <span class="actions">
      <IconButton icon="check" label={`Accept ${name}`} disabled={disabled} onClick={accept(scope)} />
      <IconButton icon="close" label={`Reject ${name}`} disabled={disabled} onClick={reject(scope)} />
    </span>
  );
  const authorsOf = (some: typeof files): string[] => [
    ...new Set(some.flatMap(({ authors }) => authors.map(({ sessionId }) => sessionId))),
  ];
  const byAnyone = authorsOf(files);
  const authors = [...chat.sessions.value.keys()].filter((id) => byAnyone.includes(id));
  const undecided = authorsOf(files.filter(({ verdict }) => verdict === 'open'));
  const heading = (
    <>
      <strong>Review changes to {count(files.length, 'file')}</strong>
      <IconButton
        icon="diff-multiple"
        label="View the preview"
        onClick={() => ask({ type: 'showPreview', previewId })}
      />
    </>
  );

  // What has been decided keeps its line, so that nothing moves under the pointer.
  return (
    <Decision label="Preview" icon="eye" heading={heading}>
      <ul class="files">
        {files.map((file) => (
          <FileLine
            key={file.file}
            file={file}
            note={file.verdict !== 'open' && VERDICTS[file.verdict].text}
            onOpen={() => ask({ type: 'showPreview', previewId, file: file.file })}
          >
            {file.verdict === 'open' ? (
              choices(file.label, { kind: 'file', file: file.file })
            ) : (
              <span class="verdict">
                <Icon name={VERDICTS[file.verdict].icon} />
              </span>
            )}
          </FileLine>
        ))}
      </ul>
      {authors.length > 1 && (
        <ul class="files authors" aria-label="By agent">
          {authors.map((sessionId) => (
            <li key={sessionId} class="bar">
              <span class="line">
                <Icon name="account" />
                <span class="clipped">
                  {dotted(
                    `All by ${chat.nameOf(sessionId)}`,
                    plan?.nodes.find(({ childId }) => childId === sessionId)?.id,
                  )}
                </span>
              </span>
              {choices(
                `${chat.nameOf(sessionId)}'s work`,
                { kind: 'agent', sessionId },
                !undecided.includes(sessionId),
              )}
            </li>
          ))}
        </ul>
      )}
      {plan && <PlanVerdict plan={plan} />}
      {(plan || authors.length > 1) && (
        <div class="links">
          <button type="button" class="link" onClick={() => ask({ type: 'showPreview', previewId })}>
            Review in one diff
          </button>
          <button type="button" class="link" onClick={() => ask({ type: 'openTerminal', previewId })}>
            Try in a terminal
          </button>
        </div>
      )}
      {reason.field}
      <div class="buttons">
        <Button look="primary" onClick={accept({ kind: 'all' })}>
          Accept all
        </Button>
        <Button onClick={reject({ kind: 'all' })}>Reject all</Button>
        {reason.button}
      </div>
      <button type="button" class="link" onClick={() => ask({ type: 'applyRest' })}>
        Apply the rest and review afterwards
      </button>
    </Decision>
  );
}
