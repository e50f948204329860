import type { Chat } from '../engine/chat';
import { ChatFeed } from '../engine/chat-feed';
import { carryOutInChat, isChatRequest } from '../engine/chat-requests';
import type { Chats } from '../engine/chats';
import { Problem } from '../engine/problem';
import type { HostMessage, PanelRequest } from '../protocol/panel';
import { chatFor, type TalkOptions } from './talk';

export class NeedsEditor extends Problem {}

/** What the panel's host does, without an editor. As there, one chat is open, and others may run behind it. */
export class ServedChat {
  private readonly feeds = new Set<ChatFeed>();

  constructor(
    private readonly chats: Chats,
    private chat: Chat,
    private readonly options: TalkOptions,
  ) {}

  /** Sends the open chat until the function that it gives is called. */
  watch(post: (message: HostMessage) => void): () => void {
    const feed = new ChatFeed(post, 'script');
    this.feeds.add(feed);
    feed.show(this.chat);
    return () => {
      this.feeds.delete(feed);
      feed.pause();
    };
  }

  async carryOut(request: PanelRequest): Promise<unknown> {
    const { chats, chat } = this;
    switch (request.type) {
      case 'ready':
        return this.show(chat);
      case 'loadOutput':
        for (const feed of this.feeds) feed.sendOutput(request.rowId);
        return undefined;
      case 'showHistory':
        return { chats: await chats.list() };
      case 'newChat':
        return this.show(await chatFor(chats, { ...this.options, session: undefined }));
      case 'openChat':
        return this.show(await chats.open(request.chatId));
      case 'fork':
        return this.show(await chats.fork(chat, request.requestId));
    }
    if (!isChatRequest(request)) throw new NeedsEditor(`"${request.type}" needs the editor.`);
    const result = await carryOutInChat(chat, request);
    // Choices made before the first message are in no log, so no patch tells of them.
    if (chat.isEmpty && chat === this.chat) this.show(chat);
    return result;
  }

  private show(chat: Chat): { chatId: string } {
    this.chats.keepOnly([chat]);
    this.chat = chat;
    for (const feed of this.feeds) feed.show(chat);
    return { chatId: chat.id };
  }
}
