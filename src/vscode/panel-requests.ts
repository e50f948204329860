import * as vscode from 'vscode';
import { carryOutInChat } from '../engine/chat-requests';
import type { Actions } from './commands';
import { showJob } from './jobs';
import { takeOver } from './takeover';
import { insertCode, openFile } from './to-editor';
import type { ActionRequest } from './wire';

/** The requests that the editor has its own way with: a dialog, a diff, or something to refresh. */
export function carryOut(request: ActionRequest, actions: Actions): unknown {
  const { current, chat, team, plans, timeline, diffs, decisions, undo } = actions;
  switch (request.type) {
    case 'send':
      return chat.send(request.text, request.chips);
    case 'queue':
      return chat.send(request.text, request.chips, 'sendLater');
    case 'sendQueued':
      return Promise.all([chat.openChat(), current.require().chat.queue.sendNow(request.id)]);
    case 'unqueue':
      return chat.unqueue(request.id, request.edit);
    case 'resend':
      return chat.resend(request.requestId, request.text, request.chips);
    case 'insertCode':
      return insertCode(request.text);
    case 'stop':
      return chat.stop();
    case 'showAgent':
      return team.showAgent(request.sessionId, request.steer);
    case 'steerAgent':
      return team.steer(request.sessionId, request.text, request.chips);
    case 'setLead':
      return chat.configure({ lead: request.lead });
    case 'showPlan':
      return plans.show(request.planId);
    case 'showTimeline':
      return timeline.reveal();
    case 'showJob':
      return showJob(current.require().chat.jobs.named(request.name));
    case 'takeOver':
      return takeOver(current, request.takeover);
    case 'setSandbox':
      return chat.configure({ sandbox: request.sandbox });
    case 'newChat':
      return chat.newChat();
    case 'showHistory':
      return actions.history.show();
    case 'manageChats':
      return actions.history.carryOut(request.request);
    case 'openChat':
      return chat.open(request.chatId);
    case 'setModel':
      return chat.configure({ model: request.model, effort: request.effort });
    case 'setMode':
      return chat.configure({ mode: request.mode });
    case 'remedy':
      return chat.remedy(request.remedy);
    case 'connect':
      return chat.connecting.connect(request.provider);
    case 'openFolder':
      return vscode.commands.executeCommand('vscode.openFolder');
    case 'trust':
      return current.require().ports.trust.approve(request.ids);
    case 'manageWorkspaceTrust':
      return vscode.commands.executeCommand('workbench.trust.manage');
    case 'openFile':
      return openFile(current.require().chats.host, request.file, request.line);
    case 'showPreview':
      return diffs.showPreview(request.previewId, request.file);
    case 'openTerminal':
      return actions.trials.open(request.previewId);
    case 'accept':
      return decisions.accept(request.scope, request.previewId);
    case 'reject':
      return decisions.reject(request.scope, request.previewId, request.reason);
    case 'applyRest':
      return decisions.applyRest();
    case 'showChanges':
      return diffs.showChanges(request.scope);
    case 'keep':
      return decisions.accept(request.scope);
    case 'revert':
      return undo.revert(request.scope);
    case 'redo':
      return undo.redo();
    case 'rewind':
      return chat.rewind(request.requestId);
    case 'fork':
      return chat.fork(request.requestId);
    default:
      return carryOutInChat(current.require().chat, request);
  }
}
