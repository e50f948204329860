import * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import { ChatFeed } from '../engine/chat-feed';
import type { Draft } from '../protocol/chips';
import { type HostMessage, PanelRequest, type TabScreen } from '../protocol/panel';
import { type Composer, type ComposerRequest, isComposerRequest } from './composer';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { reporting } from './errors';
import { pageOf } from './page';

/** The requests that the wire does not answer itself. */
export type ActionRequest = Exclude<
  PanelRequest,
  { type: 'ready' | 'received' | 'watching' | 'loadOutput' | 'loadEarlier' | 'touched' | 'drafted' } | ComposerRequest
>;

/** The host's end of a webview: it sends its chat as a snapshot and then as patches, and hands requests on. */
export abstract class Wire implements vscode.Disposable {
  private readonly requested = new vscode.EventEmitter<ActionRequest>();
  readonly onRequest = this.requested.event;
  draft: Draft = { text: '', chips: [] };
  protected readonly disposables: vscode.Disposable[];
  protected composer?: Composer;
  /** Set once its page has loaded. */
  private webview?: vscode.Webview;
  /** Sent before that. */
  private readonly held: HostMessage[] = [];
  private readonly feed = new ChatFeed((message) => this.post(message), 'page');
  private sent?: Chat;
  private unfollow?: () => void;

  constructor(
    protected readonly parts: EditorParts,
    protected readonly current: CurrentChat,
  ) {
    this.disposables = [this.requested, current.onDidSwitch(() => this.chat !== this.sent && this.sendAll())];
  }

  get chat(): Chat | undefined {
    return this.current.chat;
  }

  post(message: HostMessage): void {
    if (this.webview) void this.webview.postMessage(message);
    else this.held.push(message);
  }

  /** For when the chat on screen has changed without an event. */
  sendAll(): void {
    if (!this.isReady) return;
    this.pause();
    this.sent = this.chat;
    this.feed.show(this.sent);
    this.unfollow = this.afterSnapshot(this.sent);
  }

  dispose(): void {
    this.pause();
    for (const disposable of this.disposables) disposable.dispose();
  }

  protected get isReady(): boolean {
    return this.webview !== undefined;
  }

  /** Sends what else the page needs. If it goes on sending, it gives the function that stops it. */
  protected afterSnapshot(_chat: Chat | undefined): (() => void) | undefined {
    return undefined;
  }

  protected attach(frame: vscode.WebviewView | vscode.WebviewPanel, screen: TabScreen | 'chat'): void {
    const { webview } = frame;
    const dist = vscode.Uri.joinPath(this.parts.context.extensionUri, 'dist');
    webview.options = { enableScripts: true, localResourceRoots: [dist] };
    if ('iconPath' in frame) frame.iconPath = vscode.Uri.joinPath(this.parts.context.extensionUri, 'media', 'icon.png');
    webview.html = pageOf(webview, dist, screen);
    const listening = webview.onDidReceiveMessage((message) => reporting(() => this.receive(webview, message)));
    frame.onDidDispose(() => {
      listening.dispose();
      this.webview = undefined;
      this.pause();
    });
  }

  private async receive(webview: vscode.Webview, message: unknown): Promise<void> {
    const request = PanelRequest.parse(message);
    await this.current.ready;
    if (request.type === 'ready') {
      this.webview = webview;
      this.sendAll();
      for (const held of this.held.splice(0)) this.post(held);
    } else if (request.type === 'received') this.feed.received(request.number);
    else if (request.type === 'watching') this.feed.watch(request.sessionId);
    else if (request.type === 'loadOutput') this.feed.sendOutput(request.rowId);
    else if (request.type === 'loadEarlier') this.feed.sendEarlier();
    else if (request.type === 'drafted') this.draft = { text: request.text, chips: request.chips };
    else if (isComposerRequest(request)) await this.composer?.carryOut(request);
    else {
      if (this.chat && this.chat !== this.current.chat) this.current.show(this.chat);
      if (request.type !== 'touched') this.requested.fire(request);
    }
  }

  private pause(): void {
    this.feed.pause();
    this.unfollow?.();
    this.unfollow = undefined;
  }
}
