import type { Draft } from '../protocol/chips';
import { newId } from '../protocol/ids';
import type { RunResult } from './agent/run';
import { failureOf, Problem } from './problem';
import type { ChatLog } from './session/log';

const MOST_QUEUED = 20;

interface Sender {
  send(text: string, chips: Draft['chips']): Promise<unknown>;
  finished(): Promise<RunResult>;
}

/** Messages that wait for the work to end. After a failure, a stop or a reload they wait for the user instead. */
export class Queue {
  private isDraining = false;

  constructor(
    private readonly log: ChatLog,
    private readonly chat: Sender,
  ) {}

  async add({ text, chips }: Draft): Promise<void> {
    const { log } = this;
    if (log.state.queued.size >= MOST_QUEUED)
      throw new Problem(`${MOST_QUEUED} messages are queued already. Remove one, or wait.`);
    await log.hold(() => log.append({ type: 'queue.added', id: newId('message'), text, chips }));
    void this.drain();
  }

  /** Gives the message, unless it has been sent meanwhile. */
  async remove(id: string): Promise<Draft | undefined> {
    const { log } = this;
    return log.hold(() => {
      const draft = log.state.queued.get(id);
      if (draft) log.append({ type: 'queue.removed', id });
      return draft;
    });
  }

  async sendNow(id: string): Promise<void> {
    await this.send(id);
    void this.drain();
  }

  private send(id: string): Promise<void> {
    const { log } = this;
    return log.hold(async () => {
      const requests = log.state.requests.length;
      const draft = await this.remove(id);
      if (!draft) return;
      try {
        await this.chat.send(draft.text, draft.chips);
      } catch (error) {
        if (log.state.requests.length === requests) log.append({ type: 'queue.added', id, ...draft });
        throw error;
      }
    });
  }

  private async drain(): Promise<void> {
    const { log } = this;
    if (this.isDraining) return;
    this.isDraining = true;
    try {
      while ((await this.chat.finished()).outcome === 'completed') {
        const [next] = log.state.queued.keys();
        if (!next) break;
        await this.send(next);
      }
    } catch (error) {
      // Nobody waits for this, so the transcript tells of it, if the log can still be written.
      await log
        .hold(() => log.append({ type: 'notice', sessionId: log.state.id, level: 'warning', ...failureOf(error) }))
        .catch(() => {});
    } finally {
      this.isDraining = false;
    }
  }
}
