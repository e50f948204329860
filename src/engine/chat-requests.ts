import type { PanelRequest } from '../protocol/panel';
import type { UndoResult } from './changes/undo';
import type { Chat } from './chat';
import { Problem } from './problem';

type RequestOf<Type> = Extract<PanelRequest, { type: Type }>;
type Handlers<Types extends PanelRequest['type']> = {
  [Type in Types]: (chat: Chat, request: RequestOf<Type>) => unknown;
};

/** Only infers which types of request are handled, and gives each handler the type of its own. */
function handlers<Types extends PanelRequest['type']>(byType: Handlers<Types>): Handlers<Types> {
  return byType;
}

/** The panel's requests that need nothing but the chat. A host that can show a dialog may take some of them first. */
const HANDLERS = handlers({
  send: (chat, { text, chips }) => chat.send(text, chips),
  queue: (chat, { text, chips }) => chat.sendLater(text, chips),
  sendQueued: (chat, { id }) => chat.queue.sendNow(id),
  unqueue: (chat, { id }) => chat.queue.remove(id),
  stop: (chat) => chat.stop(),
  stopAgent: (chat, { sessionId }) => chat.stopAgent(sessionId),
  steerAgent: (chat, { sessionId, text, chips }) => chat.steer(sessionId, text, chips),
  setLead: (chat, { lead }) => chat.configure({ lead }),
  setModel: (chat, { model, effort }) => chat.configure({ model, effort }),
  setMode: (chat, { mode }) => chat.configure({ mode }),
  setSandbox: (chat, { sandbox }) => chat.configure({ sandbox }),
  startPlan: (chat) => chat.startPlan(),
  cancelNode: (chat, { planId, nodeId }) => chat.cancelNode(planId, nodeId),
  retryNode: (chat, { planId, nodeId }) => chat.retryNode(planId, nodeId),
  checkAgain: (chat, { planId }) => chat.checkAgain(planId),
  stopJob: (chat, { name }) => chat.jobs.named(name).stop(),
  answer: (chat, { approvalId, allowed, reason, always }) => chat.approvals.answer(approvalId, allowed, reason, always),
  accept: async (chat, { previewId, scope }) => ({
    conflicts: (await chat.review.accept(previewId, scope)).map(({ message }) => message),
  }),
  reject: (chat, { previewId, scope, reason }) => chat.review.reject(previewId, scope, reason),
  applyRest: async (chat) => {
    await chat.configure({ mode: 'apply' });
    for (const { id } of chat.log.state.previews.open()) await chat.review.accept(id, { kind: 'all' });
  },
  reopenPreview: (chat, { previewId }) => chat.review.reopen(previewId),
  keep: (chat, { scope }) => chat.pending.keep(scope),
  revert: async (chat, { scope }) => filesOf(await chat.undo.revert(scope)),
  redo: async (chat) => filesOf(await chat.undo.redo()),
  rewind: (chat, { requestId }) => chat.rewind(requestId),
});

type ChatRequest = RequestOf<keyof typeof HANDLERS>;

export function isChatRequest(request: PanelRequest): request is ChatRequest {
  return Object.hasOwn(HANDLERS, request.type);
}

/** Gives a result that can be sent as JSON, or a promise of one. */
export function carryOutInChat(chat: Chat, request: ChatRequest): unknown {
  return (HANDLERS[request.type] as (chat: Chat, request: ChatRequest) => unknown)(chat, request);
}

/** The files that an undo changed. Throws if something stood in its way. */
export function filesOf({ done, edits, conflicts, otherBranch }: UndoResult): { files: string[] } {
  const obstacle = conflicts[0]?.message ?? otherBranch?.message;
  if (!done && obstacle) throw new Problem(`Nothing was changed. ${obstacle}`);
  return { files: edits.map(({ label }) => label) };
}
