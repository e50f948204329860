import * as vscode from 'vscode';
import { ChatFeed } from '../engine/chat-feed';
import { type HostMessage, PanelRequest } from '../protocol/panel';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { reporting } from './errors';
import { pageOf } from './page';

const PANEL_VIEW = 'tutti.chat';

/** The requests that the wire does not answer itself. */
export type ActionRequest = Exclude<PanelRequest, { type: 'ready' | 'loadOutput' }>;

/** The sidebar's end of the wire: it sends the chat on screen as a snapshot and then as patches, and hands requests on. */
export class Panel implements vscode.WebviewViewProvider, vscode.Disposable {
  private readonly requested = new vscode.EventEmitter<ActionRequest>();
  readonly onRequest = this.requested.event;
  private view?: vscode.WebviewView;
  private isReady = false;
  /** Sent before the page had loaded. */
  private readonly held: HostMessage[] = [];
  private readonly feed = new ChatFeed((message) => this.post(message));
  private readonly disposables: vscode.Disposable[];

  constructor(
    private readonly parts: EditorParts,
    private readonly current: CurrentChat,
  ) {
    this.disposables = [
      this.requested,
      // A hidden page would lose its scroll position and what is typed into it.
      vscode.window.registerWebviewViewProvider(PANEL_VIEW, this, {
        webviewOptions: { retainContextWhenHidden: true },
      }),
      current.onDidSwitch(() => this.sendAll()),
      parts.keys.onDidChange(() => this.sendSetup()),
      parts.configuration.onDidChange(() => (current.chat?.isEmpty ? this.sendAll() : this.sendSetup())),
    ];
  }

  get isVisible(): boolean {
    return this.view?.visible ?? false;
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    const dist = vscode.Uri.joinPath(this.parts.context.extensionUri, 'dist');
    this.view = view;
    view.webview.options = { enableScripts: true, localResourceRoots: [dist] };
    view.webview.html = pageOf(view.webview, dist);
    view.webview.onDidReceiveMessage((message) => reporting(() => this.receive(message)), undefined, this.disposables);
    view.onDidDispose(
      () => {
        this.view = undefined;
        this.isReady = false;
        this.feed.pause();
      },
      undefined,
      this.disposables,
    );
  }

  /** Moves the focus, so it is only for what the user asked for. */
  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${PANEL_VIEW}.focus`);
  }

  setBadge(waiting: number): void {
    if (this.view) this.view.badge = { value: waiting, tooltip: waiting ? 'Tutti is waiting for you' : '' };
  }

  post(message: HostMessage): void {
    if (this.isReady) void this.view?.webview.postMessage(message);
    else this.held.push(message);
  }

  /** For when the chat on screen has changed without an event. */
  sendAll(): void {
    if (!this.isReady) return;
    this.feed.show(this.current.chat);
    void this.sendSetup();
  }

  dispose(): void {
    this.feed.pause();
    for (const disposable of this.disposables) disposable.dispose();
  }

  private async receive(message: unknown): Promise<void> {
    const request = PanelRequest.parse(message);
    await this.current.ready;
    if (request.type === 'ready') {
      this.isReady = true;
      this.sendAll();
      for (const held of this.held.splice(0)) this.post(held);
    } else if (request.type === 'loadOutput') this.feed.sendOutput(request.rowId);
    else this.requested.fire(request);
  }

  private async sendSetup(): Promise<void> {
    if (!this.isReady) return;
    const hasKey = (await this.parts.keys.find()) !== undefined;
    const hasFolder = this.current.engine !== undefined;
    this.post({ type: 'setup', setup: { hasKey, hasFolder, problems: this.parts.configuration.problems() } });
  }
}
