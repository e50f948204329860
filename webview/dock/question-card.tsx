import type { VNode } from 'preact';
import type { Approval } from '../../src/protocol/events';
import { TextInput } from '../controls/text-input';
import { Button } from '../controls/toolkit';
import { ask } from '../host';
import { Markdown } from '../markdown/markdown';
import { useChat } from '../state/context';
import { Decision } from './decision';
import { useTyped } from './typed';

/** An agent's question, answered with one of its choices or in the user's own words. */
export function QuestionCard({ approval }: { approval: Approval }): VNode {
  const { id: approvalId, sessionId, subject, choices = [] } = approval;
  const [typed = '', setTyped] = useTyped(approvalId);
  const answer = (reason: string): void => {
    if (reason.trim()) ask({ type: 'answer', approvalId, allowed: true, reason });
  };
  const heading = (
    <span>
      <strong>{useChat().nameOf(sessionId)}</strong> asks
    </span>
  );
  return (
    <Decision label="Question" icon="question" heading={heading}>
      <Markdown text={subject} />
      {choices.length > 0 && (
        <ul class="choices" aria-label="Choices">
          {choices.map((choice) => (
            <li key={choice}>
              <button type="button" dir="auto" onClick={() => answer(choice)}>
                {choice}
              </button>
            </li>
          ))}
        </ul>
      )}
      <div class="field">
        <TextInput
          label="Your answer"
          placeholder={choices.length ? 'Or answer in your own words' : 'Your answer'}
          value={typed}
          onInput={setTyped}
          onSubmit={() => answer(typed)}
        />
      </div>
      <div class="buttons">
        <Button look="primary" disabled={!typed.trim()} onClick={() => answer(typed)}>
          Answer
        </Button>
        <Button
          hint="The agent chooses, and says what it assumed"
          onClick={() => ask({ type: 'answer', approvalId, allowed: false })}
        >
          You decide
        </Button>
      </div>
    </Decision>
  );
}
