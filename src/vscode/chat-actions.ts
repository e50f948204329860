import path from 'node:path';
import * as vscode from 'vscode';
import { upload } from '../engine/attach/uploads';
import type { ChatChoices } from '../engine/chat';
import { firstLine } from '../engine/wording';
import type { Chip } from '../protocol/chips';
import type { Remedy } from '../protocol/events';
import { REMEDIES } from '../protocol/remedies';
import { cleanUpStorage } from './clean-up';
import { Connecting } from './connecting';
import type { CurrentChat } from './current-chat';
import type { EditorParts } from './engine';
import { pickJob, showJob } from './jobs';
import { ModelPicker } from './model-picker';
import type { Panel } from './panel';
import { pickOne } from './picking';
import type { UndoActions } from './review/undo-actions';
import { switchChat } from './switching';
import { openSettings } from './to-editor';

/** What the user can do to a chat as a whole, from the panel or the palette. */
export class ChatActions {
  readonly connecting: Connecting;

  constructor(
    private readonly parts: EditorParts,
    private readonly current: CurrentChat,
    private readonly panel: Panel,
    private readonly undo: UndoActions,
  ) {
    this.connecting = new Connecting(parts, current);
  }

  async openChat(): Promise<void> {
    await this.panel.reveal();
    this.panel.post({ type: 'focusComposer' });
  }

  async open(chatId: string): Promise<void> {
    await this.current.open(chatId);
    if (this.current.chat !== this.current.inSidebar) await this.panel.reveal();
  }

  async switchChat(): Promise<void> {
    if (await switchChat(this.current)) await this.openChat();
  }

  async openInTab(): Promise<void> {
    this.panel.moveToTab();
    await this.openChat();
  }

  async selectMode(): Promise<void> {
    const modes = [
      { mode: 'preview', label: 'Preview', detail: 'An edit waits in a diff until you accept it.' },
      { mode: 'apply', label: 'Apply', detail: 'An edit lands at once, to be kept or reverted.' },
    ] as const;
    const present = this.current.require().chat.choices().mode;
    const items = modes.map((item) => ({ ...item, description: item.mode === present ? 'this chat' : undefined }));
    const picked = await vscode.window.showQuickPick(items, { title: 'How edits reach your files' });
    if (picked) await this.configure({ mode: picked.mode });
  }

  async newChat(): Promise<void> {
    this.current.startNew();
    await this.openChat();
  }

  async send(text: string, chips?: Chip[], how: 'send' | 'sendLater' = 'send'): Promise<void> {
    const { chat } = this.current.require();
    const requests = chat.log.state.requests.length;
    try {
      if (!chat.busy) this.parts.configuration.reload();
      await chat[how](text, chips);
    } catch (error) {
      if (chat.log.state.requests.length === requests) this.panel.post({ type: 'offerDraft', text, chips });
      throw error;
    }
  }

  /** The chat on screen, or else the latest that was interrupted. */
  async resume(): Promise<void> {
    const { chat, chats } = this.current.require();
    const interrupted = chat.log.state.wasInterrupted ? chat : await chats.latestInterrupted();
    if (!interrupted) return void vscode.window.showInformationMessage('No chat was interrupted.');
    await this.open(interrupted.id);
    await this.panel.reveal();
    await this.remedy('resume');
  }

  /** The chat on screen, or if that is idle, those that run behind it. */
  async stop(): Promise<void> {
    const { chat, chats } = this.current.require();
    await Promise.all((chat.isActive ? [chat] : chats.busy()).map((busy) => busy.stop()));
  }

  async configure(choices: ChatChoices): Promise<void> {
    const { chat } = this.current.require();
    await chat.configure(choices);
    if (chat.isEmpty) this.panel.sendAll();
  }

  async showJob(): Promise<void> {
    const job = await pickJob(this.current.require().chat, 'Show the output of which job?');
    if (job) showJob(job);
  }

  async stopJob(): Promise<void> {
    await (await pickJob(this.current.require().chat, 'Stop which job?'))?.stop();
  }

  toggleSandbox(): Promise<void> {
    const { sandbox } = this.current.require().chat.offers();
    return this.configure({ sandbox: sandbox !== 'on' && sandbox !== 'broken' });
  }

  selectModel(): Promise<void> {
    return new ModelPicker(this.current, this.connecting, (choices) => this.configure(choices)).pick();
  }

  async remedy(remedy: Remedy): Promise<void> {
    switch (remedy) {
      case 'setKey': {
        const { chat } = this.current;
        const last = chat?.log.events.at(-1);
        const failedForKey = last?.type === 'run.ended' && last.failure?.remedy === 'setKey';
        if ((await this.connecting.setKey()) && failedForKey && chat === this.current.chat) await this.remedy('retry');
        return;
      }
      case 'connect':
        return this.connecting.choose();
      case 'retry':
      case 'carryOn':
        // The button goes, and would take the keyboard with it.
        this.panel.post({ type: 'focusComposer' });
        return this.send(`${REMEDIES[remedy]}.`);
      case 'resume':
        this.panel.post({ type: 'focusComposer' });
        this.parts.configuration.reload();
        await this.current.require().chat.resume();
        return;
      case 'openSettings':
        return openSettings(this.parts.configuration.problems());
      case 'selectModel':
        return this.selectModel();
      case 'newChat':
        return this.newChat();
      case 'cleanUp':
        await cleanUpStorage(this.parts);
        return this.current.engine?.ports.quota.recount();
    }
  }

