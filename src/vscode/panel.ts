import * as vscode from 'vscode';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { Wire } from './wire';

const PANEL_VIEW = 'tutti.chat';

/** The chat in the sidebar. */
export class Panel extends Wire implements vscode.WebviewViewProvider {
  private view?: vscode.WebviewView;

  constructor(parts: EditorParts, current: CurrentChat) {
    super(parts, current);
    this.disposables.push(
      // A hidden page would lose its scroll position and what is typed into it.
      vscode.window.registerWebviewViewProvider(PANEL_VIEW, this, {
        webviewOptions: { retainContextWhenHidden: true },
      }),
      parts.keys.onDidChange(() => this.sendSetup()),
      parts.configuration.onDidChange(() => (current.chat?.isEmpty ? this.sendAll() : this.sendSetup())),
    );
  }

  get isVisible(): boolean {
    return this.view?.visible ?? false;
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    this.attach(view, 'chat');
    view.onDidDispose(() => {
      this.view = undefined;
    });
  }

  /** Moves the focus, so it is only for what the user asked for. */
  async reveal(): Promise<void> {
    await vscode.commands.executeCommand(`${PANEL_VIEW}.focus`);
  }

  setBadge(waiting: number): void {
    if (this.view) this.view.badge = { value: waiting, tooltip: waiting ? 'Tutti is waiting for you' : '' };
  }

  protected override afterSnapshot(): undefined {
    void this.sendSetup();
  }

  private async sendSetup(): Promise<void> {
    if (!this.isReady) return;
    const hasKey = (await this.parts.keys.find()) !== undefined;
    const hasFolder = this.current.engine !== undefined;
    this.post({ type: 'setup', setup: { hasKey, hasFolder, problems: this.parts.configuration.problems() } });
  }
}
