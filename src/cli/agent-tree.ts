import type { Chat } from '../engine/chat';
import { agentName } from '../engine/session/names';
import { clip } from '../engine/wording';
import { count } from '../protocol/count';
import { familyOf, spending } from '../protocol/spending';
import type { SessionView } from '../protocol/view';

/** An agent's name, with the id of its task if that is a plan's. */
export function agentLabel(chat: Chat, sessionId: string): string {
  const { node } = chat.log.state.plans.origins.get(sessionId) ?? {};
  return agentName(chat, sessionId) + (node ? ` [${node.id}]` : '');
}

/** The chosen agents and all above them, one row each. */
export function agentRows(chat: Chat, chosen: readonly { id: string }[]): string[] {
  const { state } = chat.log;
  const shown = new Set<string>();
  for (const { id } of chosen) {
    for (let at: string | undefined = id; at; at = state.session(at).parentId) shown.add(at);
  }
  const rowsOf = (id: string, branch: string, indent: string): string[] => {
    const children = state.childrenOf(id).filter((child) => shown.has(child.id));
    return [
      `${branch}${agentLabel(chat, id)} · ${describe(state.session(id).view(), chat)}`,
      ...children.flatMap((child, index) =>
        index < children.length - 1
          ? rowsOf(child.id, `${indent}├ `, `${indent}│ `)
          : rowsOf(child.id, `${indent}└ `, `${indent}  `),
      ),
    ];
  };
  return shown.size ? rowsOf(state.id, '', '') : [];
}

/** The agents at work, within the room that the foot of the screen has. */
export function liveRows(chat: Chat, columns: number, mostRows: number): string[] {
  const rows = agentRows(chat, chat.log.state.running()).map((row) => clip(row, columns - 1));
  if (rows.length <= mostRows) return rows;
  return [...rows.slice(0, mostRows - 1), `and ${count(rows.length - mostRows + 1, 'more agent')}`];
}

function describe(view: SessionView, { log: { state } }: Chat): string {
  const { id, parentId, title, status, step, startedAt, endedAt } = view;
  const asks = [...state.approvals.values(), ...state.previews.open()].some(({ sessionId }) => sessionId === id);
  const rests = status === 'completed' && state.openTasksOf(id).length > 0;
  const doing =
    (step && asks && 'waiting for you') || step || (rests ? 'waiting for its tasks' : status.replace('_', ' '));
  const seconds = Math.floor(((endedAt ?? Date.now()) - startedAt) / 1000);
  const time = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const parts = [parentId && clip(title, 30), time, spending(familyOf(state.sessions.values(), id)), doing];
  return parts.filter(Boolean).join(' · ');
}
