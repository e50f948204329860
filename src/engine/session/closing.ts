import type { ChatEvent } from '../../protocol/events';
import { NO_USAGE } from '../../protocol/replies';
import { together } from '../../protocol/spending';
import type { Closing } from '../../protocol/view';

const MOST_CHECKS = 3;

/** Adds up what really happens between a request and the moment when no agent is at work any more. */
export class Closings {
  private readonly running = new Set<string>();
  private readonly tasks = new Set<string>();
  private closing: Closing | undefined;
  private workedMs = 0;

  get isAtWork(): boolean {
    return this.running.size + this.tasks.size > 0;
  }

  /** Gives the summary if this event ends the work. A result that wakes the lead later adds to the same one. */
  apply(event: ChatEvent): Closing | undefined {
    switch (event.type) {
      case 'inbox.posted':
        if (event.intent === 'request') this.addRequest(event.id);
        break;
      case 'chat.rewound':
        this.closing = undefined;
        break;
      case 'run.started':
        this.running.add(event.sessionId);
        break;
      case 'task.started':
        this.tasks.add(event.sessionId);
        break;
      case 'reply':
      case 'usage.added':
        this.pay(event);
        break;
      case 'tool.finished':
        if (event.detail?.kind === 'command') this.ran(event.detail);
        else if (event.detail?.kind === 'edit' && event.status === 'done') this.update({ checks: [], edited: true });
        break;
      case 'check.ended':
        this.ran(event);
        break;
      case 'run.ended': {
        const { workedMs = this.workedMs } = event;
        this.update({ workedMs: (this.closing?.workedMs ?? 0) + Math.max(0, workedMs - this.workedMs) });
        this.workedMs = workedMs;
        this.running.delete(event.sessionId);
        return this.isAtWork ? undefined : this.closing;
      }
      case 'task.ended':
        this.tasks.delete(event.sessionId);
        this.running.delete(event.sessionId);
        return this.isAtWork ? undefined : this.closing;
    }
    return undefined;
  }

  private addRequest(id: string): void {
    if (this.closing && this.isAtWork) this.update({ requestIds: [...this.closing.requestIds, id] });
    else this.closing = { requestIds: [id], edited: false, checks: [], workedMs: 0, usage: NO_USAGE, cost: 0 };
  }

  private pay(event: Extract<ChatEvent, { type: 'reply' | 'usage.added' }>): void {
    if (this.closing) this.update(together(this.closing, event));
  }

  private ran({ command, exitCode }: Closing['checks'][number]): void {
    const others = this.closing?.checks.filter((check) => check.command !== command) ?? [];
    this.update({ checks: [...others, { command, exitCode }].slice(-MOST_CHECKS) });
  }

  private update(change: Partial<Closing>): void {
    this.closing &&= { ...this.closing, ...change };
  }
}
