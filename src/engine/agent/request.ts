import type { Delta } from '../../protocol/events';
import { NO_USAGE, type Reply } from '../../protocol/replies';
import { dropAttachments, dropThinking } from '../context/epoch';
import { hasLeakedCall } from '../models/leaks';
import { ModelProblem, Overflow, Problem, WindowShrank } from '../problem';
import { wasInterrupted } from '../stopping';
import type { Run } from './run';
import { type Content, send, withRetries } from './sending';

/** Thinking is signed for one account, so a change of key is enough to bring this about. */
const BAD_THINKING = /signature|encrypted.content|thinking/i;
const MOST_LEAKS = 2;
const LEAKED =
  'Your tool call arrived as text, so nothing ran. Make it again as a real tool call, outside your reasoning.';

/**
 * Sends the session's conversation with its new mail, and logs the reply. Throws an `Overflow` if it does not fit the
 * model's window.
 */
export async function requestReply(run: Run): Promise<Reply> {
  const { log } = run.chat;
  for (let leaks = 0; ; leaks++) {
    const reply = await requestReadable(run);
    if (!hasLeakedCall(reply, log.state.session(run.sessionId).conversation.epoch?.tools ?? [])) return reply;
    if (leaks === MOST_LEAKS) {
      const advice = "Select another model, or switch on the server's parsing of tool calls.";
      throw new Problem(`${run.model} keeps writing its tool calls as text. ${advice}`, 'selectModel');
    }
    log.note(run.sessionId, LEAKED);
  }
}

async function requestReadable(run: Run): Promise<Reply> {
  for (;;) {
    try {
      return await withRetries(run, () => continueConversation(run));
    } catch (error) {
      if (!(error instanceof ModelProblem) || error.fault !== 'refused') throw error;
      // One thought or image that the provider cannot read would otherwise end the chat for good.
      const isMended = (BAD_THINKING.test(error.message) && dropThinking(run)) || dropAttachments(run, error.message);
      if (!isMended) throw error;
    }
  }
}

/** A request on the run's model that is no part of its conversation. Only its usage is logged. */
export function requestAside(run: Run, aside: Omit<Content, 'tools'>): Promise<Reply> {
  const { chat, sessionId } = run;
  return withRetries(run, async () => {
    const { reply, cost } = await send(run, { ...aside, tools: [] }, () => {});
    chat.log.append({ type: 'usage.added', sessionId, usage: reply.usage, cost });
    if (reply.stop === 'overflow') throw new Overflow();
    return reply;
  });
}

async function continueConversation(run: Run): Promise<Reply> {
  const { chat, sessionId, signal } = run;
  const { log } = chat;
  const session = log.state.session(sessionId);
  if (chat.host.models.facts(run.model).contextWindow < session.window) throw new WindowShrank();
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
    if (signal.aborted && !wasInterrupted(signal) && streamed.trim()) {
      record({ blocks: [{ type: 'text', text: streamed }], stop: 'interrupted', usage: NO_USAGE }, 0);
    }
    throw error;
  }
}
