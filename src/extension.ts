// What VS Code loads. Half of an activation would otherwise go to compiling the same code as last time.
import path from 'node:path';
import type * as vscode from 'vscode';
import { loadWithCodeCache } from './adapters/node/code-cache';
import type * as Activation from './vscode/activation';

/** By then the code that draws the panel has been compiled too. */
const KEEP_AFTER_MS = 2000;

let extension: typeof Activation | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const cacheFile = path.join(context.globalStorageUri.fsPath, 'compiled-code');
  const { exports, wasCached, keep } = loadWithCodeCache(path.join(__dirname, 'editor.js'), cacheFile, require);
  extension = exports as typeof Activation;
  extension.activate(context);
  // Without it, the next activation is only as slow as this one.
  if (!wasCached) setTimeout(() => keep().catch(() => {}), KEEP_AFTER_MS);
}

export async function deactivate(): Promise<void> {
  await extension?.deactivate();
}
