import * as vscode from 'vscode';
import { KEY_FORM } from '../adapters/providers/built-in';

const SECRET = 'apiKeys.v1';

/** The keys that the user entered, by provider. SecretStorage is a round trip to the window, so they are one secret. */
export class Keys implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private stored = new Map<string, string>();
  private readonly watching: vscode.Disposable;

  constructor(private readonly secrets: vscode.SecretStorage) {
    this.watching = vscode.Disposable.from(
      this.changed,
      secrets.onDidChange(() => this.load().then(() => this.changed.fire())),
    );
  }

  async load(): Promise<void> {
    this.stored = new Map(JSON.parse((await this.secrets.get(SECRET)) ?? '[]'));
  }

  /** As of the last `load`. */
  find(provider: string): string | undefined {
    return this.stored.get(provider);
  }

  /** An empty key removes the stored one. */
  async store(provider: string, key: string): Promise<void> {
    await this.load();
    if (key) this.stored.set(provider, key);
    else this.stored.delete(provider);
    await this.secrets.store(SECRET, JSON.stringify([...this.stored]));
  }

  /** Gives nothing if the user backs out. `ifEmpty` says what an empty box does. */
  async ask(label: string, ifEmpty = ''): Promise<string | undefined> {
    const entered = await vscode.window.showInputBox({
      title: `${label} API key`,
      prompt: `It is kept in VS Code's secret storage. ${ifEmpty}`.trim(),
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        KEY_FORM.test(text.trim()) ? undefined : 'A key has no spaces or special characters. Copy it again.',
    });
    return entered?.trim();
  }

  dispose(): void {
    this.watching.dispose();
  }
}
