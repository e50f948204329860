import { count } from '../../protocol/count';
import type { Reply } from '../../protocol/replies';
import type { Run } from '../agent/run';
import { Overflow, Problem, WindowShrank } from '../problem';
import type { Session } from '../session/session';
import { RuleFeed } from '../setup/rule-feed';
import { compact, type Occasion, prune, type Sizes } from './compaction';
import { dropAttachments } from './epoch';
import { shareNotes } from './notes';
import { tokensIn } from './tokens';

const LARGEST_RESERVE_SHARE = 0.5;
const MOST_FAILURES = 2;
/** Less than this beside the system prompt and the tools, and an agent cannot read one small file. */
const LEAST_SPACE_TOKENS = 1000;

/** Keeps one run's requests within its model's context window. */
export class Room {
  private readonly session: Session;
  private readonly rules: RuleFeed;
  private failures = 0;
  /** Overflows since the last reply that fitted. */
  private overflows = 0;
  private mustShrink = false;
  private otherLimit?: string;
  /** A provider that refuses a request knows its window better than any table. */
  private refused?: { model: string; tokens: number };

  constructor(private readonly run: Run) {
    this.session = run.chat.log.state.session(run.sessionId);
    this.rules = new RuleFeed(run);
  }

  /** Makes room and then the request, and again if the provider finds it too long. */
  async reply(request: () => Promise<Reply>): Promise<Reply> {
    for (;;) {
      shareNotes(this.run);
      await this.rules.share();
      await this.compactIfAsked();
      await this.makeRoom();
      try {
        const reply = await request();
        this.overflows = 0;
        this.otherLimit = undefined;
        return reply;
      } catch (error) {
        if (error instanceof Overflow) this.noteOverflow(error);
        else if (!(error instanceof WindowShrank)) throw error;
      }
    }
  }

  /** Gives whether the user had asked. */
  async compactIfAsked(): Promise<boolean> {
    const focus = this.session.compactionAsked;
    if (focus === undefined) return false;
    const { chat, sessionId } = this.run;
    const result = await compact(this.run, this.sizes(), { trigger: 'asked', focus });
    if (result === 'done') return true;
    const why =
      result === 'failed' ? 'the model wrote no summary that was shorter' : 'a summary would free next to nothing';
    chat.log.append({ type: 'context.unchanged', sessionId, message: `The chat was not compacted: ${why}.` });
    return true;
  }

  private noteOverflow({ limit }: Overflow): void {
    this.otherLimit = limit;
    this.overflows++;
    this.mustShrink = true;
    const { conversation } = this.session;
    // With an image or a PDF in it, the refused request's size is not known, and teaches nothing.
    if (!conversation.hasAttachments()) this.refused = { model: this.run.model, tokens: conversation.gauge.tokens };
  }

  private async makeRoom(): Promise<void> {
    const { run, session, mustShrink } = this;
    const { log, host } = run.chat;
    const { conversation } = session;
    const sizes = this.sizes();
    const waiting = session.inbox.reduce((sum, { text }) => sum + tokensIn(text), 0);
    const used = conversation.gauge.tokens / conversation.gauge.scale;
    if (!mustShrink && used + waiting <= conversation.fixedTokens + sizes.space) return;

    this.mustShrink = false;
    if (session.inbox.length) log.append({ type: 'inbox.delivered', sessionId: run.sessionId });
    if (!host.ports.settings().context.autoCompact) {
      if (mustShrink) throw this.doesNotFit('Compaction is switched off (context.autoCompact).');
      return;
    }
    if (this.overflows > MOST_FAILURES) throw this.doesNotFit('Making room did not help.');
    // After a refusal the sizes here are in doubt, so the gentler way gets one try.
    if (this.overflows < MOST_FAILURES && prune(run, sizes)) return;
    if (await this.tryToCompact(sizes, { trigger: mustShrink ? 'overflow' : 'full', focus: '' })) return;
    // An image or a PDF can be far larger than any estimate of it.
    if (mustShrink && dropAttachments(run, 'They do not fit the context window.')) return;
    if (mustShrink || conversation.gauge.tokens > session.window)
      throw this.doesNotFit('Compacting it frees too little.');
  }

  private async tryToCompact(sizes: Sizes, occasion: Occasion): Promise<boolean> {
    const { chat, sessionId } = this.run;
    while (this.failures < MOST_FAILURES) {
      const result = await compact(this.run, sizes, occasion);
      if (result === 'done') this.failures = 0;
      if (result !== 'failed') return result === 'done';
      if (++this.failures < MOST_FAILURES) continue;
      const message = 'Twice the model wrote no summary that was shorter, so this run goes on without compacting.';
      chat.log.append({ type: 'context.unchanged', sessionId, message });
    }
    return false;
  }

  private sizes(): Sizes {
    const { chat, sessionId, model } = this.run;
    const { ports } = chat.host;
    const { contextWindow, maxOutputTokens } = chat.host.models.facts(model);
    if (this.session.window !== contextWindow)
      chat.log.append({ type: 'context.sized', sessionId, window: contextWindow });

    const { fixedTokens, gauge } = this.session.conversation;
    const usable = contextWindow - Math.min(maxOutputTokens, contextWindow * LARGEST_RESERVE_SHARE);
    if (usable - fixedTokens < LEAST_SPACE_TOKENS) {
      throw new Problem(
        `${model} takes ${count(contextWindow, 'token')}, and the instructions and tools alone need about ` +
          `${count(fixedTokens, 'token')}. Give it a larger window, or select another model.`,
        'selectModel',
      );
    }
    const window = Math.min(contextWindow, this.refused?.model === model ? this.refused.tokens : Infinity);
    const limit = Math.min(usable, (window * ports.settings().context.compactAtPercent) / 100);
    return {
      request: Math.min(window, usable) / gauge.scale,
      space: Math.max(LEAST_SPACE_TOKENS, limit / gauge.scale - fixedTokens),
    };
  }

  private doesNotFit(why: string): Problem {
    if (this.otherLimit)
      return new Problem(`${this.otherLimit} ${why} Raise that limit, or select another model.`, 'selectModel');
    const ways = 'Send /compact, select a model with a larger window, or start a new chat.';
    return new Problem(`This chat no longer fits the context window of ${this.run.model}. ${why} ${ways}`, 'newChat');
  }
}
