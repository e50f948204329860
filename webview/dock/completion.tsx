import './completion.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { Completion } from '../controls/text-input';
import type { Suggestion } from './suggestions';

const LIST = 'suggestions';

/** A list above the composer. The focus stays in the text: arrows move, Enter or Tab chooses, Escape closes. */
export function useCompletion(
  draft: string,
  offered: Suggestion[],
  setDraft: (draft: string) => void,
): Completion & { list: VNode | null } {
  const [choice, setChoice] = useState({ draft, index: 0, isClosed: false });
  const { index, isClosed } = choice.draft === draft ? choice : { index: 0, isClosed: false };
  const suggestions = isClosed ? [] : offered;
  const chosen = suggestions[index];
  const activeId = chosen && `${LIST}-${index}`;
  useLayoutEffect(() => document.getElementById(activeId ?? '')?.scrollIntoView({ block: 'nearest' }), [activeId]);

  const takesKey = ({ key, shiftKey }: KeyboardEvent): boolean => {
    if (!chosen || shiftKey) return false;
    const step = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[key];
    if (step !== undefined) setChoice({ draft, index: (index + step) % suggestions.length, isClosed });
    else if (key === 'Escape') setChoice({ draft, index, isClosed: true });
    else if (key === 'Enter' || key === 'Tab') setDraft(chosen.draft);
    else return false;
    return true;
  };
  const list = chosen ? (
    <div id={LIST} class="suggestions" role="listbox" aria-label="Completions">
      {suggestions.map((suggestion, at) => (
        <div
          key={suggestion.label}
          id={`${LIST}-${at}`}
          role="option"
          tabIndex={-1}
          aria-selected={at === index}
          title={suggestion.summary}
          onMouseDown={(event) => {
            event.preventDefault();
            setDraft(suggestion.draft);
          }}
        >
          <strong>{suggestion.label}</strong> <span class="clipped">{suggestion.summary}</span>
        </div>
      ))}
    </div>
  ) : null;
  return { listId: LIST, activeId, takesKey, list };
}
