import * as vscode from 'vscode';
import type { McpHostParts } from '../../adapters/mcp/mcp';
import { Problem } from '../../engine/problem';
import { editorTools } from './editor-tools';

export function editorMcp(storage: vscode.SecretStorage): McpHostParts {
  return {
    editor: editorTools,
    secrets: {
      get: async (key) => storage.get(key),
      set: async (key, value) => (value === undefined ? storage.delete(key) : storage.store(key, value)),
    },
    browser: {
      // In a remote window this forwards the port.
      reach: async (address) => (await vscode.env.asExternalUri(vscode.Uri.parse(address))).toString(true),
      async open({ href }): Promise<void> {
        if (!(await vscode.env.openExternal(vscode.Uri.parse(href)))) throw new Problem('the page was not opened');
      },
    },
    async ask(
      server,
      { id, description = id, options, password, default: value },
      signal,
    ): Promise<string | undefined> {
      const cancellation = new vscode.CancellationTokenSource();
      signal.addEventListener('abort', () => cancellation.cancel(), { once: true });
      // A prompt may hold links, which run commands; a placeholder is plain text.
      const box = { title: `MCP server "${server}"`, placeHolder: description, ignoreFocusOut: true };
      const prompt = "It goes to this server alone, and is kept in VS Code's secret storage.";
      return options
        ? vscode.window.showQuickPick(options, box, cancellation.token)
        : vscode.window.showInputBox({ ...box, prompt, password, value }, cancellation.token);
    },
  };
}
