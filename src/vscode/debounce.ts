import type * as vscode from 'vscode';

/** Does its work once the triggers have stopped coming for a while. */
export class Debounce implements vscode.Disposable {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly quietMs: number,
    private readonly work: () => unknown,
  ) {}

  readonly trigger = (): void => {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.work, this.quietMs);
  };

  dispose(): void {
    clearTimeout(this.timer);
  }
}
