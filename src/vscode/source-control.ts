import path from 'node:path';
import * as vscode from 'vscode';
import { writeCommitMessage } from '../engine/commit-message';
import { Problem } from '../engine/problem';
import { firstLine } from '../engine/wording';
import type { ChatActions } from './chat-actions';
import type { CurrentChat } from './current-chat';
import { fileOf } from './folders';

const EARLIER_SUBJECTS = 10;

const REVIEW =
  '@critic Review my uncommitted changes. List bugs and risks, worst first, each with its path:line. Skip matters of taste.';

/** As much of the API of VS Code's git extension as Tutti uses. */
interface Repository {
  rootUri: vscode.Uri;
  inputBox: { value: string };
  state: Record<'indexChanges' | 'workingTreeChanges' | 'untrackedChanges', readonly unknown[]>;
  status(): Promise<void>;
  log(options: { maxEntries: number }): Promise<{ message: string }[]>;
}

interface GitExtension {
  enabled: boolean;
  getAPI(version: 1): { repositories: Repository[] };
}

/** What a button in Source Control passes. */
interface Clicked {
  rootUri?: vscode.Uri;
}

/** Tutti's buttons in Source Control. Neither stages nor commits anything. */
export class SourceControlActions {
  constructor(
    private readonly current: CurrentChat,
    private readonly chat: ChatActions,
  ) {}

  async review(clicked?: Clicked): Promise<void> {
    const repository = await repositoryWithChanges(clicked);
    if (!repository) return;
    await this.chat.newChat();
    await this.chat.send(REVIEW, [{ kind: 'diff', repository: fileOf({ uri: repository.rootUri }) }]);
  }

  async writeMessage(clicked?: Clicked): Promise<void> {
    const { chats } = this.current.require();
    const repository = await repositoryWithChanges(clicked);
    if (!repository) return;
    const { inputBox } = repository;
    const notes = inputBox.value;
    // There is no log before the first commit.
    const earlier = await repository.log({ maxEntries: EARLIER_SUBJECTS }).catch(() => []);
    const chat = chats.create();
    this.current.followErrand(chat);
    const message = await vscode.window.withProgress({ location: vscode.ProgressLocation.SourceControl }, () =>
      writeCommitMessage(chats, chat, {
        repository: fileOf({ uri: repository.rootUri }),
        staged: repository.state.indexChanges.length > 0,
        subjects: earlier.map((commit) => firstLine(commit.message)),
        notes,
      }),
    );
    // What the user typed meanwhile stays.
    if (message) inputBox.value = inputBox.value === notes ? message : `${inputBox.value}\n\n${message}`.trim();
  }
}

async function repositoryWithChanges(clicked: Clicked | undefined): Promise<Repository | undefined> {
  const git = await vscode.extensions.getExtension<GitExtension>('vscode.git')?.activate();
  const all = git?.enabled ? git.getAPI(1).repositories : [];
  if (!all.length) throw new Problem('VS Code has no git repository open. Open one, or check the setting git.enabled.');
  const meant = all.filter(({ rootUri }) => !clicked?.rootUri || `${rootUri}` === `${clicked.rootUri}`);
  await Promise.all(meant.map((repository) => repository.status()));
  const items = meant
    .filter(({ state }) => [state.indexChanges, state.workingTreeChanges, state.untrackedChanges].flat().length)
    .map((repository) => ({ repository, label: path.basename(repository.rootUri.fsPath) }));
  if (!items.length) void vscode.window.showInformationMessage('Nothing differs from the last commit.');
  const picked = items.length > 1 ? await vscode.window.showQuickPick(items, { title: 'Which repository?' }) : items[0];
  return picked?.repository;
}
