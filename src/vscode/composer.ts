import * as vscode from 'vscode';
import { upload } from '../engine/attach/uploads';
import { Problem } from '../engine/problem';
import type { Chip, Found } from '../protocol/chips';
import type { HostMessage, PanelRequest } from '../protocol/panel';
import type { CurrentChat } from './current-chat';
import { Debounce } from './debounce';
import { fileOf } from './folders';
import { linesOf } from './selection';

const SELECTION_SETTLES_MS = 100;
const SHORTEST_SYMBOL_QUERY = 3;
const MOST_SYMBOLS = 8;

const REQUESTS = ['findMentions', 'upload', 'drop'] as const;
export type ComposerRequest = Extract<PanelRequest, { type: (typeof REQUESTS)[number] }>;

export function isComposerRequest(request: PanelRequest): request is ComposerRequest {
  return REQUESTS.some((type) => type === request.type);
}

/** What one page's composer needs from the editor: things to mention, chips for files, and the chip for the active one. */
export class Composer implements vscode.Disposable {
  private query?: string;
  private readonly sendingChip = new Debounce(SELECTION_SETTLES_MS, () => this.sendEditorChip());
  private readonly listening = vscode.Disposable.from(
    vscode.window.onDidChangeActiveTextEditor(this.sendingChip.trigger),
    vscode.window.onDidChangeTextEditorSelection(this.sendingChip.trigger),
    this.sendingChip,
  );

  constructor(
    private readonly current: CurrentChat,
    private readonly post: (message: HostMessage) => void,
  ) {}

  async carryOut(request: ComposerRequest): Promise<void> {
    const { paths, ports } = this.current.require().chats.host;
    switch (request.type) {
      case 'findMentions':
        return this.find(request.query);
      case 'upload': {
        const { name, base64, thumbnail } = request;
        const chip = upload(ports.storage.uploads, name, Buffer.from(base64, 'base64'));
        return this.post({ type: 'offerDraft', chips: [{ ...chip, ...(thumbnail && { thumbnail }) }] });
      }
      case 'drop':
        for (const address of request.uris) {
          // In a remote window the page knows a file by another scheme than the extension does.
          const { scheme, path } = vscode.Uri.parse(address);
          if (scheme !== 'file' && scheme !== 'vscode-remote')
            throw new Problem(`${address} is not a file. Paste its address into the message instead.`);
          const { file, label } = await paths.resolve(vscode.Uri.file(path).fsPath);
          const isFolder = (await ports.files.info(file))?.kind === 'folder';
          this.post({ type: 'offerDraft', chips: [{ kind: 'file', path: isFolder ? `${label}/` : label }] });
        }
    }
  }

  sendEditorChip(): void {
    this.post({ type: 'editorChip', chip: this.editorChip() });
  }

  dispose(): void {
    this.listening.dispose();
  }

  private editorChip(): Chip | null {
    const editor = vscode.window.activeTextEditor;
    const paths = this.current.engine?.chats.host.paths;
    const file = editor && fileOf(editor.document);
    if (!file || !paths?.rootOf(file)) return null;
    const { selection } = editor;
    return {
      kind: 'file',
      path: paths.label(file),
      ...(selection.isEmpty ? { nameOnly: true } : { lines: linesOf(selection) }),
    };
  }

  /** Paths are sent at once. Symbols follow, since a language server may take seconds. */
  private async find(query: string): Promise<void> {
    this.query = query;
    const { finder } = this.current.require().chats.host;
    let symbols: Found[] = [];
    const send = async (): Promise<void> => {
      // The composer waits for an answer, and a failure to list is reported by the refresh.
      const found = await finder.find(query).catch(() => []);
      const open = query ? [] : this.openFiles();
      const others = found.filter(({ path }) => !open.some((file) => file.path === path));
      if (query === this.query) this.post({ type: 'mentions', query, found: [...open, ...others, ...symbols] });
    };
    const [hasChanged] = await Promise.all([finder.refresh(), send()]);
    if (hasChanged && query === this.query) await send();
    if (query === this.query) symbols = await this.symbols(query);
    if (symbols.length) await send();
  }

  private openFiles(): Found[] {
    const { paths } = this.current.require().chats.host;
    const files = vscode.window.tabGroups.all
      .flatMap(({ tabs }) => tabs)
      .toSorted((left, right) => Number(right.isActive) - Number(left.isActive))
      .flatMap(({ input }) => (input instanceof vscode.TabInputText && fileOf(input)) || []);
    return [...new Set(files)].flatMap((file) => (paths.rootOf(file) ? { path: paths.label(file) } : []));
  }

  private async symbols(query: string): Promise<Found[]> {
    if (query.length < SHORTEST_SYMBOL_QUERY || /[./\\]/.test(query)) return [];
    const { paths } = this.current.require().chats.host;
    const symbols = await vscode.commands
      .executeCommand<vscode.SymbolInformation[]>('vscode.executeWorkspaceSymbolProvider', query)
      .then(undefined, (): vscode.SymbolInformation[] => []);
    const found: Found[] = [];
    for (const { name, location } of symbols.toSorted((left, right) => left.name.length - right.name.length)) {
      const file = fileOf(location);
      const lines = { first: location.range.start.line + 1, last: location.range.end.line + 1 };
      if (file && paths.rootOf(file) && found.push({ path: paths.label(file), name, lines }) === MOST_SYMBOLS) break;
    }
    return found;
  }
}
