import type { Run } from '../agent/run';
import { atSessionStart, beforeCompaction } from '../hooks/around-runs';
import type { Message } from '../ports/models';
import { restate, trueQuotes } from './restate';
import { summarise } from './summarise';
import { tokensIn, tokensOf, tokensOfAll } from './tokens';

/** Shares of the space that the window has for the conversation. */
const RECENT_SHARE = 0.25;
const LAST_STEP_SHARE = 0.5;
const SUMMARY_SHARE = 0.1;
/** A cut loses the prompt cache, and a summary costs a request, so each must free this much. */
const PRUNING_GAIN = 0.4;
const COMPACTION_GAIN = 0.15;

/** Of the request for a summary. The rest is for its instructions and the summary before. */
const RECORD_SHARE = 0.85;

const MOST_RECENT_TOKENS = 40_000;
const MOST_SUMMARY_TOKENS = 4000;
const LEAST_GAIN_TOKENS = 200;

/** All in estimated tokens. */
export interface Sizes {
  /** What a request may take, beside its reply. */
  request: number;
  /** What the conversation may take, beside the system prompt, the tools and the reply. */
  space: number;
}

export interface Occasion {
  trigger: 'asked' | 'full' | 'overflow';
  focus: string;
}

/** Clears old tool output, if that frees enough. */
export function prune({ chat, sessionId }: Run, { space }: Sizes): boolean {
  const { conversation } = chat.log.state.session(sessionId);
  const recent = conversation.recent();
  const upTo = conversation.start + Math.min(startOfTail(recent, recentTokens(space)), startOfLastStep(recent));
  const left = tokensIn(conversation.compaction?.text ?? '') + tokensOfAll(conversation.recent(upTo));
  const gain = tokensOfAll(conversation.messages) - left;
  if (gain < LEAST_GAIN_TOKENS || left > space * (1 - PRUNING_GAIN)) return false;
  chat.log.append({ type: 'context.pruned', sessionId, upTo, tokensBefore: conversation.gauge.tokens });
  return true;
}

/** Puts a summary in place of all but the latest messages. It has `failed` if it was paid for and freed too little. */
export async function compact(
  run: Run,
  { request, space }: Sizes,
  { trigger, focus }: Occasion,
): Promise<'done' | 'pointless' | 'failed'> {
  const { chat, sessionId } = run;
  const { conversation } = chat.log.state.session(sessionId);
  const { start, compaction: earlier } = conversation;
  const recent = conversation.recent();
  const tail = Math.min(
    startOfTail(recent, trigger === 'full' ? recentTokens(space) : 0),
    Math.max(startOfLastStep(recent), startOfTail(recent, space * LAST_STEP_SHARE)),
  );
  const upTo = start + tail;
  const replaced = tokensIn(earlier?.text ?? '') + tokensOfAll(recent.slice(0, tail));
  const leastGain = Math.max(LEAST_GAIN_TOKENS, trigger === 'full' ? space * COMPACTION_GAIN : 0);
  const before = { summary: earlier?.summary ?? '', quotes: earlier?.quotes ?? [] };
  if (!tail || replaced - tokensIn(restate(run, { upTo, space, ...before }).text) < leastGain) return 'pointless';

  await beforeCompaction(run, trigger === 'asked', focus);
  chat.log.append({ type: 'context.compacting', sessionId });
  const summaryTokens = Math.min(MOST_SUMMARY_TOKENS, space * SUMMARY_SHARE, replaced / 3);
  const summary = await summarise(run, {
    messages: conversation.history.slice(start, upTo),
    earlier: before.summary,
    focus,
    pieceTokens: request * RECORD_SHARE,
    summaryTokens,
  });
  if (!summary) return 'failed';
  const quotes = trueQuotes([...before.quotes, ...summary.quotes], conversation.instructions, space);
  const { text, kept } = restate(run, { upTo, space, summary: summary.text, quotes });
  if (replaced - tokensIn(text) < leastGain / 2) return 'failed';
  const tokensBefore = conversation.gauge.tokens;
  chat.log.append({
    type: 'context.compacted',
    sessionId,
    upTo,
    tokensBefore,
    text,
    summary: summary.text,
    quotes,
    kept,
  });
  await atSessionStart(run, 'compact');
  return 'done';
}

function recentTokens(space: number): number {
  return Math.min(MOST_RECENT_TOKENS, space * RECENT_SHARE);
}

/** The model's last reply, after which comes what it has yet to read. */
function startOfLastStep(messages: Message[]): number {
  return Math.max(
    0,
    messages.findLastIndex(({ role }) => role === 'assistant'),
  );
}

/** Where the longest tail of this size begins, without parting a call from its result. */
function startOfTail(messages: Message[], tokens: number): number {
  let start = messages.length;
  let size = 0;
  for (const [index, message] of [...messages.entries()].reverse()) {
    size += tokensOf(message);
    if (size > tokens) break;
    if (message.role === 'assistant' || message.parts[0]?.type === 'text') start = index;
  }
  return start;
}
