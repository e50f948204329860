import type { Outcome } from '../../protocol/events';
import type { Todo } from '../../protocol/team';
import { listOf } from '../wording';
import type { Run } from './run';

const MOST_NUDGES = 10;

/** Decides what it means when an agent replies without a tool call. */
export class Finishing {
  private readonly todosAtStart: Todo[];
  private progress: number;
  private nudges = 0;

  constructor(private readonly run: Run) {
    this.todosAtStart = run.chat.log.state.todos;
    this.progress = this.progressNow();
  }

  /** Gives how the run ends, or nothing if the agent has more to read. */
  async outcome(): Promise<Outcome | undefined> {
    const { chat, sessionId, depth, signal } = this.run;
    const { log } = chat;
    if (log.state.session(sessionId).hasMail) return undefined;
    if (log.state.openTasksOf(sessionId).length) {
      // The lead rests, and is woken by each result. A child's report must wait for them.
      if (depth === 0) return 'completed';
      await log.next(() => log.state.session(sessionId).hasMail, signal);
      return undefined;
    }
    return depth === 0 ? this.outcomeOfTodos() : 'completed';
  }

  /** A nudge needs progress since the last one, so an item that only a person can do ends the run. */
  private outcomeOfTodos(): Outcome | undefined {
    const { log } = this.run.chat;
    const { todos } = log.state;
    if (todos === this.todosAtStart) return 'completed';
    const open = todos.filter(({ status }) => status === 'pending' || status === 'active');
    const progress = this.progressNow();
    if (open.length && (this.nudges === 0 || progress > this.progress) && this.nudges < MOST_NUDGES) {
      this.progress = progress;
      this.nudges++;
      const items = listOf(open.map(({ text }) => `"${text}"`));
      log.note(this.run.sessionId, `Still open: ${items}. Carry on, or mark each as done or blocked and say why.`);
      return undefined;
    }
    return todos.every(({ status }) => status === 'done') ? 'completed' : 'blocked';
  }

  private progressNow(): number {
    const { todos, journal } = this.run.chat.log.state;
    return todos.filter(({ status }) => status === 'done').length + journal.changes.length;
  }
}
