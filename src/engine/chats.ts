import { newId } from '../protocol/ids';
import type { ChatSummary } from '../protocol/view';
import { Chat } from './chat';
import type { Host } from './host';
import { messageOf, Problem } from './problem';
import { readSummary, summarise } from './session/summary';

/** The chats of a workspace: the engine's front door. */
export class Chats {
  private readonly opened = new Map<string, Chat>();

  constructor(readonly host: Host) {}

  /** Nothing is stored until its first request. */
  create(): Chat {
    const chat = new Chat(newId('chat'), this.host);
    this.opened.set(chat.id, chat);
    return chat;
  }

  /** Never writes a workspace file. */
  async open(id: string): Promise<Chat> {
    const chat = this.opened.get(id) ?? new Chat(id, this.host);
    if (chat.isEmpty && !this.opened.has(id)) throw new Problem(`This folder has no chat ${id}.`);
    this.opened.set(id, chat);
    await settle(chat);
    return chat;
  }

  /** Newest first. */
  async list(): Promise<ChatSummary[]> {
    const summaries: ChatSummary[] = [];
    for (const { id, updatedAt, summary } of this.host.ports.storage.list()) {
      try {
        summaries.push({ id, updatedAt, ...(readSummary(summary) ?? (await this.summaryFromLog(id))) });
      } catch (error) {
        summaries.push({ id, updatedAt, title: id, changedFiles: 0, sessions: [], problem: messageOf(error) });
      }
    }
    return summaries.sort((left, right) => right.updatedAt - left.updatedAt || (left.id < right.id ? 1 : -1));
  }

  /** A new chat with all that came before this request. The files are not touched. */
  async fork(source: Chat, requestId: string): Promise<Chat> {
    source.requestText(requestId);
    const { events } = source.log;
    const fork = this.create();
    // Children keep their ids, since the lead knows them by those.
    const renamed = (key: string, value: unknown): unknown => (key !== 'text' && value === source.id ? fork.id : value);
    const end = events.findIndex((event) => event.type === 'inbox.posted' && event.id === requestId);
    await fork.log.hold(async () => {
      await this.host.ports.storage.copyBlobs(source.id, fork.id);
      for (const event of events.slice(0, end)) fork.log.append(JSON.parse(JSON.stringify(event, renamed)));
      fork.log.note(fork.id, 'The user forked this chat. Files may have changed since you last saw them.');
    });
    await settle(fork);
    return fork;
  }

  /** The chats that have an agent or a job at work in this host. */
  busy(): Chat[] {
    return [...this.opened.values()].filter((chat) => chat.isActive);
  }

  /** Lets go of a chat that is idle, so that its memory is freed. */
  forget(chat: Chat): void {
    if (!chat.isActive) this.opened.delete(chat.id);
  }

  /** For a host that is closing. Open previews stay open. */
  async close(): Promise<void> {
    await Promise.all(this.busy().map((chat) => chat.stop('interrupted')));
    await this.host.commands.settled();
  }

  private async summaryFromLog(id: string): Promise<ReturnType<typeof summarise>> {
    const chat = this.opened.get(id) ?? new Chat(id, this.host);
    await settle(chat);
    return summarise(chat.log.state);
  }
}

/** Brings a chat up to date, and marks a run as interrupted if no host is at work on it. */
async function settle(chat: Chat): Promise<void> {
  if (chat.busy) return;
  chat.log.catchUp();
  if (chat.log.state.running().length) await chat.log.holdIfFree();
}
