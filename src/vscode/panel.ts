import * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import { LiveView } from '../engine/session/live-view';
import { type HostMessage, PanelRequest } from '../protocol/panel';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { reporting } from './errors';
import { pageOf } from './page';

const PANEL_VIEW = 'tutti.chat';

/** The requests that the wire does not answer itself. */
export type ActionRequest = Exclude<PanelRequest, { type: 'ready' | 'loadOutput' }>;

/** Patches are gathered for about a frame. */
const GATHER_MS = 16;

/** The sidebar's end of the wire: it sends the chat on screen as a snapshot and then as patches, and hands requests on. */
export class Panel implements vscode.WebviewViewProvider, vscode.Disposable {
  private readonly requested = new vscode.EventEmitter<ActionRequest>();
  readonly onRequest = this.requested.event;
  private view?: vscode.WebviewView;
  private isReady = false;
  /** Sent before the page had loaded. */
  private readonly held: HostMessage[] = [];
  private live?: LiveView;
  private number = 0;
  private timer?: NodeJS.Timeout;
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
        this.dropLiveView();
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
    const { chat } = this.current;
    this.dropLiveView();
    this.live =
      chat &&
      new LiveView(
        chat.log,
        () => choicesOf(chat),
        () => this.sendPatchesSoon(),
      );
    this.post({ type: 'snapshot', number: ++this.number, chat: this.live?.snapshot() ?? null });
    void this.sendSetup();
  }

  dispose(): void {
    this.dropLiveView();
    for (const disposable of this.disposables) disposable.dispose();
  }

  private async receive(message: unknown): Promise<void> {
    const request = PanelRequest.parse(message);
    await this.current.ready;
    if (request.type === 'ready') {
      this.isReady = true;
      this.sendAll();
      for (const held of this.held.splice(0)) this.post(held);
    } else if (request.type === 'loadOutput') {
      this.post({ type: 'output', rowId: request.rowId, text: this.live?.outputOf(request.rowId) ?? '' });
    } else this.requested.fire(request);
  }

  private async sendSetup(): Promise<void> {
    if (!this.isReady) return;
    const hasKey = (await this.parts.keys.find()) !== undefined;
    const hasFolder = this.current.engine !== undefined;
    this.post({ type: 'setup', setup: { hasKey, hasFolder, problems: this.parts.configuration.problems() } });
  }

  private sendPatchesSoon(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      const patches = this.live?.takePatches() ?? [];
      if (patches.length) this.post({ type: 'patches', number: ++this.number, patches });
    }, GATHER_MS);
  }

  private dropLiveView(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.live?.dispose();
    this.live = undefined;
  }
}

/** While the settings cannot be read, the panel says why, and there is no model to name. */
function choicesOf(chat: Chat): ReturnType<Chat['choices']> & ReturnType<Chat['offers']> {
  try {
    return { ...chat.choices(), ...chat.offers() };
  } catch {
    return {
      lead: '',
      model: '',
      mode: 'preview',
      leads: [],
      specialists: [],
      planFile: null,
      jobs: [],
      sandbox: 'off',
    };
  }
}
