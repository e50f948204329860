import type { ChatEvent, EventOf, ToolDetail } from '../../protocol/events';
import type { Usage } from '../../protocol/replies';
import { DIRECT } from '../session/messages';

export const EXPORT_FORMAT = 'tutti-chat';
export const EXPORT_VERSION = 1;

const LEFT_OUT = 'A note from Tutti was left out here.';

type Fields<Type extends ChatEvent['type']> = Omit<EventOf<Type>, 'type' | 'seq' | 'time'>;
type Carriers = { [Type in ChatEvent['type']]?: (event: EventOf<Type>) => Fields<Type> };

/**
 * What of a chat travels in an export, and is believed of an import: the record of what was said and done. Events and
 * fields are named one by one, so that nothing added later travels by accident. File changes, previews, plans,
 * approvals, budgets and the chat's settings never do, so an imported chat has nothing to revert, apply or resume.
 */
const CARRIERS: Carriers = {
  'chat.renamed': ({ title }) => ({ title }),
  'chat.rewound': ({ requestId }) => ({ requestId }),
  'session.started': ({ sessionId, agent, parentId }) => ({ sessionId, agent, parentId }),
  'task.started': ({ sessionId, callId, background, why, resumed }) => ({
    sessionId,
    callId,
    background,
    why,
    resumed,
  }),
  'task.ended': ({ sessionId, outcome, receipt }) => ({ sessionId, outcome, receipt, changed: [] }),
  'run.started': ({ sessionId, agent, model, resumed }) => ({ sessionId, agent, model, resumed }),
  'run.ended': ({ sessionId, outcome, failure }) => ({
    sessionId,
    outcome,
    failure: failure && { message: failure.message },
  }),
  'inbox.posted': ({ id, from, to, channel, intent, context, replyTo, text }) => ({
    ...{ id, from, to, channel, intent, context, replyTo, wakes: false },
    // The panel does not show these, and a model must not be told what the user cannot see.
    text: from === 'tutti' && channel === DIRECT ? LEFT_OUT : text,
  }),
  'inbox.delivered': ({ sessionId }) => ({ sessionId }),
  'todos.set': ({ sessionId, todos }) => ({ sessionId, todos }),
  reply: ({ sessionId, blocks, stop, usage, cost, sentAt }) => ({
    ...{ sessionId, stop, sentAt, ...spending(usage, cost) },
    blocks: blocks.map((block) => ({ ...block, original: undefined })),
  }),
  'usage.added': ({ sessionId, usage, cost }) => ({ sessionId, ...spending(usage, cost) }),
  'tool.started': ({ sessionId, callId, name, subject }) => ({ sessionId, callId, name, subject }),
  'tool.finished': ({ sessionId, callId, status, text, detail }) => ({
    ...{ sessionId, callId, status, text },
    detail: shown(detail),
  }),
  'check.started': ({ sessionId, id, command }) => ({ sessionId, id, command }),
  'check.ended': ({ sessionId, id, command, exitCode, text }) => ({ sessionId, id, command, exitCode, text }),
  'context.pruned': ({ sessionId, upTo, tokensBefore }) => ({ sessionId, upTo, tokensBefore }),
  'context.compacted': ({ sessionId, upTo, tokensBefore, summary, quotes }) => ({
    ...{ sessionId, upTo, tokensBefore, summary, quotes },
    text: '',
    kept: [],
  }),
};

export function travels(type: unknown): boolean {
  return typeof type === 'string' && Object.hasOwn(CARRIERS, type);
}

export function portable(event: ChatEvent): ChatEvent | undefined {
  const carry = CARRIERS[event.type] as ((event: ChatEvent) => object) | undefined;
  const { seq, time, type } = event;
  return carry && ({ seq, time, type, ...carry(event) } as ChatEvent);
}

/** The same event in a chat with another id. Children keep their ids, since the lead knows them by those. */
export function movedTo(event: ChatEvent, fromChatId: string, toChatId: string): ChatEvent {
  const renamed = (key: string, value: unknown): unknown => (key !== 'text' && value === fromChatId ? toChatId : value);
  return JSON.parse(JSON.stringify(event, renamed));
}

/** A negative amount would raise the chat's budget. */
function spending(usage: Usage, cost: number | null): { usage: Usage; cost: number | null } {
  const amounts = Object.entries(usage).map(([name, amount]) => [name, Math.max(0, amount)]);
  return { usage: Object.fromEntries(amounts), cost: cost === null ? null : Math.max(0, cost) };
}

function shown(detail: ToolDetail | undefined): ToolDetail | undefined {
  // A command from someone else's chat is not offered to be run.
  if (detail?.kind === 'command') return { ...detail, takeover: undefined };
  return detail && ['read', 'search', 'edit', 'task'].includes(detail.kind) ? detail : undefined;
}
