import { signal } from '@preact/signals';
import type { Chip, Draft } from '../../src/protocol/chips';
import { distinctChips } from '../../src/protocol/mentions';

/** A chat in which nothing was sent is not stored and has another id after a reload, so all such share one draft. */
const NEW_CHAT = 'new';
const EMPTY: Draft = { text: '', chips: [] };
const MOST_REMEMBERED = 100;
const LONGEST_REMEMBERED = 10_000;

/** What VS Code keeps for the panel across reloads. */
export interface SavedDrafts {
  version: 1;
  byChat: Record<string, Draft>;
  /** The texts that were sent, in any chat, newest first. */
  sent: string[];
}

/** What is in each chat's composer, and what has been sent from it. */
export class Drafts {
  readonly saved = signal<SavedDrafts>({ version: 1, byChat: {}, sent: [] });
  private readonly key = signal(NEW_CHAT);
  private chatId = NEW_CHAT;

  constructor(saved: SavedDrafts | undefined) {
    if (saved?.version === 1) this.saved.value = saved;
  }

  /** Of the chat on screen. */
  get current(): Draft {
    return this.saved.value.byChat[this.key.value] ?? EMPTY;
  }

  showChat(id: string, isStored: boolean): void {
    this.chatId = id;
    this.key.value = isStored || id in this.saved.value.byChat ? id : NEW_CHAT;
  }

  change(change: Partial<Draft>): void {
    const draft = { ...this.current, ...change };
    const { [this.key.value]: _, ...byChat } = this.saved.value.byChat;
    if (draft.text || draft.chips.length) byChat[this.key.value] = draft;
    this.saved.value = { ...this.saved.value, byChat };
  }

  /** Adds to the composer. A text goes above whatever the user has typed there. */
  offer({ text = '', chips = [] }: Partial<Draft>): void {
    const { text: typed, chips: added } = this.current;
    this.change({
      text: typed.startsWith(text) ? typed : [text, typed].filter(Boolean).join('\n\n'),
      chips: distinctChips([...added, ...chips]),
    });
  }

  remove(chip: Chip): void {
    this.change({ chips: this.current.chips.filter((other) => other !== chip) });
  }

  /** Empties the composer, for a message that is being sent. */
  take(): Draft {
    const draft = this.current;
    this.change(EMPTY);
    this.key.value = this.chatId;
    const { sent } = this.saved.value;
    if (draft.text.length <= LONGEST_REMEMBERED)
      this.saved.value = { ...this.saved.value, sent: [...new Set([draft.text, ...sent])].slice(0, MOST_REMEMBERED) };
    return draft;
  }
}
