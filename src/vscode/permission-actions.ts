import * as vscode from 'vscode';
import type { Chat } from '../engine/chat';
import { agentName } from '../engine/session/names';
import { firstLine } from '../engine/wording';
import { count } from '../protocol/count';
import type { Approval } from '../protocol/events';
import { type Always, grantText } from '../protocol/permissions';
import { spelledOut } from '../protocol/unseen';
import { WISHES } from '../protocol/wishes';
import type { CurrentChat } from './current-chat';
import { inert } from './errors';
import { pickOne } from './picking';

interface Choice extends vscode.MessageItem {
  run(): Promise<unknown>;
}

/** Lets the user answer one of the requests that wait, with the panel's choices. */
export async function answerRequest(current: CurrentChat): Promise<void> {
  const { chat } = current.require();
  const items = [...chat.log.state.approvals.values()].map((approval) => ({
    approval,
    label: `${agentName(chat, approval.sessionId)} ${WISHES[approval.kind]}`,
    description: firstLine(approval.subject),
  }));
  const picked =
    items.length === 1 ? items[0] : await pickOne(items, 'Answer which request?', 'No request is waiting.');
  if (!picked) return;
  const { approval, label } = picked;
  if (approval.kind === 'question') {
    const answer = await vscode.window.showInputBox({ title: label, prompt: inert(approval.subject) });
    if (answer?.trim()) await chat.approvals.answer(approval.id, true, answer);
    return;
  }
  // A dialog shows the subject whole, which a list's row does not.
  const choices = choicesFor(chat, approval);
  const detail = `${spelledOut(approval.subject)}\n\n${approval.reason}`;
  const chosen = await vscode.window.showWarningMessage(`${label}:`, { modal: true, detail }, ...choices);
  await chosen?.run();
}

/** The first is the one that Enter presses, so it approves nothing. */
function choicesFor(chat: Chat, approval: Approval): Choice[] {
  const { id, rules = [], offersSandbox } = approval;
  const reject = async (): Promise<void> => {
    const reason = await vscode.window.showInputBox({ title: 'Reject', prompt: 'Why not, or what to do instead.' });
    if (reason !== undefined) await chat.approvals.answer(id, false, reason);
  };
  return [
    { title: 'Reject…', run: reject },
    { title: 'Allow', run: () => chat.approvals.answer(id, true) },
    ...(rules.length ? [{ title: 'Always…', run: () => allowAlways(chat, approval) }] : []),
    ...(offersSandbox ? [{ title: 'Use the Sandbox', run: () => chat.configure({ sandbox: true }) }] : []),
  ];
}

async function allowAlways({ approvals }: Chat, { id, rules = [] }: Approval): Promise<void> {
  const patterns: string[] = [];
  for (const { tool, pattern: value = '*' } of rules) {
    const title = `Always allow ${tool}`;
    const pattern = await vscode.window.showInputBox({ title, value, prompt: '* stands for any text.' });
    if (pattern === undefined) return;
    patterns.push(pattern);
  }
  const scopes: { label: string; scope: Always['scope'] }[] = [
    { label: 'In this chat', scope: 'chat' },
    { label: 'In this project', scope: 'project' },
  ];
  const picked = await vscode.window.showQuickPick(scopes, { title: 'Where does it hold?' });
  if (picked) await approvals.answer(id, true, undefined, { scope: picked.scope, patterns });
}

export async function manageSavedRules(current: CurrentChat): Promise<void> {
  const { grants } = current.require().chat.approvals;
  const items = grants.all().map((grant) => ({ grant, label: grantText(grant) }));
  if (!items.length) return void vscode.window.showInformationMessage('You have not answered "Always" here yet.');
  const picked = await vscode.window.showQuickPick(items, { title: 'Tick the rules to remove', canPickMany: true });
  for (const { grant } of picked ?? []) await grants.remove(grant);
}

export function revokeTrust(current: CurrentChat): void {
  const { trust, roots } = current.require().ports;
  const revoked = roots.reduce((sum, { path }) => sum + trust.revoke(path), 0);
  void vscode.window.showInformationMessage(`Took back ${count(revoked, 'approval')}.`);
}
