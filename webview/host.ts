import type { PanelRequest } from '../src/protocol/panel';

/** What VS Code keeps for the panel while it is hidden, and across reloads. */
interface Saved {
  drafts: Record<string, string>;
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

export function savedDrafts(): Saved['drafts'] {
  return vscode.getState()?.drafts ?? {};
}

export function saveDrafts(drafts: Saved['drafts']): void {
  vscode.setState({ drafts });
}
