import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { Icon } from '../controls/icon';
import { TextInput } from '../controls/text-input';
import { IconButton } from '../controls/toolkit';
import { useSteady } from './steady';
import { useTyped } from './typed';

interface DecisionProps {
  label: string;
  icon: string;
  heading: ComponentChildren;
  children: ComponentChildren;
}

/** The frame of whatever waits for the user. Nothing in the transcript looks like it, and it never takes the focus. */
export function Decision({ label, icon, heading, children }: DecisionProps): VNode {
  const card = useRef<HTMLElement>(null);
  useSteady(card);
  // A card that goes while the keyboard is in it hands that on to the composer, where no key can approve the next.
  useLayoutEffect(() => {
    const element = card.current as HTMLElement;
    return () => {
      if (document.hasFocus() && element.contains(document.activeElement))
        document.querySelector<HTMLElement>('.composer textarea')?.focus();
    };
  }, []);
  return (
    <section ref={card} class="decision" aria-label={label}>
      <div class="decision-head">
        <Icon name={icon} />
        {heading}
      </div>
      {children}
    </section>
  );
}

interface Reason {
  /** There is none until the user has asked for the field and typed in it. */
  text: string | undefined;
  field: VNode | null;
  button: VNode;
}

/** An optional reason for a rejection. Enter in its field rejects. */
export function useReason(cardId: string, reject: (reason: string | undefined) => void): Reason {
  const [typed, setTyped] = useTyped(cardId);
  const input = useRef<HTMLTextAreaElement>(null);
  const shown = typed !== undefined;
  useLayoutEffect(() => {
    // A field that comes back with its text was not opened just now.
    if (typed === '') input.current?.focus();
  }, [shown]);
  const text = typed?.trim() || undefined;
  const field = shown ? (
    <div class="field">
      <TextInput
        label="Reason"
        placeholder="Why not, or what to do instead"
        value={typed}
        inputRef={input}
        onInput={setTyped}
        onSubmit={() => reject(text)}
      />
    </div>
  ) : null;
  const button = (
    <IconButton
      icon="comment"
      label="Add a reason"
      hint="Tell the agent why you reject this"
      expanded={shown}
      onClick={() => setTyped(shown ? undefined : '')}
    />
  );
  return { text, field, button };
}
