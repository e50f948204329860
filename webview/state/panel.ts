import { batch, signal } from '@preact/signals';
import type { HostMessage, Setup } from '../../src/protocol/panel';
import type { ChatSummary, ChatView, ViewPatch } from '../../src/protocol/view';
import { Chat } from './chat';

/** A chat in which nothing was sent is not stored and has another id after a reload, so all such share one draft. */
const NEW_CHAT = 'new';

/** Everything that the host has told the panel, and the drafts that the user has typed. */
export class Panel {
  readonly setup = signal<Setup | null>(null);
  readonly chat = signal<Chat | null>(null);
  /** The history screen is shown while this is set. */
  readonly history = signal<ChatSummary[] | null>(null);
  readonly storageWarning = signal<string | undefined>(undefined);
  readonly drafts = signal<Record<string, string>>({});
  /** Set until the composer has taken the focus that the user asked for. */
  readonly wantsFocus = signal(false);
  private readonly draftKey = signal(NEW_CHAT);
  /** There is none while a snapshot is awaited. */
  private lastNumber: number | undefined;

  constructor(
    drafts: Record<string, string>,
    private readonly askForSnapshot: () => void,
  ) {
    this.drafts.value = drafts;
  }

  get draft(): string {
    return this.drafts.value[this.draftKey.value] ?? '';
  }

  set draft(text: string) {
    const { [this.draftKey.value]: _, ...others } = this.drafts.value;
    this.drafts.value = text ? { ...others, [this.draftKey.value]: text } : others;
  }

  /** Puts a text into the composer, above whatever the user has typed there. */
  offerDraft(text: string): void {
    if (!this.draft.startsWith(text)) this.draft = this.draft ? `${text}\n\n${this.draft}` : text;
  }

  /** Empties the composer, for a message that is being sent. */
  takeDraft(): string {
    const text = this.draft;
    this.draft = '';
    this.draftKey.value = this.chat.value?.id ?? NEW_CHAT;
    return text;
  }

  receive(message: HostMessage): void {
    batch(() => {
      switch (message.type) {
        case 'setup':
          this.setup.value = message.setup;
          break;
        case 'snapshot':
          this.lastNumber = message.number;
          this.show(message.chat);
          break;
        case 'patches':
          this.patch(message.number, message.patches);
          break;
        case 'history':
          this.history.value = message.chats;
          this.storageWarning.value = message.warning;
          break;
        case 'historyChanged':
          this.history.value &&= message.chats;
          break;
        case 'showAgent':
          this.history.value = null;
          if (this.chat.value) this.chat.value.shownSession.value = message.sessionId;
          break;
        case 'showPlan':
          if (this.chat.value) this.chat.value.shownPlan.value = message.planId;
          break;
        case 'trace':
          this.chat.value?.updateTrace(message.trace);
          break;
        case 'output': {
          const outputs = this.chat.value?.outputs;
          if (outputs) outputs.value = { ...outputs.value, [message.rowId]: message.text };
          break;
        }
        case 'restoreDraft':
          this.offerDraft(message.text);
          break;
        case 'focusDecision':
          this.history.value = null;
          if (this.chat.value) this.chat.value.wantsDecision.value = true;
          break;
        case 'focusComposer':
          this.history.value = null;
          this.wantsFocus.value = true;
          break;
      }
    });
  }

  private show(view: ChatView | null): void {
    this.history.value = null;
    if (view && view.id === this.chat.value?.id) this.chat.value.reset(view);
    else {
      this.chat.value = view && new Chat(view);
      this.draftKey.value = view && (view.status.title || view.id in this.drafts.value) ? view.id : NEW_CHAT;
    }
  }

  private patch(number: number, patches: ViewPatch[]): void {
    if (this.lastNumber === undefined) return;
    if (number === this.lastNumber + 1) {
      this.lastNumber = number;
      for (const patch of patches) this.chat.value?.apply(patch);
    } else {
      this.lastNumber = undefined;
      this.askForSnapshot();
    }
  }
}
