import type { Rights } from '../../protocol/settings';
import type { ChatLog } from '../session/log';

/** As much of an agent's seat as counts here. */
interface Seat {
  chat: { log: ChatLog };
  sessionId: string;
  role: { name: string };
  depth: number;
  rights: Rights;
  area: { isPrivate: boolean };
}

/**
 * The agents that may be changing files now, in any chat of a host. A git command that rewrites the whole tree, such as
 * a switch of branch, waits here until its agent is `alone`.
 */
export class Writers {
  private readonly working = new Set<Seat>();
  private readonly waiting = new Map<Seat, () => void>();

  /** For a child, `work` includes the landing of what it wrote. */
  async during<Result>(seat: Seat, work: () => Promise<Result>): Promise<Result> {
    if (seat.rights === 'write') this.working.add(seat);
    try {
      return await work();
    } finally {
      this.working.delete(seat);
      for (const look of this.waiting.values()) look();
    }
  }

  /** Those who would see the files change under them if this agent rewrote its work area. */
  beside(seat: Seat): Seat[] {
    const isAbove = (upper: Seat, lower: Seat): boolean =>
      upper.chat === lower.chat && upper.chat.log.state.family(upper.sessionId).has(lower.sessionId);
    // Whoever waits, or waits for one who does, is not at work. Counting them would have two wait for each other.
    const idle = [seat, ...this.waiting.keys()];
    return [...this.working].filter(
      (other) =>
        (!seat.area.isPrivate || isAbove(seat, other)) &&
        (other.depth > 0 || hasWritten(other)) &&
        !idle.some((one) => isAbove(other, one)),
    );
  }

  /** Resolves once nobody is `beside` this agent, or the signal ends. */
  async alone(seat: Seat, signal: AbortSignal): Promise<void> {
    let look = (): void => {};
    await new Promise<void>((resolve) => {
      look = (): void => {
        if (signal.aborted || !this.beside(seat).length) resolve();
      };
      signal.addEventListener('abort', look);
      this.waiting.set(seat, look);
      look();
    });
    signal.removeEventListener('abort', look);
    this.waiting.delete(seat);
  }
}

/** A lead counts only once it has changed something for this request, since it may just be answering a question. */
function hasWritten({ chat }: Seat): boolean {
  const { journal, requestId } = chat.log.state;
  return journal.changes.at(-1)?.requestId === requestId;
}
