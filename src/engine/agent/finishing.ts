import type { Outcome } from '../../protocol/events';
import type { Todo } from '../../protocol/team';
import { Problem } from '../problem';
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
    return depth === 0 ? this.outcomeOfTodos() : this.outcomeOfReport();
  }

  /** A parent is never told that a child completed when there is nothing to read. */
  private outcomeOfReport(): Outcome | undefined {
    const { chat, sessionId } = this.run;
    // An empty reply is left out of the conversation.
    if (chat.log.state.session(sessionId).conversation.history.at(-1)?.role === 'assistant') return 'completed';
    if (this.nudges++) throw new Problem('It ended without a report, even when asked for one.');
    chat.log.note(sessionId, 'Your reply was empty. Carry on, or report what you did and found.');
    return undefined;
  }

  /** A nudge needs progress since the last one, so an item that only a person can do ends the run. */
  private outcomeOfTodos(): Outcome | undefined {
    const { log } = this.run.chat;
    const { todos } = log.state;
    // A list that an earlier request left does not hold up this one.
    const latest = log.events.findLast(
      (event) => event.type === 'todos.set' || (event.type === 'inbox.posted' && event.intent === 'request'),
    );
    if (todos === this.todosAtStart && latest?.type !== 'todos.set') return 'completed';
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
