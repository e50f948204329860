import { createHash } from 'node:crypto';
import type { EventOf } from '../../protocol/events';
import type { Call } from '../../protocol/replies';

const TIMES = 3;
const LONGEST_CYCLE = 4;

/** Notices an agent that makes the same call, or the same short cycle of calls, and keeps getting the same result. */
export class Repeats {
  private recent: string[] = [];

  /** Takes in a reply's calls, and gives whether they leave the agent in a loop. */
  after(calls: Call[], results: EventOf<'tool.finished'>[]): boolean {
    for (const { id, name, input } of calls) {
      const { text = '', detail } = results.find(({ callId }) => callId === id) ?? {};
      // A receipt names a new task each time.
      const result = detail?.kind === 'task' ? text.slice(0, text.lastIndexOf('<tutti>')) : text;
      this.recent.push(
        createHash('sha1')
          .update(JSON.stringify([name, input, result]))
          .digest('base64'),
      );
    }
    this.recent = this.recent.slice(-TIMES * LONGEST_CYCLE);
    return calls.length > 0 && endsInCycle(this.recent);
  }
}

function endsInCycle(steps: string[]): boolean {
  for (let length = 1; length * TIMES <= steps.length; length++) {
    const tail = steps.slice(-length * TIMES);
    if (tail.every((step, index) => step === tail[index % length])) return true;
  }
  return false;
}
