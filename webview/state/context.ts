import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Chat } from './chat';

export const ChatContext = createContext<Chat | null>(null);

export function useChat(): Chat {
  return useContext(ChatContext) as Chat;
}

export interface Fold {
  open: boolean;
  toggle: () => void;
}

/** Something that folds. It follows `openByDefault` until the user chooses. */
export function useFold(key: string, openByDefault = false): Fold {
  const { folds } = useChat();
  const open = folds.value[key] ?? openByDefault;
  const toggle = (): void => {
    folds.value = { ...folds.value, [key]: !open };
  };
  return { open, toggle };
}
