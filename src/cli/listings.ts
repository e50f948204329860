import { countLines } from '../engine/changes/line-diff';
import { partsOf } from '../engine/changes/parts';
import type { Chat } from '../engine/chat';
import type { Chats } from '../engine/chats';
import { Problem } from '../engine/problem';
import { agentLabel } from './agent-tree';
import { print, printJson, printTable, tell } from './output';

export async function latestChat(chats: Chats): Promise<Chat | undefined> {
  const [latest] = await chats.list();
  return latest && chats.open(latest.id);
}

/** The chat that holds a session, which may be its lead or a child. */
export async function chatOfSession(chats: Chats, sessionId: string): Promise<Chat> {
  const holder = (await chats.list()).find(
    ({ id, sessions }) => id === sessionId || sessions.some((s) => s.id === sessionId),
  );
  if (!holder) throw new Problem(`This folder has no session ${sessionId}. \`tutti sessions\` lists them.`);
  return chats.open(holder.id);
}

/** `tutti sessions` */
export async function listSessions(chats: Chats, json: boolean): Promise<void> {
  const summaries = (await chats.list()).sort((left, right) => (left.id < right.id ? -1 : 1));
  for (const { problem } of summaries) if (problem) tell(problem, 'yellow');
  const sessions = summaries.flatMap(({ id, sessions }) => sessions.map((session) => ({ ...session, chatId: id })));
  if (json) printJson(sessions);
  else if (!sessions.length) print('This folder has no sessions yet.');
  else {
    const rows = sessions.map((s) => [s.id, s.agent, s.status, String(s.messageCount), s.parentId ?? '-', s.title]);
    printTable([['ID', 'AGENT', 'STATUS', 'MESSAGES', 'PARENT', 'TITLE'], ...rows]);
  }
}

/** `tutti changes` */
export async function listChanges(chat: Chat | undefined, json: boolean): Promise<void> {
  if (chat) await chat.pending.keepCommitted().catch(() => {});
  const changes = chat ? standingChanges(chat) : [];
  if (json) printJson(changes);
  else if (!chat || !changes.length) print('No changes.');
  else {
    const authorOf = ({ sessionId }: ListedChange): string =>
      sessionId ? agentLabel(chat, sessionId) : 'nobody known';
    const rows = changes.map((change) => [
      change.path,
      change.kind,
      `+${change.added} -${change.removed}`,
      change.pending ? 'applied, to review' : 'applied',
      `${authorOf(change)}${change.source === 'command' ? ', during a command' : ''}`,
      change.sessionId ?? '-',
    ]);
    printTable([['PATH', 'CHANGE', 'LINES', 'STATE', 'AUTHOR', 'SESSION'], ...rows]);
  }
  if (chat && !json) print(`Of the chat "${chat.log.state.title}" only. For another: tutti changes --session ID`);
}

interface ListedChange {
  path: string;
  file: string;
  sessionId: string | null;
  agent: string | null;
  requestId: string;
  kind: 'added' | 'modified' | 'deleted';
  source: string;
  branch: string | null;
  added: number;
  removed: number;
  pending: boolean;
}

function standingChanges({ log: { state } }: Chat): ListedChange[] {
  return state.journal.changes.flatMap((change) => {
    const parts = partsOf(change);
    if (!parts.some(state.journal.stands)) return [];
    const { label, file, sessionId, requestId, source, branch = null } = change;
    const existing = change.before ? 'modified' : 'added';
    return {
      path: label,
      file,
      sessionId,
      agent: sessionId && state.session(sessionId).agent,
      requestId,
      kind: change.after ? existing : 'deleted',
      source,
      branch,
      ...countLines(change.splices.filter((_, index) => state.journal.stands(parts[index] as string))),
      pending: parts.some(state.journal.isPending),
    };
  });
}
