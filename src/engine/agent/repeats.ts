import { createHash } from 'node:crypto';
import type { EventOf } from '../../protocol/events';
import type { Call } from '../../protocol/replies';

const TIMES = 3;
const LONGEST_CYCLE = 4;
/** The product's own ids, and a receipt's tokens and cost, which differ even when nothing else does. */
const NEW_EACH_TIME = /task_id: [\w-]+|\b(message|plan)_[a-z\d]{14}\b|, [\d,]+ tokens?, (\$[\d.]+|price unknown)\)/g;

/** Notices an agent that makes the same call, or the same short cycle of calls, and keeps getting the same result. */
export class Repeats {
  private calls: string[] = [];
  /** One reply may hold more calls than the longest cycle. */
  private replies: string[] = [];

  /** Takes in a reply's calls, and gives whether they leave the agent in a loop. */
  after(calls: Call[], results: EventOf<'tool.finished'>[]): boolean {
    if (!calls.length) return false;
    const made = calls.map(({ id, name, input }) => {
      const result = results.find(({ callId }) => callId === id)?.text.replace(NEW_EACH_TIME, '');
      return createHash('sha1')
        .update(JSON.stringify([name, input, result]))
        .digest('base64');
    });
    this.calls = [...this.calls, ...made].slice(-TIMES * LONGEST_CYCLE);
    this.replies = [...this.replies, made.toSorted().join()].slice(-TIMES * LONGEST_CYCLE);
    return endsInCycle(this.calls) || endsInCycle(this.replies);
  }
}

function endsInCycle(steps: string[]): boolean {
  for (let length = 1; length * TIMES <= steps.length; length++) {
    const tail = steps.slice(-length * TIMES);
    if (tail.every((step, index) => step === tail[index % length])) return true;
  }
  return false;
}
