import * as vscode from 'vscode';
import type { Mcp } from '../../engine/ports/mcp';
import { untilSettled } from '../../engine/stopping';
import type { McpContent, McpResult, McpTool } from '../../protocol/mcp';

/**
 * The tools that installed extensions contribute. The editor's own, and Copilot's, are left out: they repeat Tutti's
 * and work only inside the editor's chat.
 */
function contributedNames(): Set<string> {
  const installed = vscode.extensions.all.filter(
    ({ id, packageJSON }) => !packageJSON.isBuiltin && !/^github\.copilot/i.test(id),
  );
  const entries: { name: string }[] = installed.flatMap(
    ({ packageJSON }) => packageJSON.contributes?.languageModelTools ?? [],
  );
  return new Set(entries.map(({ name }) => name));
}

function contentOf(part: unknown): McpContent {
  if (part instanceof vscode.LanguageModelTextPart) return { type: 'text', text: part.value };
  if (!(part instanceof vscode.LanguageModelDataPart)) return { type: 'text', text: wordsIn(part) };
  const bytes = Buffer.from(part.data);
  return /^text\/|json$/.test(part.mimeType)
    ? { type: 'text', text: bytes.toString() }
    : { type: 'bytes', data: bytes.toString('base64'), mediaType: part.mimeType };
}

/** The leaves of a rendered prompt element. */
function wordsIn(node: unknown): string {
  if (typeof node !== 'object' || !node) return '';
  return 'text' in node && typeof node.text === 'string' ? node.text : Object.values(node).map(wordsIn).join('');
}

export const editorTools: NonNullable<Mcp['editor']> = {
  tools(): McpTool[] {
    const names = contributedNames();
    // The editor does not say which of them only read.
    return (names.size ? vscode.lm.tools : [])
      .filter(({ name }) => names.has(name))
      .map(({ name, description, inputSchema }) => ({
        name,
        description,
        schema: { ...inputSchema },
        readOnly: false,
      }));
  },

  async call(name, input, _onProgress, signal): Promise<McpResult> {
    const cancellation = new vscode.CancellationTokenSource();
    try {
      const result = Promise.resolve(
        vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined }, cancellation.token),
      );
      // An extension may ignore its cancellation.
      await untilSettled(result, signal);
      if (signal.aborted) cancellation.cancel();
      signal.throwIfAborted();
      return { content: (await result).content.map(contentOf), failed: false };
    } finally {
      cancellation.dispose();
    }
  },
};