  async rewind(chosen?: string): Promise<void> {
    const { chat } = this.current.require();
    const requestId = chosen ?? (await this.pickRequest('Rewind to before which message?'));
    if (!requestId) return;
    const draft = chat.requestDraft(requestId);
    if (await this.rewindIfConfirmed(requestId, true)) this.panel.post({ type: 'offerDraft', ...draft });
  }

  /** The composer has said what goes from the chat, so this asks only about files. */
  async resend(requestId: string, text: string, chips?: Chip[]): Promise<void> {
    const { chat } = this.current.require();
    let isRewound = false;
    try {
      isRewound = await this.rewindIfConfirmed(requestId, false);
    } finally {
      if (!isRewound) this.panel.post({ type: 'offerDraft', text, chips, replaces: requestId });
    }
    if (!isRewound) return;
    this.current.show(chat);
    await this.send(text, chips);
  }

  async queue(): Promise<void> {
    const { chat } = this.current.require();
    const prompt = 'It is sent when the work under way is done.';
    const text = await vscode.window.showInputBox({ title: 'Queue a message', prompt, ignoreFocusOut: true });
    if (text) await chat.sendLater(text);
  }

  async manageQueue(): Promise<void> {
    const { chat } = this.current.require();
    const items = [...chat.log.state.queued].map(([id, { text }]) => ({ id, label: firstLine(text) }));
    const picked = await pickOne(items, 'Which queued message?', 'No message is queued in this chat.');
    const deed = picked && (await vscode.window.showQuickPick(['Send now', 'Edit', 'Remove'], { title: picked.label }));
    if (!picked || !deed) return;
    if (deed === 'Edit') await this.openChat();
    await (deed === 'Send now' ? chat.queue.sendNow(picked.id) : this.unqueue(picked.id, deed === 'Edit'));
  }

  async editMessage(): Promise<void> {
    const { chat } = this.current.require();
    const replaces = await this.pickRequest('Edit and resend which message?');
    if (!replaces) return;
    this.panel.post({ type: 'offerDraft', replaces, ...chat.requestDraft(replaces) });
    await this.openChat();
  }

  async attachFiles(): Promise<void> {
    const { storage } = this.current.require().ports;
    const picked = await vscode.window.showOpenDialog({ title: 'Attach files', canSelectMany: true });
    for (const uri of picked ?? []) {
      const bytes = Buffer.from(await vscode.workspace.fs.readFile(uri));
      this.panel.post({ type: 'offerDraft', chips: [upload(storage.uploads, path.posix.basename(uri.path), bytes)] });
    }
    if (picked) await this.openChat();
  }

  async copyAnswer(): Promise<void> {
    const { id, log } = this.current.require().chat;
    const answer = log.state.sessions.get(id)?.conversation.lastWords();
    if (answer) await vscode.env.clipboard.writeText(answer);
    else void vscode.window.showInformationMessage('This chat has no answer to copy yet.');
  }

  async unqueue(id: string, toComposer = false): Promise<void> {
    const draft = await this.current.require().chat.queue.remove(id);
    if (draft && toComposer) this.panel.post({ type: 'offerDraft', ...draft });
    this.panel.post({ type: 'focusComposer' });
  }

  async fork(chosen?: string): Promise<void> {
    const { chat, chats } = this.current.require();
    const requestId = chosen ?? (await this.pickRequest('Fork from before which message?'));
    if (!requestId) return;
    this.current.show(await chats.fork(chat, requestId));
    this.panel.post({ type: 'offerDraft', ...chat.requestDraft(requestId) });
    // The fork of a chat in a tab goes to the sidebar, which may be hidden.
    await this.openChat();
  }

  private async rewindIfConfirmed(requestId: string, alwaysAsks: boolean): Promise<boolean> {
    const { chat } = this.current.require();
    const title = firstLine(chat.requestText(requestId), 60);
    const scope = { kind: 'since', requestId } as const;
    const [withFiles, chatOnly] = ['Rewind Chat and Files', 'Rewind Chat Only'];
    const { edits, conflicts } = await chat.undo.plan(scope);
    const hasFiles = edits.length > 0 || conflicts.length > 0;
    const choice =
      hasFiles || alwaysAsks
        ? await vscode.window.showWarningMessage(
            `Rewind to before "${title}"?`,
            {
              modal: true,
              detail: 'That message and all after it leave the chat. To keep them too, fork the chat instead.',
            },
            ...(hasFiles ? [withFiles, chatOnly] : ['Rewind']),
          )
        : chatOnly;
    if (!choice) return false;
    await chat.stop();
    if (choice === withFiles && !(await this.undo.revert(scope))) return false;
    await chat.rewind(requestId);
    return true;
  }

  private async pickRequest(title: string): Promise<string | undefined> {
    const { chat } = this.current.require();
    const items = chat.log.state.shownRequests.map((id) => ({ id, label: firstLine(chat.requestText(id)) }));
    return (await pickOne(items.reverse(), title, 'This chat has no messages yet.'))?.id;
  }
}
