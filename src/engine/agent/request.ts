import { setTimeout as sleep } from 'node:timers/promises';
import type { Delta } from '../../protocol/events';
import type { Reply } from '../../protocol/replies';
import { costOf, resolveModel } from '../models/catalogue';
import { retryDelay } from '../models/retry';
import { ModelProblem } from '../problem';
import type { Run } from './run';

/** Sends the session's conversation through the gate, tries again after a passing fault, and logs the reply. */
export async function requestReply(run: Run): Promise<Reply> {
  const { chat, sessionId, signal } = run;
  const { log, host } = chat;
  const { provider, id, facts } = resolveModel(run.model, host.ports.providers);
  const { messages, epoch } = log.state.session(sessionId).conversation;
  const request = { system: '', tools: [], ...epoch, ...facts, model: id, messages };
  const record = (reply: Reply): void =>
    log.append({ type: 'reply', sessionId, ...reply, cost: costOf(id, reply.usage) });

  for (let attempt = 0; ; attempt++) {
    let streamed = '';
    const onDelta = (delta: Delta): void => {
      if (delta.kind === 'text') streamed += delta.text;
      log.emit({ type: 'reply.delta', sessionId, ...delta });
    };
    try {
      const reply = await host.gate.pass(run.model, signal, () => provider.stream(request, onDelta, signal));
      record(reply);
      return reply;
    } catch (error) {
      if (signal.aborted && streamed.trim()) {
        // The user has read these words, so the model should know that it said them.
        const usage = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
        record({ blocks: [{ type: 'text', text: streamed }], stop: 'interrupted', usage });
      }
      signal.throwIfAborted();
      if (!(error instanceof ModelProblem)) throw error;
      const waitMs = retryDelay(error, attempt);
      if (waitMs === undefined) throw error;
      log.append({ type: 'reply.retried', sessionId, message: error.message, waitMs });
      await sleep(waitMs, undefined, { signal });
    }
  }
}
