import type { VNode } from 'preact';
import { ChangeActions } from '../controls/change-actions';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat, useFold } from '../state/context';

/** The start of a long message, which stands for it until it is unfolded. */
const OPENING = /^(?:[^\n]*\n?){0,12}/;
const OPENING_CHARACTERS = 1000;

/** A message of the user's, with what can be done about all that it led to. */
export function Request({ id: requestId, text }: { id: string; text: string }): VNode {
  const files = useChat().status.value.changes.filter(({ requestIds }) => requestIds.includes(requestId));
  const fold = useFold(requestId);
  const opening = OPENING.exec(text.slice(0, OPENING_CHARACTERS))?.[0] ?? '';
  const isLong = opening.length < text.length;
  return (
    <article class="request" aria-label="Your request">
      <div class="bubble">
        <div class="plain-text" dir="auto">
          {isLong && !fold.open ? `${opening.trimEnd()}…` : text}
        </div>
        {isLong && (
          <Button look="quiet" onClick={fold.toggle}>
            {fold.open ? 'Show less' : 'Show more'}
          </Button>
        )}
      </div>
      <div class="request-actions">
        <ChangeActions files={files.length} scope={{ kind: 'request', requestId }} owner="this request" />
        <Button
          look="quiet"
          hint="Rewind the chat to before this message"
          onClick={() => ask({ type: 'rewind', requestId })}
        >
          Rewind
        </Button>
        <Button
          look="quiet"
          hint="Fork a new chat from before this message"
          onClick={() => ask({ type: 'fork', requestId })}
        >
          Fork
        </Button>
      </div>
    </article>
  );
}
