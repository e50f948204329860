import { providerOf } from '../../protocol/models';
import type { Settings } from '../../protocol/settings';

const REQUESTS_AT_ONCE = 5;

/** Within one plan, the request with the highest rank goes first. */
export interface Precedence {
  planId: string;
  rank: number;
}

interface Waiter {
  model: string;
  precedence?: Precedence;
  admit(): void;
}

/** The slots at each model and provider, for all the chats of a host, handed out in order of arrival. */
export class Gate {
  private readonly active = new Map<string, number>();
  private readonly waiting: Waiter[] = [];
  private readonly pauses = new Map<string, number>();
  private isDispatching = false;

  constructor(private readonly limits: () => Settings['concurrency']) {}

  /** The requests that are under way or waiting at this model. */
  load(model: string): number {
    return (this.active.get(model) ?? 0) + this.waiting.filter((waiter) => waiter.model === model).length;
  }

  hasFreeSlot(model: string): boolean {
    return (
      this.hasRoom(model) &&
      !this.waiting.some((waiter) => providerOf(waiter.model) === providerOf(model) && this.hasRoom(waiter.model))
    );
  }

  /** Gives a function that frees the slot. It is held for one request, so a parent that waits holds none. */
  async enter(
    model: string,
    signal: AbortSignal,
    precedence: Precedence | undefined,
    onWait: () => void,
  ): Promise<() => void> {
    signal.throwIfAborted();
    if (this.hasFreeSlot(model)) this.count(model, 1);
    else {
      onWait();
      await this.wait(model, signal, precedence);
    }
    return () => {
      this.count(model, -1);
      this.dispatchSoon();
    };
  }

  /** Holds back every request to this model's provider until the wait is over, however it ends. */
  async pauseDuring(model: string, wait: Promise<void>): Promise<void> {
    const provider = providerOf(model);
    this.pauses.set(provider, (this.pauses.get(provider) ?? 0) + 1);
    try {
      await wait;
    } finally {
      this.pauses.set(provider, (this.pauses.get(provider) ?? 0) - 1);
      this.dispatchSoon();
    }
  }

  private hasRoom(model: string): boolean {
    const limits = this.limits();
    const provider = providerOf(model);
    if (this.pauses.get(provider)) return false;
    const ofModel = limits[model] ?? limits[provider] ?? limits.default ?? REQUESTS_AT_ONCE;
    return (this.active.get(model) ?? 0) < ofModel && (this.active.get(provider) ?? 0) < (limits[provider] ?? Infinity);
  }

  private count(model: string, change: 1 | -1): void {
    for (const key of [model, providerOf(model)]) this.active.set(key, (this.active.get(key) ?? 0) + change);
  }

  private wait(model: string, signal: AbortSignal, precedence?: Precedence): Promise<void> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const leave = (): void => {
        this.waiting.splice(this.waiting.indexOf(waiter), 1);
        reject(signal.reason);
      };
      const admit = (): void => {
        signal.removeEventListener('abort', leave);
        resolve();
      };
      const waiter = { model, precedence, admit };
      this.waiting.push(waiter);
      signal.addEventListener('abort', leave, { once: true });
    });
  }

  /** A moment later, so that the next step of a plan's longest path is in the queue when the slot is handed on. */
  private dispatchSoon(): void {
    if (this.isDispatching || !this.waiting.length) return;
    this.isDispatching = true;
    setImmediate(() => {
      this.isDispatching = false;
      for (let next = this.nextWaiter(); next; next = this.nextWaiter()) {
        this.waiting.splice(this.waiting.indexOf(next), 1);
        this.count(next.model, 1);
        next.admit();
      }
    });
  }

  private nextWaiter(): Waiter | undefined {
    const [first, ...others] = this.waiting.filter(({ model }) => this.hasRoom(model));
    const planId = first?.precedence?.planId;
    if (!first || !planId) return first;
    const rankOf = ({ precedence }: Waiter): number => (precedence?.planId === planId ? precedence.rank : -1);
    return others.reduce((best, waiter) => (rankOf(waiter) > rankOf(best) ? waiter : best), first);
  }
}
