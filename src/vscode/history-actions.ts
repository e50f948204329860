import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import type { Chats } from '../engine/chats';
import { count } from '../protocol/count';
import type { HistoryRequest } from '../protocol/history';
import type { ChatSummary } from '../protocol/view';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { inert, reporting } from './errors';
import { uriOf } from './folders';
import type { Panel } from './panel';
import { pickOne } from './picking';

const WARNED = 'warnedOfTemporaryStorage';

/** What the user can do to this folder's chats, from the panel's history or the palette. */
export class HistoryActions {
  /** What the history screen is searching for. */
  private query = '';
  private latestSearch?: Promise<ChatSummary[]>;

  constructor(
    private readonly parts: EditorParts,
    private readonly current: CurrentChat,
    private readonly panel: Panel,
  ) {
    current.onEvent(({ event }) => event.type === 'chat.created' && this.warnOnce());
  }

  private get chats(): Chats {
    return this.current.require().chats;
  }

  carryOut(request: HistoryRequest): Promise<void> {
    switch (request.action) {
      case 'search':
        this.query = request.query;
        return this.refresh();
      case 'import':
        return this.import();
      default:
        return this[request.action](request.chatId);
    }
  }

  async show(): Promise<void> {
    const chats = await this.chats.list();
    this.query = '';
    this.current.showSidebar();
    await this.panel.reveal();
    this.panel.post({ type: 'history', chats, warning: this.parts.home.warning() });
  }

  search(): void {
    const picker = vscode.window.createQuickPick<ChatItem>();
    const search = (query: string): Promise<void> =>
      reporting(async () => {
        picker.busy = true;
        const found = await this.chats.search(query);
        // The picker's own filter would hide a chat that was found by its messages.
        const items = found.map((chat) => ({ ...itemOf(chat), alwaysShow: true }));
        if (picker.value === query) Object.assign(picker, { items, busy: false });
      });
    picker.placeholder = "Words from a chat's title or messages";
    picker.onDidChangeValue(search);
    picker.onDidHide(() => picker.dispose());
    picker.onDidAccept(() => {
      const [item] = picker.selectedItems;
      if (!item) return;
      picker.hide();
      void reporting(() => this.current.open(item.chat.id).then(() => this.panel.reveal()));
    });
    picker.show();
    void search('');
  }

  async rename(chatId?: string): Promise<void> {
    const chat = await this.chosen(chatId, 'Rename which chat?');
    const title = chat && (await vscode.window.showInputBox({ title: 'Rename the chat', value: chat.title }));
    if (!chat || title === undefined) return;
    await this.chats.rename(chat.id, title);
    await this.refresh();
  }

  async delete(chatId?: string): Promise<void> {
    const chat = await this.chosen(chatId, 'Delete which chat?');
    if (!chat) return;
    const changes = chat.changedFiles
      ? `, but its changes to ${count(chat.changedFiles, 'file')} can no longer be reverted`
      : '';
    const detail = `This cannot be undone. Your files stay as they are${changes}. Work that it has not applied goes with it.`;
    if (!(await vscode.window.showWarningMessage(`Delete "${chat.title}"?`, { modal: true, detail }, 'Delete'))) return;
    await this.chats.delete(chat.id);
    const shown = this.current.all().find(({ id }) => id === chat.id);
    const closesHistory = shown === this.current.inSidebar;
    if (shown) this.current.takeOffScreen(shown);
    await (closesHistory && chatId ? this.show() : this.refresh());
  }

  async export(chatId?: string): Promise<void> {
    const chat = await this.chosen(chatId, 'Export which chat?');
    if (!chat) return;
    const name =
      chat.title
        .replace(/[^\p{L}\p{N}]+/gu, '-')
        .slice(0, 40)
        .replace(/^-|-$/g, '') || 'chat';
    // A chat holds code and commands' output, so it is not offered a place from which it would be committed.
    const target = await vscode.window.showSaveDialog({
      title: 'Export the chat: .jsonl to import again, .md to read',
      defaultUri: uriOf(path.join(os.homedir(), `${name}.jsonl`)),
      filters: { 'Tutti chat': ['jsonl'], Markdown: ['md'] },
    });
    if (!target) return;
    await fs.promises.writeFile(target.fsPath, await this.chats.export(chat.id, target.path), { mode: 0o600 });
    void vscode.window.showInformationMessage(inert(`Exported to ${target.fsPath}.`));
  }

  async import(): Promise<void> {
    const { chats } = this;
    const [file] =
      (await vscode.window.showOpenDialog({
        title: 'Import a chat',
        defaultUri: uriOf(os.homedir()),
        filters: { 'Tutti chat': ['jsonl'] },
      })) ?? [];
    if (!file) return;
    this.current.show(await chats.import(file.fsPath));
    await this.panel.reveal();
  }

  /** The one that was named; or else the one on screen; or else the one that the user picks. */
  private async chosen(chatId: string | undefined, title: string): Promise<ChatSummary | undefined> {
    const all = await this.chats.list();
    const found = all.find(({ id }) => id === (chatId ?? this.current.chat?.id));
    if (found || chatId) return found;
    return (await pickOne(all.map(itemOf), title, 'There are no chats in this folder yet.'))?.chat;
  }

  private async refresh(): Promise<void> {
    const search = this.chats.search(this.query);
    this.latestSearch = search;
    const chats = await search;
    if (search === this.latestSearch) this.panel.post({ type: 'historyChanged', chats });
  }

  private warnOnce(): void {
    const { context, home } = this.parts;
    const warning = context.workspaceState.get(WARNED) ? undefined : home.warning();
    if (!warning) return;
    void context.workspaceState.update(WARNED, true);
    void vscode.window.showWarningMessage(warning);
  }
}

interface ChatItem extends vscode.QuickPickItem {
  chat: ChatSummary;
}

function itemOf(chat: ChatSummary): ChatItem {
  const { title, updatedAt, match, problem } = chat;
  return {
    chat,
    label: title,
    description: new Date(updatedAt).toLocaleDateString(),
    detail: problem ?? (match || undefined),
  };
}
