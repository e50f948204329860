import { setMaxListeners } from 'node:events';

/** The reason of a run's signal. `interrupted` means that the host is closing, not that someone said stop. */
export class Stop extends Error {
  constructor(
    readonly outcome: 'cancelled' | 'interrupted',
    message = outcome === 'cancelled' ? 'The user stopped the run.' : 'The run was interrupted.',
  ) {
    super(message);
  }
}

/** A controller that also ends when its parent does. `release` lets go of the parent. */
export function following(parent: AbortSignal): { controller: AbortController; release(): void } {
  const controller = new AbortController();
  // Every request, command and question under it listens to one signal.
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(parent.reason);
  if (parent.aborted) follow();
  parent.addEventListener('abort', follow);
  return { controller, release: () => parent.removeEventListener('abort', follow) };
}

/** Waits for someone else's work, however that ends, but no longer than the signal lasts. */
export function untilSettled(work: Promise<unknown>, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      signal.removeEventListener('abort', done);
      resolve();
    };
    signal.addEventListener('abort', done);
    if (signal.aborted) done();
    work.then(done, done);
  });
}

export function wasInterrupted(signal: AbortSignal): boolean {
  return signal.reason instanceof Stop && signal.reason.outcome === 'interrupted';
}

export class TimeLimit extends Error {}

/** Runs `work` with a signal that also ends, with a `TimeLimit`, after this long. */
export async function withTimeLimit<Result>(
  milliseconds: number,
  parent: AbortSignal,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  parent.throwIfAborted();
  const { controller, release } = following(parent);
  const timer = setTimeout(() => controller.abort(new TimeLimit()), milliseconds);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    release();
  }
}
