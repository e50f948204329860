import fs from 'node:fs';
import * as vscode from 'vscode';
import type { RunResult } from '../engine/agent/run';
import type { Chat } from '../engine/chat';
import { Problem } from '../engine/problem';
import type { BusEvent, ChatEvent } from '../protocol/events';
import { type EditorParts, type Engine, startEngine } from './engine';
import { reporting } from './errors';

const LAST_CHAT = 'lastChat';

/** The window's engine, and which of its chats are on screen. Other chats may be running behind them. */
export class CurrentChat {
  private readonly switched = new vscode.EventEmitter<void>();
  readonly onDidSwitch = this.switched.event;
  private readonly logged = new vscode.EventEmitter<{ chat: Chat; event: ChatEvent }>();
  /** For every chat that this window has shown. */
  readonly onEvent = this.logged.event;
  private readonly finished = new vscode.EventEmitter<{ chat: Chat; result: RunResult }>();
  /** When the last agent that this window had at work in a chat has ended. */
  readonly onDidFinish = this.finished.event;
  private readonly jobsChanged = new vscode.EventEmitter<void>();
  readonly onDidChangeJobs = this.jobsChanged.event;
  /** Resolves once the chat from before the last reload is back. */
  ready: Promise<void>;
  engine?: Engine;
  /** The one in front, which commands act on: of those on screen, the last that the user opened, clicked or typed in. */
  chat?: Chat;
  inSidebar?: Chat;
  readonly inTabs = new Set<Chat>();
  /** Chats that a command started off screen, and whose answer it shows itself. */
  readonly errands = new WeakSet<Chat>();
  private readonly heard = new WeakSet<Chat>();
  private readonly atWork = new Set<Chat>();
  private watchers: fs.FSWatcher[] = [];
  private readonly listening: vscode.Disposable;

  constructor(private readonly parts: EditorParts) {
    this.ready = reporting(async () => void (await Promise.all([parts.keys.load(), this.start()])));
    this.listening = vscode.Disposable.from(
      vscode.workspace.onDidChangeWorkspaceFolders(() => {
        this.ready = this.ready.then(() => reporting(() => this.stop().then(() => this.start())));
      }),
      vscode.window.onDidChangeWindowState(({ focused }) => {
        // A host that was killed leaves no sign in the log.
        if (focused) for (const chat of this.onScreen()) this.refresh(chat);
      }),
    );
  }

  require(): Engine & { chat: Chat } {
    const { engine, chat } = this;
    if (!engine || !chat) throw new Problem('Open a folder first: Tutti works on the files in it.');
    return { ...engine, chat };
  }

  /** Those on screen, and those at work behind them. */
  all(): Chat[] {
    return [...new Set([...this.onScreen(), ...(this.engine?.chats.busy() ?? [])])];
  }

  startNew(): void {
    this.show(this.require().chats.create());
  }

  async open(chatId: string): Promise<void> {
    this.show(await this.require().chats.open(chatId));
  }

  /** Brings a chat to the front: in its tab if it has one, and otherwise in the sidebar. */
  show(chat: Chat): void {
    if (!this.inTabs.has(chat)) this.inSidebar = chat;
    this.chat = chat;
    this.engine?.chats.keepOnly([chat, ...this.onScreen()]);
    this.followScreen();
    this.switched.fire();
  }

  showSidebar(): void {
    this.show(this.inSidebar ?? this.require().chats.create());
  }

  putInTab(chat: Chat): void {
    this.inTabs.add(chat);
    if (chat === this.inSidebar) this.inSidebar = this.require().chats.create();
    this.show(chat);
  }

  /** Its tab closes, or the sidebar gets a new chat. If it is at work, it goes on. */
  takeOffScreen(chat: Chat): void {
    if (chat === this.inSidebar) this.startNew();
    else if (this.inTabs.delete(chat)) {
      if (this.chat && this.chat !== chat) this.show(this.chat);
      else this.showSidebar();
    }
  }

  followErrand(chat: Chat): void {
    this.errands.add(chat);
    this.listenTo(chat);
  }

  async dispose(): Promise<void> {
    this.listening.dispose();
    await this.stop();
  }

  private onScreen(): Chat[] {
    return this.inSidebar ? [this.inSidebar, ...this.inTabs] : [];
  }

  private async start(): Promise<void> {
    this.engine = startEngine(this.parts);
    this.parts.configuration.use(this.engine?.ports.setup);
    const { chats, ports } = this.engine ?? {};
    if (!chats || !ports) return this.switched.fire();
    const last = this.parts.context.workspaceState.get<string>(LAST_CHAT);
    try {
      if (last && chats.has(last)) this.show(await chats.open(last));
    } finally {
      if (!this.chat) this.show(chats.create());
    }
    // This reads all the settings, which can be done while the page loads.
    setImmediate(() => reporting(() => ports.quota.charge(0)));
  }

  private async stop(): Promise<void> {
    const { engine } = this;
    this.engine = undefined;
    this.chat = undefined;
    this.inSidebar = undefined;
    this.inTabs.clear();
    this.followScreen();
    await engine?.chats.close();
    engine?.ports.dispose();
  }

  /** Remembers the sidebar's chat for after a reload, and keeps up with what a terminal or another window does. */
  private followScreen(): void {
    const { workspaceState } = this.parts.context;
    const last = this.inSidebar?.id;
    if (last && last !== workspaceState.get(LAST_CHAT)) void workspaceState.update(LAST_CHAT, last);
    for (const watcher of this.watchers.splice(0)) watcher.close();
    for (const chat of this.onScreen()) {
      this.listenTo(chat);
      const { folder } = chat.log.store;
      if (fs.existsSync(folder)) this.watchers.push(fs.watch(folder, () => this.refresh(chat)).on('error', () => {}));
    }
  }

  private listenTo(chat: Chat): void {
    if (!this.heard.has(chat)) chat.log.subscribe((event) => this.hear(chat, event));
    this.heard.add(chat);
  }

  private hear(chat: Chat, event: BusEvent): void {
    if (event.type === 'jobs.changed') this.jobsChanged.fire();
    if (!('seq' in event)) return;
    if (event.type === 'chat.created') this.followScreen();
    this.logged.fire({ chat, event });
    if (!chat.busy || this.atWork.has(chat)) return;
    this.atWork.add(chat);
    void chat.finished().then((result) => {
      this.atWork.delete(chat);
      this.finished.fire({ chat, result });
    });
  }

  private refresh(chat: Chat): void {
    // Whatever is wrong with the chat is reported when the user next acts on it.
    if (!chat.busy) this.engine?.chats.open(chat.id).catch(() => {});
  }
}
