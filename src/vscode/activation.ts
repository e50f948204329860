import type * as vscode from 'vscode';
import { Home } from '../adapters/node/home';
import { callForAttention } from './attention';
import { ChatActions } from './chat-actions';
import { CodeActions, offerQuickFixes } from './code-actions';
import { registerCommands } from './commands';
import { Configuration } from './configuration';
import { CurrentChat } from './current-chat';
import { onRemedyChosen, reporting } from './errors';
import { HistoryActions } from './history-actions';
import { Keys } from './keys';
import { log, logEvent } from './log';
import { Panel } from './panel';
import { carryOut } from './panel-requests';
import { PlanActions } from './plan-actions';
import { followCommits } from './review/commits';
import { Decisions } from './review/decisions';
import { Diffs } from './review/diffs';
import { ReviewDocuments } from './review/documents';
import { Marks } from './review/marks';
import { ReviewCommands } from './review/review-commands';
import { TrialTerminals } from './review/trial-terminals';
import { UndoActions } from './review/undo-actions';
import { followSetup } from './setup';
import { SourceControlActions } from './source-control';
import { showInStatusBar } from './status-bar';
import { Tab, TimelineTab } from './tabs';
import { TeamActions } from './team-actions';
import { EditorWorkbench } from './workbench';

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
