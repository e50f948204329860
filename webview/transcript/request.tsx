import type { VNode } from 'preact';
import { chipLabel, draftOf } from '../../src/protocol/mentions';
import type { Row } from '../../src/protocol/view';
import { ChangeActions } from '../controls/change-actions';
import { ChipItem, Chips } from '../controls/chip';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { useChat, useFold } from '../state/context';

type UserRow = Extract<Row, { kind: 'user' }>;

/** The start of a long message, which stands for it until it is unfolded. */
const OPENING = /^(?:[^\n]*\n?){0,12}/;
const OPENING_CHARACTERS = 1000;

/** A message of the user's, with what can be done about all that it led to. */
export function Request({ row }: { row: UserRow }): VNode {
  const { id: requestId, text } = row;
  const chat = useChat();
  const files = chat.status.value.changes.filter(({ requestIds }) => requestIds.includes(requestId));
  const fold = useFold(requestId);
  const opening = OPENING.exec(text.slice(0, OPENING_CHARACTERS))?.[0] ?? '';
  const isLong = opening.length < text.length;
  return (
    <article class="request" aria-label="Your request">
      <div class={`bubble${chat.editing.requestId() === requestId ? ' edited' : ''}`}>
        <div class="plain-text" dir="auto">
          {isLong && !fold.open ? `${opening.trimEnd()}…` : text}
        </div>
        {isLong && (
          <Button look="quiet" onClick={fold.toggle}>
            {fold.open ? 'Show less' : 'Show more'}
          </Button>
        )}
        <Attachments row={row} />
      </div>
      <div class="request-actions">
        {row.isUnread && <span class="caption clipped">Not read yet</span>}
        <ChangeActions files={files.length} scope={{ kind: 'request', requestId }} owner="this request" />
        <Button
          look="quiet"
          hint="Change this message and send it again"
          onClick={() => chat.editing.start(requestId, draftOf(row))}
        >
          Edit
        </Button>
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

export function Attachments({ row: { attached = [] } }: { row: UserRow }): VNode | null {
  if (!attached.length) return null;
  return (
    <>
      <Chips>
        {attached.map(({ chip, problem }) => (
          <ChipItem chip={chip} problem={problem} />
        ))}
      </Chips>
      {attached.map(
        ({ chip, problem }) =>
          problem && (
            <div class="caption plain-text">
              {chipLabel(chip)}: {problem}
            </div>
          ),
      )}
    </>
  );
}
