import type { PanelRequest } from '../src/protocol/panel';
import type { SavedDrafts } from './state/drafts';

/** What VS Code keeps for the panel while it is hidden, and across reloads. */
interface Saved {
  drafts: SavedDrafts;
  /** Tells the host which chat a tab had. */
  chatId?: string;
}

declare function acquireVsCodeApi(): {
  postMessage(request: PanelRequest): void;
  getState(): Saved | undefined;
  setState(state: Saved): void;
};

const vscode = acquireVsCodeApi();

export function ask(request: PanelRequest): void {
  vscode.postMessage(request);
}

export function savedDrafts(): SavedDrafts | undefined {
  return vscode.getState()?.drafts;
}

export function save(state: Saved): void {
  vscode.setState(state);
}

/** Says when the user turns to this page. The focus is no sign of that: VS Code also hands it back by itself. */
export function reportTouches(): void {
  let isTold = false;
  const tell = (): void => {
    if (!isTold) ask({ type: 'touched' });
    isTold = true;
  };
  for (const type of ['pointerdown', 'keydown']) window.addEventListener(type, tell, true);
  window.addEventListener('blur', () => {
    isTold = false;
  });
}
