const REQUESTS_AT_ONCE = 5;

interface Lane {
  active: number;
  waiting: (() => void)[];
}

/** Every model request passes here. Each model has a few slots, handed out in order of arrival. */
export class Gate {
  private readonly lanes = new Map<string, Lane>();

  /** The slot is held for the request alone, so a parent that waits for its children holds none. */
  async pass<Result>(model: string, signal: AbortSignal, request: () => Promise<Result>): Promise<Result> {
    signal.throwIfAborted();
    const lane = this.lanes.get(model) ?? { active: 0, waiting: [] };
    this.lanes.set(model, lane);
    if (lane.active < REQUESTS_AT_ONCE) lane.active++;
    else await waitForSlot(lane, signal);
    try {
      return await request();
    } finally {
      const next = lane.waiting.shift();
      if (next) next();
      else lane.active--;
    }
  }
}

function waitForSlot(lane: Lane, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    const enter = (): void => {
      signal.removeEventListener('abort', leave);
      resolve();
    };
    const leave = (): void => {
      lane.waiting.splice(lane.waiting.indexOf(enter), 1);
      reject(signal.reason);
    };
    lane.waiting.push(enter);
    signal.addEventListener('abort', leave, { once: true });
  });
}
