/** The reason of a run's signal. `interrupted` means that the host is closing, not that the user said stop. */
export class Stop extends Error {
  constructor(readonly outcome: 'cancelled' | 'interrupted') {
    super(outcome === 'cancelled' ? 'The user stopped the run.' : 'The run was interrupted.');
  }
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
  const controller = new AbortController();
  const follow = (): void => controller.abort(parent.reason);
  const timer = setTimeout(() => controller.abort(new TimeLimit()), milliseconds);
  parent.addEventListener('abort', follow);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    parent.removeEventListener('abort', follow);
  }
}
