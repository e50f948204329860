import './completion.css';
import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { Icon } from '../controls/icon';
import type { Completion } from '../controls/text-input';
import type { Suggestion } from './suggestions';

const LIST = 'suggestions';

interface Choosing {
  choose: (suggestion: Suggestion) => void;
  submit: () => void;
  /** The host has yet to answer for what is typed. */
  isAwaited: boolean;
}

/** A list above the composer. The focus stays in the text: arrows move, Enter or Tab chooses, Escape closes. */
export function useCompletion(
  typed: string,
  offered: Suggestion[],
  { choose, submit, isAwaited }: Choosing,
): Completion & { list: VNode | null } {
  const fresh = { typed, index: 0, isClosed: false, earlyKey: '' };
  const [state, setState] = useState(fresh);
  const choice = state.typed === typed ? state : fresh;
  const suggestions = choice.isClosed ? [] : offered;
  const index = Math.min(choice.index, suggestions.length - 1);
  const chosen = suggestions[index];
  const activeId = chosen && `${LIST}-${index}`;
  useLayoutEffect(() => document.getElementById(activeId ?? '')?.scrollIntoView({ block: 'nearest' }), [activeId]);
  // A key that came before the answer chooses from that answer, and not from the one before.
  useLayoutEffect(() => {
    if (!choice.earlyKey || isAwaited) return;
    setState({ ...choice, earlyKey: '' });
    if (chosen) choose(chosen);
    else if (choice.earlyKey === 'Enter') submit();
  });

  const takesKey = ({ key, shiftKey, altKey }: KeyboardEvent): boolean => {
    if (shiftKey || altKey || choice.isClosed || !(chosen || isAwaited)) return false;
    const step = { ArrowDown: 1, ArrowUp: suggestions.length - 1 }[key];
    if (step !== undefined && chosen) setState({ ...choice, index: (index + step) % suggestions.length });
    else if (key === 'Escape') setState({ ...fresh, isClosed: true });
    else if (key !== 'Enter' && key !== 'Tab') return false;
    else if (isAwaited && (!chosen || chosen.isFound)) setState({ ...choice, earlyKey: key });
    else if (chosen) choose(chosen);
    return true;
  };
  const list = chosen ? (
    <div id={LIST} class="suggestions" role="listbox" aria-label="Completions">
      {suggestions.map((suggestion, at) => (
        <div
          key={suggestion.insert}
          id={`${LIST}-${at}`}
          role="option"
          tabIndex={-1}
          aria-selected={at === index}
          title={`${suggestion.label}\n${suggestion.summary}`}
          onMouseDown={(event) => {
            event.preventDefault();
            choose(suggestion);
          }}
        >
          <Icon name={suggestion.icon} />
          <strong class="clipped">{suggestion.label}</strong> <span class="clipped">{suggestion.summary}</span>
        </div>
      ))}
    </div>
  ) : null;
  return { listId: LIST, activeId, takesKey, list };
}
