const TICK_MS = 1000;
/** A longer gap between two ticks was sleep, which some systems' clocks count and others do not. */
const LONGEST_TICK_MS = 5000;

/** Counts the time during which at least one piece of work is under way. */
export class Stopwatch {
  private counted = 0;
  private working = 0;
  private lastTick = 0;
  private timer?: NodeJS.Timeout;

  constructor(private readonly now: () => number = () => process.uptime() * 1000) {}

  elapsedMs(): number {
    this.tick();
    return this.counted;
  }

  start(): void {
    this.tick();
    if (this.working++ === 0) this.timer = setInterval(() => this.tick(), TICK_MS).unref();
  }

  stop(): void {
    this.tick();
    if (--this.working === 0) clearInterval(this.timer);
  }

  private tick(): void {
    const now = this.now();
    if (this.working > 0) this.counted += Math.min(now - this.lastTick, LONGEST_TICK_MS);
    this.lastTick = now;
  }
}
