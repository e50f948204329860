import { batch, signal } from '@preact/signals';
import type { Draft, Found } from '../../src/protocol/chips';
import type { HostMessage, PanelRequest, Setup } from '../../src/protocol/panel';
import { RECEIPT_EVERY } from '../../src/protocol/receipts';
import type { ChatSummary, ChatView, ViewPatch } from '../../src/protocol/view';
import { Chat } from './chat';
import { Drafts, type SavedDrafts } from './drafts';

/** Everything that the host has told the panel, and the drafts that the user has typed. */
export class Panel {
  readonly setup = signal<Setup | null>(null);
  readonly chat = signal<Chat | null>(null);
  /** The history screen is shown while this is set. */
  readonly history = signal<ChatSummary[] | null>(null);
  readonly storageWarning = signal<string | undefined>(undefined);
  readonly drafts: Drafts;
  /** The host's latest answer for `@`. */
  readonly mentions = signal<{ query?: string; found: Found[] }>({ found: [] });
  /** Set until the composer has taken the focus that the user asked for. */
  readonly wantsFocus = signal(false);
  /** There is none while a snapshot is awaited. */
  private lastNumber: number | undefined;

  constructor(
    saved: SavedDrafts | undefined,
    private readonly tell: (request: PanelRequest) => void,
  ) {
    this.drafts = new Drafts(saved);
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
        case 'offerDraft':
          if (message.replaces) this.drafts.edit(message.replaces);
          this.drafts.offer(message);
          break;
        case 'setDraft':
          this.drafts.setFor(message.chatId, message.draft);
          break;
        case 'editorChip':
          this.drafts.editorChip.value = message.chip;
          break;
        case 'mentions':
          this.mentions.value = message;
          break;
        case 'focusComposer':
          this.history.value = null;
          this.wantsFocus.value = true;
          break;
      }
    });
  }

  private edit(requestId: string, draft: Draft): void {
    this.drafts.edit(requestId);
    if (!this.drafts.current.text) this.drafts.change(draft);
    this.wantsFocus.value = true;
  }

  private show(view: ChatView | null): void {
    if (view && view.id === this.chat.value?.id) this.chat.value.reset(view);
    else {
      this.history.value = null;
      this.chat.value =
        view &&
        new Chat(view, {
          start: (requestId, draft) => this.edit(requestId, draft),
          requestId: () => this.drafts.edited,
        });
      if (view) this.drafts.showChat(view.id, Boolean(view.status.title));
    }
  }

  private patch(number: number, patches: ViewPatch[]): void {
    if (this.lastNumber === undefined) return;
    if (number === this.lastNumber + 1) {
      this.lastNumber = number;
      for (const patch of patches) {
        this.chat.value?.apply(patch);
        if (patch.type === 'remove' && patch.rowIds.includes(this.drafts.edited ?? '')) this.drafts.keepEditAsDraft();
      }
      if (number % RECEIPT_EVERY === 0) this.tell({ type: 'received', number });
    } else {
      this.lastNumber = undefined;
      this.tell({ type: 'ready' });
    }
  }
}
