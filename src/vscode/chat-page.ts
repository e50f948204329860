import * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import { findOffers } from '../engine/models/setup';
import type { TrustView } from '../protocol/trust';
import { Composer } from './composer';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { Wire } from './wire';

/** A chat with its composer, in the sidebar or in an editor tab. */
export class ChatPage<Frame extends vscode.WebviewView | vscode.WebviewPanel> extends Wire {
  frame?: Frame;
  /** How many were sent, so that a slow search for offers does not undo a later one. */
  private setups = 0;

  constructor(
    parts: EditorParts,
    current: CurrentChat,
    private readonly ownChat: () => Chat | undefined,
  ) {
    super(parts, current);
    this.composer = new Composer(current, (message) => this.isReady && this.post(message));
    this.disposables.push(
      this.composer,
      parts.keys.onDidChange(() => this.chat?.isEmpty && this.sendAll()),
      new vscode.Disposable(parts.configuration.trust.subscribe((change) => change === 'skipped' && this.sendSetup())),
      vscode.lm.onDidChangeChatModels(() => this.sendSetup()),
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
    this.composer?.sendEditorChip();
  }

  private trustView(): TrustView | undefined {
    const host = this.current.engine?.chats.host;
    if (!host) return undefined;
    const { trust, setup } = host.ports;
    // Only what has been read can wait.
    setup.current();
    const waiting = trust.waiting().map((item) => ({ ...item, file: host.paths.label(item.file) }));
    return { isRestricted: trust.isRestricted(), waiting };
  }

  private async sendSetup(): Promise<void> {
    if (!this.isReady) return;
    const { engine } = this.current;
    const problems = this.parts.configuration.problems();
    const hasModel = problems.length > 0 || Boolean(this.chat?.choices().model);
    const setup = { hasModel, offers: [], hasFolder: engine !== undefined, problems, trust: this.trustView() };
    const turn = ++this.setups;
    this.post({ type: 'setup', setup });
    if (hasModel || !engine) return;
    const offers = await findOffers(engine.ports);
    if (turn === this.setups) this.post({ type: 'setup', setup: { ...setup, offers } });
  }
}
