import * as vscode from 'vscode';
import { DiskFiles, permissionsOf, statOf } from '../adapters/node/disk';
import { diffLines } from '../engine/changes/line-diff';
import { splitLines } from '../engine/changes/lines';
import type { FileContent, FileInfo, FolderEntry } from '../engine/ports/files';
import { Problem } from '../engine/problem';
import { configuredEncoding } from './encodings';
import { fileOf } from './folders';
import { bytesOf, isUnsaved, watchSaves } from './saves';

function documentOf(file: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => fileOf(document) === file);
}

function dirtyDocument(file: string): vscode.TextDocument | undefined {
  return vscode.workspace.textDocuments.find((document) => fileOf(document) === file && isUnsaved(document));
}

function dirtyNotebook(file: string): vscode.NotebookDocument | undefined {
  return vscode.workspace.notebookDocuments.find((notebook) => notebook.isDirty && fileOf(notebook) === file);
}

/** An open document may have been reopened with an encoding of its own. */
function encodingOf(file: string): string {
  return documentOf(file)?.encoding ?? configuredEncoding(file);
}

/**
 * A document with unsaved text is read and edited in its buffer. Any other file is written as bytes, since saving a
 * document would run formatters on it, and would damage mixed line endings and bytes that VS Code cannot decode.
 */
export class EditorFiles extends DiskFiles {
  constructor() {
    super(encodingOf);
  }

  override async info(file: string): Promise<FileInfo | null> {
    const document = dirtyDocument(file);
    return document ? { kind: 'file', size: document.getText().length } : super.info(file);
  }

  override async read(file: string): Promise<FileContent | null> {
    const document = dirtyDocument(file);
    // `workspace.fs` would give the same bytes, after a round trip to the window that can take 50 ms while it is busy.
    if (!document) return super.read(file);
    const stat = statOf(file);
    return { bytes: await bytesOf(document), mode: stat && permissionsOf(stat) };
  }

  override async list(folder: string): Promise<FolderEntry[]> {
    const entries = await vscode.workspace.fs.readDirectory(vscode.Uri.file(folder));
    return entries.map(([name, type]) => ({ name, isFolder: type === vscode.FileType.Directory }));
  }

  override async replace(file: string, expected: FileContent | null, next: FileContent | null): Promise<boolean> {
    if (dirtyNotebook(file))
      throw new Problem('It has unsaved changes in the notebook editor. The user must save them first.');
    const document = dirtyDocument(file);
    if (!document) return super.replace(file, expected, next);

    const { version, encoding, uri } = document;
    if (!expected?.bytes.equals(await bytesOf(document))) return false;
    const edit = new vscode.WorkspaceEdit();
    if (next) {
      const decode = (bytes: Buffer): Thenable<string> => vscode.workspace.decode(bytes, { encoding });
      edit.set(uri, textEdits(await decode(expected.bytes), await decode(next.bytes)));
    } else edit.deleteFile(uri, { ignoreIfNotExists: true });
    // From here on VS Code itself refuses the edit if the user types.
    return document.version === version && vscode.workspace.applyEdit(edit);
  }

  override unsaved(): string[] {
    const { textDocuments, notebookDocuments } = vscode.workspace;
    const unsaved = [...textDocuments.filter(isUnsaved), ...notebookDocuments.filter(({ isDirty }) => isDirty)];
    return unsaved.flatMap((document) => fileOf(document) ?? []);
  }

  override async save(file: string): Promise<boolean> {
    const document = dirtyDocument(file);
    // Such a character stands for bytes that VS Code could not decode, and saving would destroy them.
    if (document?.getText().includes('\ufffd')) return false;
    return (document ?? dirtyNotebook(file))?.save() ?? true;
  }

  override onSaved(listener: (file: string, bytes: Buffer) => void): () => void {
    const listening = watchSaves(listener);
    return () => listening.dispose();
  }
}

/** Only the lines that differ, so that the user's cursor, selection and folds stay where they are. */
function textEdits(before: string, after: string): vscode.TextEdit[] {
  const [from, to] = [splitLines(before), splitLines(after)];
  return diffLines(from, to).map(({ oldStart, oldEnd, newStart, newEnd }) =>
    vscode.TextEdit.replace(new vscode.Range(oldStart, 0, oldEnd, 0), to.slice(newStart, newEnd).join('')),
  );
}
