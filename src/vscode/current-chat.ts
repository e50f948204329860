import fs from 'node:fs';
import * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import { Problem } from '../engine/problem';
import type { ChatEvent } from '../protocol/events';
import { type EditorParts, type Engine, startEngine } from './engine';
import { reporting } from './errors';

const LAST_CHAT = 'lastChat';

/** The window's engine, and which of its chats is on screen. Other chats may be running behind it. */
export class CurrentChat {
  private readonly switched = new vscode.EventEmitter<void>();
  readonly onDidSwitch = this.switched.event;
  private readonly logged = new vscode.EventEmitter<{ chat: Chat; event: ChatEvent }>();
  /** For every chat that this window has shown. */
  readonly onEvent = this.logged.event;
  /** Resolves once the chat from before the last reload is back. */
  ready: Promise<void>;
  engine?: Engine;
  chat?: Chat;
  private readonly heard = new WeakSet<Chat>();
  private watcher?: fs.FSWatcher;
  private readonly listening: vscode.Disposable;

  constructor(private readonly parts: EditorParts) {
    this.ready = reporting(() => this.start());
    this.listening = vscode.Disposable.from(
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.ready = this.ready.then(() => reporting(() => this.stop().then(() => this.start())));
      }),
      // A host that was killed leaves no sign in the log.
      vscode.window.onDidChangeWindowState(({ focused }) => focused && this.refresh()),
    );
  }

  require(): Engine & { chat: Chat } {
    const { engine, chat } = this;
    if (!engine || !chat) throw new Problem('Open a folder first: Tutti works on the files in it.');
    return { ...engine, chat };
  }

  startNew(): void {
    this.show(this.require().chats.create());
  }

  async open(chatId: string): Promise<void> {
    this.show(await this.require().chats.open(chatId));
  }

  show(chat: Chat): void {
    if (this.chat && this.chat !== chat) this.engine?.chats.forget(this.chat);
    this.chat = chat;
    if (!this.heard.has(chat)) {
      this.heard.add(chat);
      chat.log.subscribe((event) => {
        if (!('seq' in event)) return;
        if (event.type === 'chat.created' && chat === this.chat) this.follow(chat);
        this.logged.fire({ chat, event });
      });
    }
    this.follow(chat);
    this.switched.fire();
  }

  async dispose(): Promise<void> {
    this.listening.dispose();
    await this.stop();
  }

  private async start(): Promise<void> {
    this.engine = startEngine(this.parts);
    const { chats, ports } = this.engine ?? {};
    if (!chats || !ports) return this.switched.fire();
    const last = this.parts.context.workspaceState.get<string>(LAST_CHAT);
    try {
      if (last && ports.storage.list().some(({ id }) => id === last)) this.show(await chats.open(last));
    } finally {
      if (!this.chat) this.show(chats.create());
    }
    ports.quota.charge(0);
  }

  private async stop(): Promise<void> {
    const { engine } = this;
    this.watcher?.close();
    this.engine = undefined;
    this.chat = undefined;
    await engine?.chats.close();
    engine?.ports.dispose();
  }

  /** Remembers the chat for after a reload, and keeps up with what a terminal or another window does to it. */
  private follow(chat: Chat): void {
    void this.parts.context.workspaceState.update(LAST_CHAT, chat.id);
    this.watcher?.close();
    this.watcher = chat.isEmpty
      ? undefined
      : fs.watch(chat.log.store.folder, () => this.refresh()).on('error', () => {});
  }

  private refresh(): void {
    // Whatever is wrong with the chat is reported when the user next acts on it.
    if (this.chat && !this.chat.busy) this.engine?.chats.open(this.chat.id).catch(() => {});
  }
}
