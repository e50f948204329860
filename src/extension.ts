import type * as vscode from 'vscode';
import { Home } from './adapters/node/home';
import { callForAttention } from './vscode/attention';
import { ChatActions } from './vscode/chat-actions';
import { CodeActions, offerQuickFixes } from './vscode/code-actions';
import { registerCommands } from './vscode/commands';
import { Configuration } from './vscode/configuration';
import { CurrentChat } from './vscode/current-chat';
import { onRemedyChosen, reporting } from './vscode/errors';
import { HistoryActions } from './vscode/history-actions';
import { Keys } from './vscode/keys';
import { log, logEvent } from './vscode/log';
import { Panel } from './vscode/panel';
import { carryOut } from './vscode/panel-requests';
import { PlanActions } from './vscode/plan-actions';
import { followCommits } from './vscode/review/commits';
import { Decisions } from './vscode/review/decisions';
import { Diffs } from './vscode/review/diffs';
import { ReviewDocuments } from './vscode/review/documents';
import { Marks } from './vscode/review/marks';
import { ReviewCommands } from './vscode/review/review-commands';
import { TrialTerminals } from './vscode/review/trial-terminals';
import { UndoActions } from './vscode/review/undo-actions';
import { followSetup } from './vscode/setup';
import { SourceControlActions } from './vscode/source-control';
import { showInStatusBar } from './vscode/status-bar';
import { Tab, TimelineTab } from './vscode/tabs';
import { TeamActions } from './vscode/team-actions';
import { EditorWorkbench } from './vscode/workbench';

let running: CurrentChat | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const home = new Home();
  const workbench = new EditorWorkbench();
  const parts = { context, home, workbench, keys: new Keys(context.secrets), configuration: new Configuration(home) };
  const current = new CurrentChat(parts);
  const panel = new Panel(parts, current);
  const graph = new Tab(parts, current, 'plan');
  const timeline = new TimelineTab(parts, current);
  const diffs = new Diffs(current);
  const undo = new UndoActions(current, diffs);
  const documents = new ReviewDocuments(current);
  const trials = new TrialTerminals(current, documents);
  const decisions = new Decisions(current, documents, undo);
  const chat = new ChatActions(parts, current, panel, undo);
  const actions = {
    current,
    chat,
    code: new CodeActions(current, panel, chat),
    sourceControl: new SourceControlActions(current, chat),
    history: new HistoryActions(parts, current, panel),
    team: new TeamActions(current, panel, chat),
    plans: new PlanActions(current, graph),
    timeline,
    trials,
    diffs,
    decisions,
    undo,
    review: new ReviewCommands(current, diffs, documents, decisions, undo),
  };

  running = current;
  log().info(`Tutti ${context.extension.packageJSON.version}, Node ${process.versions.node}, ${process.platform}`);
  context.subscriptions.push(
    workbench,
    parts.keys,
    parts.configuration,
    diffs,
    documents,
    trials,
    new Marks(current),
    followCommits(current),
    followSetup(current),
    callForAttention(current, panel),
    showInStatusBar(current),
    offerQuickFixes(),
    log(),
    current.onEvent(({ chat, event }) => logEvent(chat.id, event)),
    registerCommands(actions),
    onRemedyChosen((remedy) => reporting(() => chat.remedy(remedy))),
  );
  for (const wire of [panel, graph, timeline]) {
    context.subscriptions.push(
      wire,
      wire.onRequest((request) => reporting(() => carryOut(request, actions))),
    );
  }
}

/** VS Code waits for this, unlike for subscriptions, so runs end in good order. */
export async function deactivate(): Promise<void> {
  await running?.dispose();
}
