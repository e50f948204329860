import type { Usage } from '../../protocol/replies';
import { tokensSent } from '../../protocol/spending';
import type { Message } from '../ports/models';

/** Counted in UTF-8 bytes, this holds roughly for code, for prose, and for scripts of a token a character. */
export const BYTES_PER_TOKEN = 3.5;
const TOKENS_PER_PART = 12;
const TOKENS_PER_ATTACHMENT = 1600;

/** How far a provider's count is believed. Some leave out what they had cached, and some count nothing. */
const LOWEST_SCALE = 0.5;
const HIGHEST_SCALE = 2;

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);
}

const estimates = new WeakMap<Message, number>();

export function tokensOf(message: Message): number {
  let tokens = estimates.get(message);
  if (tokens === undefined) {
    tokens = 0;
    for (const part of message.role === 'user' ? message.parts : message.blocks) {
      tokens += TOKENS_PER_PART + tokensIn(part.type === 'call' ? (JSON.stringify(part.input) ?? '') : part.text);
      if ('attachment' in part && part.attachment) tokens += TOKENS_PER_ATTACHMENT;
    }
    estimates.set(message, tokens);
  }
  return tokens;
}

export function tokensOfAll(messages: readonly Message[]): number {
  return messages.reduce((sum, message) => sum + tokensOf(message), 0);
}

/** The size of the next request: what the provider counted in the last one, and an estimate of what came since. */
export class Gauge {
  /** The provider's tokens for each estimated one. */
  scale = 1;
  private estimate = 0;
  private counted = { tokens: 0, estimate: 0 };

  get tokens(): number {
    return Math.round(this.counted.tokens + (this.estimate - this.counted.estimate) * this.scale);
  }

  add(estimate: number): void {
    this.estimate += estimate;
  }

  /** For a conversation that was not extended but changed. */
  restart(estimate: number): void {
    this.estimate = estimate;
    this.counted = { tokens: 0, estimate: 0 };
  }

  /** Takes in what the provider counted for all that has been added so far. */
  correct(usage: Usage): void {
    const tokens = tokensSent(usage);
    if (!this.estimate || tokens < this.estimate * LOWEST_SCALE) return;
    this.counted = { tokens, estimate: this.estimate };
    this.scale = Math.min(HIGHEST_SCALE, tokens / this.estimate);
  }
}
