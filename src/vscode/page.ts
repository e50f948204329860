import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import type { TabScreen } from '../protocol/panel';

/** The page of the panel or of a tab. It can run its own script, whose imports inherit its nonce, and can reach nothing else. */
export function pageOf(webview: vscode.Webview, dist: vscode.Uri, screen: TabScreen | 'chat'): string {
  const nonce = randomBytes(16).toString('hex');
  const asset = (name: string): vscode.Uri => webview.asWebviewUri(vscode.Uri.joinPath(dist, name));
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${webview.cspSource} 'nonce-${nonce}'`,
    `font-src ${webview.cspSource}`,
    'img-src data:',
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <meta property="csp-nonce" content="${nonce}">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <link rel="stylesheet" href="${asset('webview.css')}">
  <title>Tutti</title>
</head>
<body>
  <div id="root" data-screen="${screen}"></div>
  <script type="module" nonce="${nonce}" src="${asset('webview.js')}"></script>
</body>
</html>`;
}
