import type { ProviderSettings } from '../../protocol/models';
import { ModelProblem } from '../problem';

const REMOTE = { firstTokenSeconds: 120, idleSeconds: 300 };
/** A local model may have to be loaded first, and Ollama says nothing while it writes a tool call. */
const LOCAL = { firstTokenSeconds: 600, idleSeconds: 600 };
/** A longer wait for the first token is shown. */
const USUAL_WAIT_MS = 5000;

interface Watched {
  provider: string;
  model: string;
  isLocal: boolean;
  own: ProviderSettings | undefined;
  /** The reply is slow to begin, and will be given up at this time. */
  onSlow(until: number): void;
}

/** Ends a request whose reply does not begin, or falls silent. A server's pings are no sign of life. */
export class Patience {
  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;
  private timer: NodeJS.Timeout;
  private readonly slow: NodeJS.Timeout;
  private hasBegun = false;
  private readonly stop = (): void => this.controller.abort(this.outer.reason);

  constructor(
    private readonly watched: Watched,
    private readonly outer: AbortSignal,
  ) {
    outer.throwIfAborted();
    outer.addEventListener('abort', this.stop);
    const until = Date.now() + this.secondsOf('firstTokenSeconds') * 1000;
    this.timer = this.giveUpAfter('firstTokenSeconds', 'did not begin to answer within');
    this.slow = setTimeout(() => watched.onSlow(until), USUAL_WAIT_MS);
  }

  heard(): void {
    if (this.hasBegun) {
      this.timer.refresh();
      return;
    }
    this.hasBegun = true;
    clearTimeout(this.slow);
    clearTimeout(this.timer);
    this.timer = this.giveUpAfter('idleSeconds', 'fell silent for');
  }

  end(): void {
    clearTimeout(this.slow);
    clearTimeout(this.timer);
    this.outer.removeEventListener('abort', this.stop);
  }

  private secondsOf(limit: keyof typeof REMOTE): number {
    return this.watched.own?.[limit] ?? (this.watched.isLocal ? LOCAL : REMOTE)[limit];
  }

  private giveUpAfter(limit: keyof typeof REMOTE, words: string): NodeJS.Timeout {
    const { provider, model } = this.watched;
    const seconds = this.secondsOf(limit);
    const message = `${model} ${words} ${seconds} s (providers.${provider}.${limit}).`;
    return setTimeout(() => this.controller.abort(new ModelProblem('silent', message, 'retry')), seconds * 1000);
  }
}
