import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Scan, Snapshots } from '../../engine/ports/snapshots';
import { Shadow, type ShadowLimits } from './shadow';

/** Covers every root, and every repository nested in one, with a shadow of its own. */
export class GitSnapshots implements Snapshots {
  private readonly shadows = new Map<string, Shadow>();

  constructor(
    private readonly roots: string[],
    private readonly limits: ShadowLimits,
  ) {}

  async take(signal: AbortSignal): Promise<void> {
    await this.scan(false, signal);
  }

  async compare(): Promise<Scan> {
    // Starting git blocks for some milliseconds, so the command's result is sent to the model first.
    await nextTurn();
    return this.scan(true);
  }

  async noteIgnored(signal: AbortSignal): Promise<void> {
    for (const shadow of this.shadows.values()) await shadow.noteIgnored(signal);
  }

  dispose(): void {
    for (const shadow of this.shadows.values()) shadow.dispose();
  }

  private async scan(report: boolean, signal?: AbortSignal): Promise<Scan> {
    const scans: Scan[] = [];
    // A set is walked to its end as it grows.
    const folders = new Set(this.roots);
    for (const folder of folders) {
      const shadow = this.shadows.get(folder) ?? new Shadow(folder, this.limits);
      this.shadows.set(folder, shadow);
      // One that was nested until now gets a last scan, which finds what was deleted with it.
      const earlier = shadow.nested;
      scans.push(await shadow.scan(report, signal));
      for (const nested of [...earlier, ...shadow.nested]) folders.add(nested);
    }
    const kept = new Set(this.roots);
    for (const folder of kept) for (const nested of this.shadows.get(folder)?.nested ?? []) kept.add(nested);
    for (const [folder, shadow] of this.shadows) {
      if (kept.has(folder)) continue;
      shadow.dispose();
      this.shadows.delete(folder);
    }
    // A root inside another root is seen twice.
    const changes = new Map(scans.flatMap((scan) => scan.changes).map((change) => [change.file, change]));
    return { changes: [...changes.values()], gaps: scans.flatMap((scan) => scan.gaps) };
  }
}
