// What VS Code loads. Half of an activation would otherwise go to compiling the same code as last time.
import path from 'node:path';
import type * as vscode from 'vscode';
import { CodeCache } from './adapters/node/code-cache';
import type * as Activation from './vscode/activation';

/** By then the code that draws the panel has been compiled too. */
const KEEP_AFTER_MS = 2000;

let cache: CodeCache | undefined;
let extension: typeof Activation | undefined;

export function activate(context: vscode.ExtensionContext): void {
  cache = new CodeCache(__dirname, path.join(context.globalStorageUri.fsPath, 'compiled'), require);
  extension = cache.require('./editor.js') as typeof Activation;
  extension.activate(context);
  setTimeout(() => cache?.keep(), KEEP_AFTER_MS);
}

export async function deactivate(): Promise<void> {
  await extension?.deactivate();
  // For the bundles that were loaded since, such as a provider's.
  cache?.keep();
}
