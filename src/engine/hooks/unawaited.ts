import { Stop, untilSettled } from '../stopping';

/** Long enough for a notification at the end of `tutti run`. */
const GRACE_MS = 2000;

/** Owns the hooks that nothing waits for. They outlive their agent's run, but not the host. */
export class UnawaitedHooks {
  private readonly running = new Map<AbortController, Promise<unknown>>();

  start(hook: (signal: AbortSignal) => Promise<unknown>): void {
    const controller = new AbortController();
    const forget = (): boolean => this.running.delete(controller);
    this.running.set(controller, hook(controller.signal).then(forget, forget));
  }

  async close(): Promise<void> {
    const all = Promise.all(this.running.values());
    await untilSettled(all, AbortSignal.timeout(GRACE_MS));
    for (const controller of this.running.keys()) controller.abort(new Stop('interrupted'));
    await all;
  }
}
