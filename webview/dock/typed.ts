import { useState } from 'preact/hooks';

const kept = new Map<string, string>();

/** What is typed into a card. It is still there after a look at the history or at another chat. */
export function useTyped(cardId: string): [string | undefined, (text: string | undefined) => void] {
  const [typed, setTyped] = useState(kept.get(cardId));
  const change = (text: string | undefined): void => {
    if (text) kept.set(cardId, text);
    else kept.delete(cardId);
    setTyped(text);
  };
  return [typed, change];
}
