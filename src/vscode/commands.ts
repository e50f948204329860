import * as vscode from 'vscode';
import type { ChatActions } from './chat-actions';
import type { CodeActions } from './code-actions';
import type { CurrentChat } from './current-chat';
import { reporting } from './errors';
import type { HistoryActions } from './history-actions';
import { log } from './log';
import { manageServers } from './mcp/manage-servers';
import { openMemory } from './memory';
import { answerRequest, manageSavedRules, revokeTrust } from './permission-actions';
import type { PlanActions } from './plan-actions';
import type { Decisions } from './review/decisions';
import type { Diffs } from './review/diffs';
import type { ReviewCommands } from './review/review-commands';
import type { TrialTerminals } from './review/trial-terminals';
import type { UndoActions } from './review/undo-actions';
import { inspectSetup } from './setup';
import type { SourceControlActions } from './source-control';
import type { Tab } from './tabs';
import { pickTakeover } from './takeover';
import type { TeamActions } from './team-actions';

/** What the manifest's key bindings for decisions pass. They work only from inside an editor. */
const BY_KEY = 'byKey';
const WALKTHROUGH = 'tutti.tutti#start';

/** All that the user can ask for, by palette or by panel. */
export interface Actions {
  current: CurrentChat;
  chat: ChatActions;
  code: CodeActions;
  sourceControl: SourceControlActions;
  history: HistoryActions;
  team: TeamActions;
  plans: PlanActions;
  timeline: Tab;
  diffs: Diffs;
  decisions: Decisions;
  review: ReviewCommands;
  trials: TrialTerminals;
  undo: UndoActions;
}

export function registerCommands(actions: Actions): vscode.Disposable {
  const { current, chat, history, team, plans, timeline, diffs, decisions, review, undo } = actions;
  const commands: Record<string, (argument?: object, more?: unknown) => unknown> = {
    openChat: () => chat.openChat(),
    newChat: () => chat.newChat(),
    switchChat: () => chat.switchChat(),
    openInTab: () => chat.openInTab(),
    queue: () => chat.queue(),
    manageQueue: () => chat.manageQueue(),
    editMessage: () => chat.editMessage(),
    attachFiles: () => chat.attachFiles(),
    copyAnswer: () => chat.copyAnswer(),
    tryAgain: () => chat.remedy('retry'),
    selectMode: () => chat.selectMode(),
    showLog: () => log().show(),
    getStarted: () => vscode.commands.executeCommand('workbench.action.openWalkthrough', WALKTHROUGH),
    addToChat: (_uri, files) => actions.code.addToChat(files),
    explain: () => actions.code.explain(),
    fix: (quickFix) => actions.code.fix(quickFix),
    reviewUncommitted: (clicked) => actions.sourceControl.review(clicked),
    writeCommitMessage: (clicked) => actions.sourceControl.writeMessage(clicked),
    showHistory: () => history.show(),
    searchChats: () => history.search(),
    renameChat: () => history.rename(),
    deleteChat: () => history.delete(),
    exportChat: () => history.export(),
    importChat: () => history.import(),
    compact: () => current.require().chat.send('/compact'),
    openMemory: () => openMemory(current.require().ports),
    inspectSetup: () => inspectSetup(current.require().chats.host),
    manageServers: () => manageServers(current.require().chats.host),
    stop: () => chat.stop(),
    resume: () => chat.resume(),
    connectProvider: () => chat.remedy('connect'),
    setApiKey: () => chat.remedy('setKey'),
    selectModel: () => chat.selectModel(),
    showJob: () => chat.showJob(),
    stopJob: () => chat.stopJob(),
    takeOver: () => pickTakeover(current),
    answerRequest: () => answerRequest(current),
    manageSavedRules: () => manageSavedRules(current),
    revokeTrust: () => revokeTrust(current),
    toggleSandbox: () => chat.toggleSandbox(),
    selectLead: () => team.selectLead(),
    showAgent: () => team.showAgent(),
    steerAgent: () => team.showAgent(undefined, true),
    stopAgent: () => team.stopAgent(),
    startPlan: () => current.require().chat.startPlan(),
    showPlan: () => plans.show(),
    cancelTask: () => plans.cancelNode(),
    retryTask: () => plans.retryNode(),
    checkAgain: () => plans.checkAgain(),
    openTerminal: () => actions.trials.open(),
    showTimeline: () => timeline.reveal(),
    rewind: () => chat.rewind(),
    fork: () => chat.fork(),
    cleanUpStorage: () => chat.remedy('cleanUp'),
    reviewChanges: () => review.review(),
    accept: (uri) => review.decideFile('accept', uri),
    reject: (uri) => review.decideFile('reject', uri),
    acceptHunk: (lens) => review.decideHunk('accept', lens),
    rejectHunk: (lens) => review.decideHunk('reject', lens),
    acceptAgent: () => review.decideAgent('accept'),
    rejectAgent: () => review.decideAgent('reject'),
    acceptAll: () => review.decideAll('accept'),
    rejectAll: () => review.decideAll('reject'),
    applyRest: () => decisions.applyRest(),
    nextChange: () => review.move(1),
    previousChange: () => review.move(-1),
    revert: (uri) => review.revert(uri),
    reopen: () => review.reopen(),
    redo: () => undo.redo(),
  };
  return vscode.Disposable.from(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`tutti.${name}`, (argument, more) =>
        reporting(async () => {
          await current.ready;
          await run(argument, more);
          if (argument === BY_KEY) await diffs.returnFocus();
        }),
      ),
    ),
  );
}
