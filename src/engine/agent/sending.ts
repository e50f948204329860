// How any model request is made: through the gate, with retries, and then on down the fallback chain.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Delta } from '../../protocol/events';
import { idOf, providerOf } from '../../protocol/models';
import type { Reply, Usage } from '../../protocol/replies';
import { tokensSent } from '../../protocol/spending';
import { startEpochIfChanged } from '../context/epoch';
import { tokensIn, tokensOf, tokensOfAll } from '../context/tokens';
import { costOf } from '../models/cost';
import { withoutThinkTags } from '../models/leaks';
import { Patience } from '../models/patience';
import { fallbacksAfter, retryDelay } from '../models/retry';
import type { ModelRequest } from '../ports/models';
import { ModelProblem } from '../problem';
import type { Run } from './run';

const SIGN_OF_LIFE_MS = 500;

export type Content = Pick<ModelRequest, 'system' | 'tools' | 'messages'>;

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

/** Repeats a request while its fault may pass. After that the run goes on with its next model, if it has one. */
export async function withRetries(run: Run, request: () => Promise<Reply>): Promise<Reply> {
  const { chat, sessionId, signal } = run;
  const { models, gate, ports } = chat.host;
  for (let attempt = 0; ; attempt++) {
    try {
      return await throughGate(run, request);
    } catch (error) {
      signal.throwIfAborted();
      if (!(error instanceof ModelProblem)) throw error;
      // A model that the user chose and that does not exist is a slip to point out.
      const isSlip = error.fault === 'missing' && run.step !== 'chain';
      const fallbacks = isSlip ? [] : fallbacksAfter(error, run.model, run.fallbacks);
      const waitMs = retryDelay(error, { attempt, hasAnswered: models.hasAnswered(run.model) }, ports.settings().retry);
      if (waitMs !== undefined && !(fallbacks.length && models.isDown(run.model))) {
        chat.log.append({ type: 'reply.retried', sessionId, message: error.message, waitMs });
        const wait = sleep(waitMs, undefined, { signal });
        await (error.fault === 'throttled' ? gate.pauseDuring(run.model, wait) : wait);
      } else {
        await fallBack(run, fallbacks, error);
        attempt = -1;
      }
    }
  }
}

async function fallBack(run: Run, [next, ...fallbacks]: Run['fallbacks'], problem: ModelProblem): Promise<void> {
  if (!next) throw problem;
  const { chat, sessionId, model: failed } = run;
  const chosenBy = `its chain, after ${failed} failed`;
  chat.host.models.noteDown(failed);
  Object.assign(run, { ...next, step: 'chain', chosenBy, fallbacks } satisfies Partial<Run>);
  const message = `${problem.message} Going on with ${next.model} in place of ${failed}.`;
  chat.log.append({ type: 'model.changed', sessionId, model: next.model, chosenBy, message });
  await chat.host.models.learn(next.model, run.signal);
  startEpochIfChanged(run);
}

export function patienceOf({ chat: { host }, model, signal }: Run, onSlow: (until: number) => void): Patience {
  const provider = providerOf(model);
  const own = host.ports.settings().providers[provider];
  return new Patience({ provider, model, isLocal: host.models.isLocal(model), own, onSlow }, signal);
}

/** One attempt on the run's present model. */
export async function send(
  run: Run,
  content: Content,
  onDelta: (delta: Delta) => void,
): Promise<{ reply: Reply; cost: number | null }> {
  const { chat, sessionId, model, effort } = run;
  const { models } = chat.host;
  const facts = models.facts(model);
  const { contextWindow, maxOutputTokens, images } = facts;
  const request: ModelRequest = {
    ...content,
    ...{ model: idOf(model), effort: models.effortOf(model, effort), contextWindow, maxOutputTokens, images },
    blob: (id) => chat.log.store.blobs.get(id),
  };
  const patience = patienceOf(run, (until) => chat.log.emit({ type: 'reply.awaited', sessionId, model, until }));
  let written: string | undefined;
  try {
    let toldAt = Date.now();
    const hear = (delta: Delta): void => {
      patience.heard();
      written = (written ?? '') + delta.text;
      // While a long call is written there are no words to show, yet a plan must not take the agent for stalled.
      if (!delta.text && Date.now() - toldAt < SIGN_OF_LIFE_MS) return;
      toldAt = Date.now();
      onDelta(delta.text ? delta : { ...delta, kind: 'call' });
    };
    const reply = withoutThinkTags(await models.provider(model).stream(request, hear, patience.signal));
    models.noteAnswer(model);
    const usage = usageOf(reply, content);
    return { reply: { ...reply, usage }, cost: costOf(facts, usage) };
  } catch (error) {
    // A provider charges for a reply that has begun, whether it then breaks off or is stopped.
    if (written !== undefined) {
      const usage = usageOfBroken(content, written);
      chat.log.append({ type: 'usage.added', sessionId, usage, cost: costOf(facts, usage) });
    }
    patience.signal.throwIfAborted();
    throw error;
  } finally {
    patience.end();
  }
}

/** An estimate where the provider counted nothing, so that token budgets still hold. */
function usageOf({ usage, blocks }: Reply, content: Content): Usage {
  if (tokensSent(usage) > 0) return usage;
  return { ...usage, input: estimateSent(content), output: usage.output || tokensOf({ role: 'assistant', blocks }) };
}

/** An estimate too. What the request before it held is taken to have come from the cache. */
function usageOfBroken(content: Content, written: string): Usage {
  const lastReply = content.messages.findLastIndex(({ role }) => role === 'assistant');
  const cacheRead = lastReply < 0 ? 0 : estimateSent({ ...content, messages: content.messages.slice(0, lastReply) });
  return { input: estimateSent(content) - cacheRead, output: tokensIn(written), cacheRead, cacheWrite: 0 };
}

function estimateSent({ system, tools, messages }: Content): number {
  return tokensIn(system + JSON.stringify(tools)) + tokensOfAll(messages);
}
