import { setTimeout as sleep } from 'node:timers/promises';
import type { Delta } from '../../protocol/events';
import { idOf } from '../../protocol/models';
import type { Reply } from '../../protocol/replies';
import { dropAttachments } from '../context/epoch';
import { costOf } from '../models/cost';
import { retryDelay } from '../models/retry';
import type { ModelRequest } from '../ports';
import { ModelProblem, messageOf, Overflow } from '../problem';
import type { Run } from './run';

/** The one gate before every model request: the budgets, a slot at the model, and the cancel signal. */
export async function throughGate<Result>(run: Run, request: () => Promise<Result>): Promise<Result> {
  const { chat, sessionId, signal } = run;
  for (;;) {
    await chat.budgets.clear(run);
    let queued = false;
    const release = await chat.host.gate.enter(run.model, signal, run.precedence, () => {
      queued = true;
      chat.log.append({ type: 'request.queued', sessionId });
    });
    try {
      if (queued) chat.log.append({ type: 'request.admitted', sessionId });
      // Others may have spent the budget during the wait, and nobody holds a slot while the user is asked.
      if (chat.budgets.allow(run)) return await chat.budgets.spend(run, request);
    } finally {
      release();
    }
  }
}

/**
 * Sends the session's conversation with its new mail, and logs the reply. Throws an `Overflow` if it does not fit the
 * model's window.
 */
export async function requestReply(run: Run): Promise<Reply> {
  for (;;) {
    try {
      return await withRetries(run, () => continueConversation(run));
    } catch (error) {
      // One image that the provider cannot read would otherwise end the chat for good.
      if (!isAboutContent(error) || !dropAttachments(run, messageOf(error))) throw error;
    }
  }
}

export type Aside = Pick<ModelRequest, 'system' | 'messages'> & Partial<Pick<ModelRequest, 'maxOutputTokens'>>;

/** A request on the run's model that is no part of its conversation. Only its usage is logged. */
export function requestAside(run: Run, aside: Aside): Promise<Reply> {
  const { chat, sessionId } = run;
  return withRetries(run, async () => {
    const { reply, cost } = await send(run, { ...aside, tools: [] }, () => {});
    chat.log.append({ type: 'usage.added', sessionId, usage: reply.usage, cost });
    if (reply.stop === 'overflow') throw new Overflow();
    return reply;
  });
}

async function withRetries(run: Run, request: () => Promise<Reply>): Promise<Reply> {
  const { chat, sessionId, signal } = run;
  for (let attempt = 0; ; attempt++) {
    try {
      return await throughGate(run, request);
    } catch (error) {
      signal.throwIfAborted();
      const waitMs = error instanceof ModelProblem ? retryDelay(error, attempt) : undefined;
      if (waitMs === undefined) throw error;
      chat.log.append({ type: 'reply.retried', sessionId, message: messageOf(error), waitMs });
      await sleep(waitMs, undefined, { signal });
    }
  }
}

function isAboutContent(error: unknown): boolean {
  return error instanceof ModelProblem && error.remedy === undefined;
}

async function continueConversation(run: Run): Promise<Reply> {
  const { chat, sessionId, signal } = run;
  const { log } = chat;
  const session = log.state.session(sessionId);
  if (session.inbox.length) log.append({ type: 'inbox.delivered', sessionId });
  const { messages, epoch } = session.conversation;
  const sentAt = Date.now();
  const record = (reply: Reply, cost: number | null): void =>
    log.append({ type: 'reply', sessionId, ...reply, cost, sentAt });

  let streamed = '';
  const onDelta = (delta: Delta): void => {
    if (delta.kind === 'text') streamed += delta.text;
    log.emit({ type: 'reply.delta', sessionId, ...delta });
  };
  try {
    const { reply, cost } = await send(run, { system: '', tools: [], ...epoch, messages }, onDelta);
    // A reply that ran into the end of the window is paid for, and is asked for again once there is room.
    record(reply.stop === 'overflow' ? { ...reply, blocks: [] } : reply, cost);
    if (reply.stop === 'overflow') throw new Overflow();
    return reply;
  } catch (error) {
    // The user has read these words, so the model should know that it said them.
    if (signal.aborted && streamed.trim()) {
      const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      record({ blocks: [{ type: 'text', text: streamed }], stop: 'interrupted', usage }, 0);
    }
    throw error;
  }
}

async function send(
  { chat, model, signal }: Run,
  content: Aside & Pick<ModelRequest, 'tools'>,
  onDelta: (delta: Delta) => void,
): Promise<{ reply: Reply; cost: number | null }> {
  const { models } = chat.host;
  const facts = models.facts(model);
  const request: ModelRequest = {
    ...content,
    model: idOf(model),
    maxOutputTokens: Math.min(content.maxOutputTokens ?? Infinity, facts.maxOutputTokens),
    thinking: facts.efforts.length > 0,
    blob: (id) => chat.log.store.blobs.get(id),
  };
  const reply = await models.provider(model).stream(request, onDelta, signal);
  return { reply, cost: costOf(facts, reply.usage) };
}
