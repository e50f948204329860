import * as vscode from 'vscode';
import * as z from 'zod';
import type { Chat } from '../engine/chat';
import { clip } from '../engine/wording';
import type { Draft } from '../protocol/chips';
import type { HostMessage } from '../protocol/panel';
import { ChatPage } from './chat-page';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { reporting } from './errors';
import type { ActionRequest } from './wire';

const SIDEBAR_VIEW = 'tutti.chat';
const TAB_VIEW = 'tutti.chatTab';
const LONGEST_TAB_TITLE = 30;

/** A hidden page would lose its scroll position and what is typed into it. */
const RETAINED = { retainContextWhenHidden: true };

/** What a tab's page left with VS Code before a reload. */
const SavedTab = z.object({ chatId: z.string() }).catch({ chatId: '' });

function isBlank({ text, chips }: Draft): boolean {
  return !text && !chips.length;
}

/** The chats on screen: one in the sidebar, and any number in editor tabs. Its methods reach the one in front. */
export class Panel implements vscode.Disposable {
  private readonly requested = new vscode.EventEmitter<ActionRequest>();
  readonly onRequest = this.requested.event;
  private readonly sidebar: ChatPage<vscode.WebviewView>;
  private readonly tabs = new Map<Chat, ChatPage<vscode.WebviewPanel>>();
  private readonly registrations: vscode.Disposable;

  constructor(
    private readonly parts: EditorParts,
    private readonly current: CurrentChat,
  ) {
    this.sidebar = this.makePage(() => current.inSidebar);
    this.registrations = vscode.Disposable.from(
      this.requested,
      this.sidebar,
      vscode.window.registerWebviewViewProvider(
        SIDEBAR_VIEW,
        { resolveWebviewView: (view) => this.sidebar.adopt(view) },
        { webviewOptions: RETAINED },
      ),
      vscode.window.registerWebviewPanelSerializer(TAB_VIEW, {
        deserializeWebviewPanel: (tab, saved) => reporting(() => this.restoreTab(tab, SavedTab.parse(saved).chatId)),
      }),
      current.onDidSwitch(() => this.updateTabs()),
      current.onEvent(({ event }) => /^(chat\.renamed|run\.started)/.test(event.type) && this.updateTabs()),
    );
  }

  get isVisible(): boolean {
    return this.front.frame?.visible ?? false;
  }

  /** Whether the user can see this chat. */
  shows(chat: Chat): boolean {
    return [this.sidebar, ...this.tabs.values()].some((page) => page.chat === chat && page.frame?.visible);
  }

  post(message: HostMessage): void {
    this.front.post(message);
  }

  sendAll(): void {
    this.front.sendAll();
  }

  /** Moves the focus, so it is only for what the user asked for. */
  async reveal(): Promise<void> {
    if (this.tabInFront) this.tabInFront.frame?.reveal();
    else await vscode.commands.executeCommand(`${SIDEBAR_VIEW}.focus`);
  }

  /** Moves the chat in front to an editor tab. The sidebar gets a new one. */
  moveToTab(): void {
    if (this.tabInFront) return;
    const { chat } = this.current.require();
    const { draft } = this.sidebar;
    // A sidebar that has not loaded has told of no draft, and keeps the one that it saved.
    if (!isBlank(draft)) this.sidebar.post({ type: 'setDraft', chatId: chat.id, draft: { text: '', chips: [] } });
    this.adoptTab(vscode.window.createWebviewPanel(TAB_VIEW, 'Tutti', vscode.ViewColumn.Active, RETAINED), chat);
    this.post({ type: 'offerDraft', ...draft });
  }

  setBadge(waiting: number): void {
    const { frame } = this.sidebar;
    if (frame) frame.badge = { value: waiting, tooltip: waiting ? 'Tutti is waiting for you' : '' };
  }

  dispose(): void {
    this.registrations.dispose();
    for (const page of this.tabs.values()) page.dispose();
  }

  private get tabInFront(): ChatPage<vscode.WebviewPanel> | undefined {
    return this.current.chat && this.tabs.get(this.current.chat);
  }

  private get front(): ChatPage<vscode.WebviewView> | ChatPage<vscode.WebviewPanel> {
    return this.tabInFront ?? this.sidebar;
  }

  private makePage<Frame extends vscode.WebviewView | vscode.WebviewPanel>(
    ownChat: () => Chat | undefined,
  ): ChatPage<Frame> {
    const page = new ChatPage<Frame>(this.parts, this.current, ownChat);
    page.onRequest((request) => this.requested.fire(request));
    return page;
  }

  private async restoreTab(tab: vscode.WebviewPanel, chatId: string): Promise<void> {
    await this.current.ready;
    const { chats } = this.current.engine ?? {};
    const chat = chats?.has(chatId) ? await chats.open(chatId) : chats?.create();
    if (!chat || this.tabs.has(chat)) tab.dispose();
    else this.adoptTab(tab, chat);
  }

  private adoptTab(tab: vscode.WebviewPanel, chat: Chat): void {
    const page = this.makePage<vscode.WebviewPanel>(() => chat);
    page.adopt(tab);
    this.tabs.set(chat, page);
    tab.onDidDispose(() => {
      page.dispose();
      this.tabs.delete(chat);
      const { draft } = page;
      // An empty chat cannot be opened again, so what was typed for it stays in sight.
      if (!isBlank(draft))
        this.sidebar.post(
          chat.isEmpty ? { type: 'offerDraft', ...draft } : { type: 'setDraft', chatId: chat.id, draft },
        );
      this.current.takeOffScreen(chat);
    });
    this.current.putInTab(chat);
  }

  private updateTabs(): void {
    for (const [chat, { frame }] of this.tabs) {
      if (!this.current.inTabs.has(chat)) frame?.dispose();
      else if (frame) frame.title = clip(chat.log.state.title, LONGEST_TAB_TITLE) || 'New chat';
    }
  }
}
