import type { RefObject, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { unfinishedMention } from '../../src/protocol/mentions';
import { TextInput } from '../controls/text-input';
import { ask } from '../host';
import { useChat } from '../state/context';
import type { Panel } from '../state/panel';
import { useCompletion } from './completion';
import { type Suggestion, suggestionsFor } from './suggestions';

interface MessageFieldProps {
  panel: Panel;
  input: RefObject<HTMLTextAreaElement | null>;
  placeholder: string;
  /** A message to a child can neither run a command nor address a specialist. */
  isForChild: boolean;
  onSubmit: (how: 'send' | 'queue') => void;
}

/** The composer's text, with its completions and its history. */
export function MessageField({ panel, input, placeholder, isForChild, onSubmit }: MessageFieldProps): VNode {
  const status = useChat().status.value;
  const { drafts } = panel;
  const { text } = drafts.current;
  const [cursor, setCursor] = useState({ text: '', at: 0 });
  // A text that was put here, and not typed, offers nothing.
  const before = cursor.text === text ? text.slice(0, cursor.at) : '';
  const query = unfinishedMention(before)?.query;
  useEffect(() => {
    if (query !== undefined) ask({ type: 'findMentions', query });
  }, [query]);

  const placeCursor = useRef<number | undefined>(undefined);
  useLayoutEffect(() => {
    const at = placeCursor.current;
    if (at !== undefined) input.current?.setSelectionRange(at, at);
    placeCursor.current = undefined;
  });
  const choose = ({ start, insert }: Suggestion): void => {
    placeCursor.current = start + insert.length;
    drafts.change({ text: text.slice(0, start) + insert + text.slice(before.length).replace(/^ /, '') });
  };
  const mentions = panel.mentions.value;
  // The last answer stays in view until the next one comes, but cannot be chosen by a key.
  const isAwaited = query !== undefined && mentions.query !== query;
  const offers = isForChild ? { specialists: [], commands: [] } : status;
  const submit = (): void => onSubmit('send');
  const completion = useCompletion(before, suggestionsFor(before, offers, mentions.found), {
    choose,
    submit,
    isAwaited,
  });

  const takesKey = (event: KeyboardEvent): boolean => {
    if (completion.takesKey(event)) return true;
    if (event.key === 'Enter' && event.altKey) onSubmit('queue');
    else if (event.key === 'Escape' && drafts.edited) drafts.stopEditing();
    else return recalls(event);
    return true;
  };
  const recalls = ({ key, shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean => {
    if (shiftKey || ctrlKey || altKey || metaKey) return false;
    const at = input.current?.selectionStart ?? 0;
    if (key === 'ArrowUp' && !text.slice(0, at).includes('\n')) return drafts.recall(1);
    return key === 'ArrowDown' && !text.slice(at).includes('\n') && drafts.recall(-1);
  };
  return (
    <>
      {completion.list}
      <TextInput
        label="Message"
        placeholder={placeholder}
        value={text}
        inputRef={input}
        completion={{ ...completion, takesKey }}
        onInput={(text) => {
          drafts.change({ text });
          setCursor({ text, at: input.current?.selectionStart ?? text.length });
        }}
        onLeave={() => setCursor({ text: '', at: 0 })}
        onSubmit={submit}
      />
    </>
  );
}
