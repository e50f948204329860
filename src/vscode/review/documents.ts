import * as vscode from 'vscode';
import { partsIn } from '../../engine/changes/scope';
import { displayText, isBinary } from '../../engine/changes/text-file';
import type { FileContent } from '../../engine/ports/files';
import { Problem } from '../../engine/problem';
import type { CurrentChat } from '../current-chat';
import { fileOf } from '../folders';
import { isUnsaved } from '../saves';
import { type Address, addressOf, PROPOSAL_SCHEME, VERSION_SCHEME } from './addresses';

const REFRESH_AFTER_MS = 300;

/**
 * A proposal is served in UTF-8. A byte-order mark makes VS Code read it so whatever its settings say, but shows in the
 * status bar, so it is added only where they say otherwise. It never reaches the real file.
 */
function bytesOf(text: string, uri: vscode.Uri): Buffer {
  const settings = vscode.workspace.getConfiguration('files', uri);
  const isSetForLanguages = ['encoding', 'autoGuessEncoding'].some(
    (name) => settings.inspect(name)?.languageIds?.length,
  );
  const isPlain = settings.get('encoding') === 'utf8' && !settings.get('autoGuessEncoding') && !isSetForLanguages;
  return Buffer.from(isPlain ? text : `\ufeff${text}`);
}

/** Serves the sides of Tutti's diffs from the chats' logs. Saving a proposal revises it, and touches no real file. */
export class ReviewDocuments implements vscode.FileSystemProvider, vscode.Disposable {
  private readonly proposalChanged = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  readonly onDidChangeFile = this.proposalChanged.event;
  private readonly versionChanged = new vscode.EventEmitter<vscode.Uri>();
  /** VS Code reads a document again only if its time has moved on. */
  private readonly served = new Map<string, { text: string; mtime: number }>();
  /** Proposals that Tutti is saving, with their text from before any formatter saw it. */
  private readonly typed = new Map<string, string>();
  private timer?: NodeJS.Timeout;
  private readonly registrations: vscode.Disposable;

  constructor(private readonly current: CurrentChat) {
    this.registrations = vscode.Disposable.from(
      this.proposalChanged,
      this.versionChanged,
      vscode.workspace.registerFileSystemProvider(PROPOSAL_SCHEME, this, { isCaseSensitive: true }),
      vscode.workspace.registerTextDocumentContentProvider(VERSION_SCHEME, {
        onDidChange: this.versionChanged.event,
        provideTextDocumentContent: async (uri) => (await this.load(uri)).text,
      }),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.served.delete(uri.toString())),
      // A file without Tutti's changes still has the user's.
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        const file = fileOf(document);
        if (!file) return;
        clearTimeout(this.timer);
        this.timer = setTimeout(
          () => this.refresh((address) => address.side === 'without' && address.file === file),
          REFRESH_AFTER_MS,
        );
      }),
      current.onEvent(
        ({ event }) => /^preview\.(decided|reopened)|^changes\.written/.test(event.type) && this.refresh(() => true),
      ),
    );
  }

  /** What the user typed into a proposal is part of it, saved or not. What a formatter would add on saving is not. */
  async saveProposals(previewId: string): Promise<void> {
    for (const document of vscode.workspace.textDocuments) {
      const address = isUnsaved(document) ? addressOf(document.uri) : undefined;
      if (address?.side !== 'proposal' || address.previewId !== previewId) continue;
      const key = document.uri.toString();
      this.typed.set(key, document.getText());
      const saved = await document.save();
      this.typed.delete(key);
      if (!saved) throw new Problem('Your edit of the proposal could not be saved, so nothing was decided.');
      this.served.delete(key);
    }
  }

  async stat(uri: vscode.Uri): Promise<vscode.FileStat> {
    const { text, editable } = await this.load(uri);
    let served = this.served.get(uri.toString());
    if (served?.text !== text) served = { text, mtime: Math.max(Date.now(), (served?.mtime ?? 0) + 1) };
    this.served.set(uri.toString(), served);
    const permissions = editable ? undefined : vscode.FilePermission.Readonly;
    return {
      type: vscode.FileType.File,
      ctime: 0,
      mtime: served.mtime,
      size: bytesOf(text, uri).length,
      permissions,
    };
  }

  async readFile(uri: vscode.Uri): Promise<Uint8Array> {
    return bytesOf((await this.load(uri)).text, uri);
  }

  async writeFile(uri: vscode.Uri, bytes: Uint8Array): Promise<void> {
    const address = addressOf(uri);
    if (address?.side !== 'proposal') throw vscode.FileSystemError.NoPermissions(uri);
    const chat = await this.current.require().chats.open(address.chatId);
    const text = this.typed.get(uri.toString()) ?? new TextDecoder().decode(bytes);
    await chat.review.revise(address.previewId, address.file, text);
  }

  watch(): vscode.Disposable {
    return new vscode.Disposable(() => {});
  }

  readDirectory(): [string, vscode.FileType][] {
    return [];
  }

  readonly createDirectory = refuse;
  readonly delete = refuse;
  readonly rename = refuse;

  dispose(): void {
    clearTimeout(this.timer);
    this.registrations.dispose();
  }

  private refresh(isStale: (address: Address) => boolean): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      const address = addressOf(uri);
      if (!address || !isStale(address)) continue;
      if (address.side === 'proposal') this.proposalChanged.fire([{ type: vscode.FileChangeType.Changed, uri }]);
      else this.versionChanged.fire(uri);
    }
  }

  private async load(uri: vscode.Uri): Promise<{ text: string; editable: boolean }> {
    const address = addressOf(uri);
    if (!address) throw vscode.FileSystemError.FileNotFound(uri);
    await this.current.ready;
    const content = await this.contentAt(address);
    const encoding = this.current.require().ports.files.encodingOf(address.file);
    if (!content) return { text: '', editable: false };
    if (content.link) return { text: `A link to ${content.bytes}`, editable: false };
    if (isBinary(content.bytes, encoding))
      return { text: `A binary file of ${content.bytes.length} bytes`, editable: false };
    return { text: await displayText(content.bytes, encoding), editable: true };
  }

  private async contentAt(address: Address): Promise<FileContent | null> {
    if (address.side === 'missing') return null;
    const { chats, ports } = this.current.require();
    const chat = await chats.open(address.chatId);
    if (address.side !== 'without') {
      const { before, after } = await chat.review.proposal(address.previewId, address.file, address.side === 'kept');
      return address.side === 'base' ? before : after;
    }
    const { state } = chat.log;
    const ofFile = state.journal.changes.filter(({ file }) => file === address.file);
    const parts = [...partsIn(state, ofFile, address.scope, state.journal.stands)];
    const [edit] = (await chat.undo.plan({ kind: 'parts', parts }, { onConflict: 'restore' })).edits;
    return edit ? edit.after : ports.files.read(address.file);
  }
}

function refuse(uri: vscode.Uri): never {
  throw vscode.FileSystemError.NoPermissions(uri);
}
