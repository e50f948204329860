import fs from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Root } from '../engine/ports/files';

// The engine knows files by their real paths. VS Code knows them by the path that the folder was opened with.

/** A document whose file has been deleted keeps the path that it had. */
function realPathOf(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync.native(file) : file;
}

function localFolders(): vscode.WorkspaceFolder[] {
  return (vscode.workspace.workspaceFolders ?? []).filter(
    ({ uri }) => uri.scheme === 'file' && fs.existsSync(uri.fsPath),
  );
}

export function workspaceRoots(): Root[] {
  const roots: Root[] = [];
  for (const { name, uri } of localFolders()) {
    const plainName = name.replace(/[\\/]/g, '-');
    const isTaken = roots.some((root) => root.name === plainName);
    roots.push({ name: isTaken ? `${plainName}-${roots.length + 1}` : plainName, path: realPathOf(uri.fsPath) });
  }
  return roots;
}

export function uriOf(file: string): vscode.Uri {
  for (const { uri } of localFolders()) {
    const prefix = path.join(realPathOf(uri.fsPath), path.sep);
    if (file.startsWith(prefix)) return vscode.Uri.file(path.join(uri.fsPath, file.slice(prefix.length)));
  }
  return vscode.Uri.file(file);
}

const realPaths = new WeakMap<object, string>();

/** Nothing for a document that is not a file on this machine. */
export function fileOf(document: { uri: vscode.Uri }): string | undefined {
  if (document.uri.scheme !== 'file') return undefined;
  const file = realPaths.get(document) ?? realPathOf(document.uri.fsPath);
  realPaths.set(document, file);
  return file;
}
