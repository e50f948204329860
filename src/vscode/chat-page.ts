import type * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { Wire } from './wire';

/** A chat with its composer, in the sidebar or in an editor tab. */
export class ChatPage<Frame extends vscode.WebviewView | vscode.WebviewPanel> extends Wire {
  frame?: Frame;

  constructor(
    parts: EditorParts,
    current: CurrentChat,
    private readonly ownChat: () => Chat | undefined,
  ) {
    super(parts, current);
    this.disposables.push(
      parts.keys.onDidChange(() => this.sendSetup()),
      parts.configuration.onDidChange(() => (this.chat?.isEmpty ? this.sendAll() : this.sendSetup())),
    );
  }

  override get chat(): Chat | undefined {
    return this.ownChat();
  }

  adopt(frame: Frame): void {
    this.frame = frame;
    this.attach(frame, 'chat');
    frame.onDidDispose(() => {
      this.frame = undefined;
    });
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
