import type { Ref, VNode } from 'preact';

/** The key code of any key that an input method has handled. Some send it after the composition has ended. */
const INPUT_METHOD_KEY = 229;

/** A list of completions that the field drives. */
export interface Completion {
  listId: string;
  /** The option that Enter would choose, while the list is open. */
  activeId: string | undefined;
  takesKey: (event: KeyboardEvent) => boolean;
}

interface TextInputProps {
  label: string;
  placeholder: string;
  value: string;
  inputRef?: Ref<HTMLTextAreaElement>;
  completion?: Completion;
  onInput: (text: string) => void;
  onSubmit: () => void;
  /** The cursor has left where the user was typing. */
  onLeave?: () => void;
}

/** Every text field of the panel. Enter submits, unless it confirms a composition; Shift+Enter breaks the line. */
export function TextInput(props: TextInputProps): VNode {
  const { label, placeholder, value, inputRef, completion, onInput, onSubmit, onLeave } = props;
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
    if (completion?.takesKey(event)) event.preventDefault();
    else if (event.key === 'Enter' && !event.shiftKey) {
      event.preventDefault();
      onSubmit();
    } else if (/^(Arrow|Page|Home|End)/.test(event.key)) onLeave?.();
  };
  // The wrapper lays out a hidden copy of the text, which makes the field grow with it.
  return (
    <div class="text-input" data-text={value}>
      <textarea
        ref={inputRef}
        rows={1}
        dir="auto"
        aria-label={label}
        aria-autocomplete={completion && 'list'}
        aria-controls={completion?.activeId && completion.listId}
        aria-activedescendant={completion?.activeId}
        placeholder={placeholder}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onClick={onLeave}
        onBlur={onLeave}
      />
    </div>
  );
}
