import { signal } from '@preact/signals';
import type { Chip, Draft } from '../../src/protocol/chips';
import { chipLabel, distinctChips } from '../../src/protocol/mentions';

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
  readonly editorChip = signal<Chip | null>(null);
  private readonly chatKey = signal(NEW_CHAT);
  private readonly editedRequest = signal<string | undefined>(undefined);
  /** The editor's chip as it was when it was last removed or sent. */
  private readonly dismissed = signal('');
  private chatId = NEW_CHAT;

  constructor(saved: SavedDrafts | undefined) {
    if (saved?.version === 1) this.saved.value = saved;
  }

  /** Of the chat on screen. */
  get current(): Draft {
    return this.saved.value.byChat[this.key] ?? EMPTY;
  }

  /** The chat's own, which is put aside while a request is being edited. */
  get own(): Draft {
    return this.saved.value.byChat[this.chatKey.value] ?? EMPTY;
  }

  /** The request that the composer's message is to replace. It has a draft of its own, so the chat's is kept. */
  get edited(): string | undefined {
    return this.editedRequest.value;
  }

  /** The active file or selection, unless the user removed it, has sent it, or has added that file themselves. */
  get implicit(): Chip | undefined {
    const chip = this.editorChip.value;
    if (chip?.kind !== 'file' || this.edited || this.dismissed.value === chipLabel(chip)) return undefined;
    const covers = (own: Chip): boolean => own.kind === 'file' && own.path === chip.path && chip.nameOnly === true;
    return this.current.chips.some((own) => covers(own) || chipLabel(own) === chipLabel(chip)) ? undefined : chip;
  }

  private get key(): string {
    return this.edited ?? this.chatKey.value;
  }

  showChat(id: string, isStored: boolean): void {
    this.chatId = id;
    this.editedRequest.value = undefined;
    this.dismissed.value = '';
    this.chatKey.value = isStored || id in this.saved.value.byChat ? id : NEW_CHAT;
  }

  change(change: Partial<Draft>): void {
    this.store(this.key, { ...this.current, ...change });
  }

  setFor(chatId: string, draft: Draft): void {
    this.store(chatId === this.chatId ? this.chatKey.value : chatId, draft);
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
    if (chip === this.editorChip.value) this.dismissed.value = chipLabel(chip);
    else this.change({ chips: this.current.chips.filter((other) => other !== chip) });
  }

  edit(requestId: string): void {
    this.editedRequest.value = requestId;
  }

  stopEditing(): void {
    this.change(EMPTY);
    this.editedRequest.value = undefined;
  }

  /** For when the request that is being edited has left the chat. What was typed becomes a new message. */
  keepEditAsDraft(): void {
    const { current } = this;
    this.stopEditing();
    this.offer(current);
  }

  /** Shows an older sent text, or with -1 a newer one. It never replaces what the user has typed. */
  recall(step: 1 | -1): boolean {
    const texts = ['', ...this.saved.value.sent];
    const at = texts.indexOf(this.current.text);
    const text = at < 0 ? undefined : texts[at + step];
    if (text !== undefined) this.change({ text });
    return text !== undefined;
  }

  /** Empties the composer, for a message that is being sent. */
  take(): Draft {
    const { current, implicit } = this;
    const draft = { ...current, chips: implicit ? [implicit, ...current.chips] : current.chips };
    if (implicit) this.remove(implicit);
    this.stopEditing();
    this.chatKey.value = this.chatId;
    const { sent } = this.saved.value;
    if (draft.text.length <= LONGEST_REMEMBERED)
      this.saved.value = { ...this.saved.value, sent: [...new Set([draft.text, ...sent])].slice(0, MOST_REMEMBERED) };
    return draft;
  }

  private store(key: string, draft: Draft): void {
    const { [key]: _, ...byChat } = this.saved.value.byChat;
    if (draft.text || draft.chips.length) byChat[key] = draft;
    this.saved.value = { ...this.saved.value, byChat };
  }
}
