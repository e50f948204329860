import { setTimeout as sleep } from 'node:timers/promises';
import type { Delta } from '../../protocol/events';
import type { Reply } from '../../protocol/replies';
import { costOf, resolveModel } from '../models/catalogue';
import { retryDelay } from '../models/retry';
import { ModelProblem, messageOf } from '../problem';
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

/** Sends the session's conversation with its new mail, tries again after a passing fault, and logs the reply. */
export async function requestReply(run: Run): Promise<Reply> {
  const { chat, sessionId, signal } = run;
  const { log } = chat;
  const { conversation } = log.state.session(sessionId);
  for (let attempt = 0; ; attempt++) {
    try {
      return await throughGate(run, () => requestOnce(run));
    } catch (error) {
      signal.throwIfAborted();
      const waitMs = error instanceof ModelProblem ? retryDelay(error, attempt) : undefined;
      if (waitMs !== undefined) {
        log.append({ type: 'reply.retried', sessionId, message: messageOf(error), waitMs });
        await sleep(waitMs, undefined, { signal });
      } else if (isAboutContent(error) && conversation.epoch && conversation.hasAttachments()) {
        // One image that the provider cannot read would otherwise end the chat for good.
        log.append({ type: 'epoch.started', sessionId, ...conversation.epoch, dropAttachments: true });
        log.note(sessionId, `The images and PDFs in this conversation were removed: ${messageOf(error)}`);
      } else throw error;
    }
  }
}

function isAboutContent(error: unknown): boolean {
  return error instanceof ModelProblem && (error.remedy === undefined || error.remedy === 'newChat');
}

async function requestOnce({ chat, sessionId, model, signal }: Run): Promise<Reply> {
  const { log, host } = chat;
  const { provider, id, facts } = resolveModel(model, host.ports.providers);
  const session = log.state.session(sessionId);
  if (session.inbox.length) log.append({ type: 'inbox.delivered', sessionId });
  const { messages, epoch } = session.conversation;
  const blob = (blobId: string): Buffer => log.store.blobs.get(blobId);
  const sentAt = Date.now();
  const record = (reply: Reply): void =>
    log.append({ type: 'reply', sessionId, ...reply, cost: costOf(id, reply.usage), sentAt });

  let streamed = '';
  const onDelta = (delta: Delta): void => {
    if (delta.kind === 'text') streamed += delta.text;
    log.emit({ type: 'reply.delta', sessionId, ...delta });
  };
  try {
    const reply = await provider.stream(
      { system: '', tools: [], ...epoch, ...facts, model: id, messages, blob },
      onDelta,
      signal,
    );
    record(reply);
    return reply;
  } catch (error) {
    // The user has read these words, so the model should know that it said them.
    if (signal.aborted && streamed.trim()) {
      const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
      record({ blocks: [{ type: 'text', text: streamed }], stop: 'interrupted', usage });
    }
    throw error;
  }
}
