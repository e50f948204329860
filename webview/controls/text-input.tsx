import type { Ref, VNode } from 'preact';

/** The key code of any key that an input method has handled. Some send it after the composition has ended. */
const INPUT_METHOD_KEY = 229;

interface TextInputProps {
  label: string;
  placeholder: string;
  value: string;
  inputRef?: Ref<HTMLTextAreaElement>;
  onInput: (text: string) => void;
  onSubmit: () => void;
}

/** Every text field of the panel. Enter submits, unless it confirms a composition; Shift+Enter breaks the line. */
export function TextInput({ label, placeholder, value, inputRef, onInput, onSubmit }: TextInputProps): VNode {
  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.keyCode === INPUT_METHOD_KEY) return;
    event.preventDefault();
    onSubmit();
  };
  // The wrapper lays out a hidden copy of the text, which makes the field grow with it.
  return (
    <div class="text-input" data-text={value}>
      <textarea
        ref={inputRef}
        rows={1}
        dir="auto"
        aria-label={label}
        placeholder={placeholder}
        value={value}
        onInput={(event) => onInput(event.currentTarget.value)}
        onKeyDown={onKeyDown}
      />
    </div>
  );
}
