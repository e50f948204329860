import { Problem } from '../../engine/problem';
import { MEGABYTE } from '../../protocol/settings';
import type { Home } from './home';
import { measureStorage, tidySnapshots } from './usage';

/** Counting every file would compete with the start of a run. */
const MEASURE_AFTER_MS = 3000;

/** Keeps the home folder under its quota: what was there at the last count, and what this process has added. */
export class Quota {
  private used = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly home: Home,
    private readonly limitMb: () => number,
  ) {}

  /** Throws, before the bytes are written, if they would not fit. */
  charge(bytes: number): void {
    this.timer ??= setTimeout(() => this.recount().catch(() => {}), MEASURE_AFTER_MS).unref();
    if (this.used + bytes > this.limitMb() * MEGABYTE) {
      // Someone may have cleaned up by the next try.
      this.timer.refresh();
      throw new Problem(
        `Tutti's storage would pass its quota of ${this.limitMb()} MB. ` +
          'Run "Tutti: Clean Up Storage" or `tutti storage`, or raise storageQuotaMb.',
        'cleanUp',
      );
    }
    this.used += bytes;
  }

  /** Also clears away leftovers, and idle snapshots if room is short. It takes nothing that a chat needs. */
  async recount(): Promise<void> {
    await tidySnapshots(this.home, false);
    this.used = (await measureStorage(this.home)).totalBytes;
    if (this.used < this.limitMb() * MEGABYTE * 0.9) return;
    await tidySnapshots(this.home, true);
    this.used = (await measureStorage(this.home)).totalBytes;
  }
}
