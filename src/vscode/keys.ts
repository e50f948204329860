import * as vscode from 'vscode';
import { Problem } from '../engine/problem';

const SECRET = 'anthropic.apiKey';

/** The Anthropic key: the one that the user entered, or else the environment's. */
export class Keys implements vscode.Disposable {
  readonly onDidChange: vscode.Event<unknown>;
  /** SecretStorage is a round trip to the window, too slow for every request. */
  private stored?: Thenable<string | undefined>;
  private readonly watching: vscode.Disposable;

  constructor(private readonly secrets: vscode.SecretStorage) {
    this.onDidChange = secrets.onDidChange;
    this.watching = secrets.onDidChange(() => {
      this.stored = undefined;
    });
  }

  async find(): Promise<string | undefined> {
    this.stored ??= this.secrets.get(SECRET);
    return (await this.stored) || process.env.ANTHROPIC_API_KEY?.trim() || undefined;
  }

  async require(): Promise<string> {
    const key = await this.find();
    if (!key) throw new Problem('There is no Anthropic API key yet. Set one to carry on.', 'setKey');
    return key;
  }

  /** Gives whether the user entered a key. */
  async ask(): Promise<boolean> {
    const entered = await vscode.window.showInputBox({
      title: 'Anthropic API key',
      prompt: "It is kept in VS Code's secret storage. Leave the box empty to remove the stored key.",
      placeHolder: 'sk-ant-…',
      password: true,
      ignoreFocusOut: true,
      validateInput: (text) =>
        /^[!-~]*$/.test(text.trim()) ? undefined : 'A key has no spaces or special characters. Copy it again.',
    });
    if (entered === undefined) return false;
    const key = entered.trim();
    await (key ? this.secrets.store(SECRET, key) : this.secrets.delete(SECRET));
    this.stored = undefined;
    return key !== '';
  }

  dispose(): void {
    this.watching.dispose();
  }
}
