import { count } from '../../protocol/count';
import type { Budget, Settings } from '../../protocol/settings';
import { Measure } from '../../protocol/team';
import type { Approvals } from '../permissions/approvals';
import { Problem } from '../problem';
import type { ChatLog } from '../session/log';
import { untilSettled } from '../stopping';
import { Stopwatch } from './stopwatch';

type Amounts = Record<Measure, number>;

const CHAT_BUDGET: Amounts = { steps: 2000, tokens: 200_000_000, dollars: 25, minutes: 240 };
const AGENT_BUDGET: Amounts = { steps: 400, tokens: 50_000_000, dollars: 10, minutes: 90 };

/** As much of one agent's run as its budget needs. */
export interface Spender {
  sessionId: string;
  role: { name: string; budget?: Budget };
  signal: AbortSignal;
  stopwatch: Stopwatch;
  /** What it had spent when the user last let it go on. */
  renewedAt: Partial<Amounts>;
}

export class OutOfBudget extends Problem {}

interface Reached {
  whose: 'chat' | 'agent';
  measure: Measure;
  limit: number;
  spent: number;
}

/** Keeps a chat, and each run in it, within what it may spend. Reaching a budget pauses and asks. */
export class Budgets {
  private readonly stopwatch = new Stopwatch();
  /** What earlier hosts, and others since, have worked on this chat. */
  private workedElsewhere = 0;
  private inFlight = 0;
  /** One question about the chat's budget serves every agent that reaches it. */
  private asking?: Promise<void>;
  /** Once the answer is no, every agent ends at its next request, until the user writes again. */
  private halt?: { requestId: string | undefined; problem: OutOfBudget };

  constructor(
    private readonly log: ChatLog,
    private readonly approvals: Approvals,
    private readonly settings: () => Settings,
  ) {}

  workedMs(): number {
    const here = this.stopwatch.elapsedMs();
    this.workedElsewhere = Math.max(this.workedElsewhere, this.log.state.workedMs - here);
    return Math.round(this.workedElsewhere + here);
  }

  /** Whether the run may make a request now. */
  allow(spender: Spender): boolean {
    return !this.halted() && !this.reached(spender);
  }

  /** Resolves when the run may make a request, or throws `OutOfBudget`. */
  async clear(spender: Spender): Promise<void> {
    for (;;) {
      spender.signal.throwIfAborted();
      const halted = this.halted();
      if (halted) throw halted;
      const reached = this.reached(spender);
      if (!reached) return;
      if (reached.whose === 'agent') await this.ask(spender, reached);
      else if (this.asking) await untilSettled(this.asking, spender.signal);
      else {
        this.asking = this.ask(spender, reached).finally(() => {
          this.asking = undefined;
        });
        await this.asking;
      }
    }
  }

  /** A model request: it counts as a step from the moment that it is sent. */
  async spend<Result>(spender: Spender, request: () => Promise<Result>): Promise<Result> {
    this.inFlight++;
    try {
      return await this.work(spender, request);
    } finally {
      this.inFlight--;
    }
  }

  /** Only time spent in here counts, so waiting for the user or for a slot never does. */
  async work<Result>({ stopwatch }: Pick<Spender, 'stopwatch'>, work: () => Promise<Result>): Promise<Result> {
    const watches = [stopwatch, this.stopwatch];
    for (const watch of watches) watch.start();
    try {
      return await work();
    } finally {
      for (const watch of watches) watch.stop();
    }
  }

  private halted(): OutOfBudget | undefined {
    return this.halt?.requestId === this.log.state.requests.at(-1) ? this.halt?.problem : undefined;
  }

  private reached({ sessionId, role, stopwatch, renewedAt }: Spender): Reached | undefined {
    const { state } = this.log;
    const { chat, agent } = this.settings().budgets;
    const ofChat = { ...state.spent, steps: state.spent.steps + this.inFlight, minutes: this.workedMs() / 60_000 };
    const ofRun = { ...state.session(sessionId).spent, minutes: stopwatch.elapsedMs() / 60_000 };
    const find = (
      whose: Reached['whose'],
      limits: Amounts,
      spent: Amounts,
      from: Partial<Amounts>,
    ): Reached | undefined => {
      const measure = Measure.options.find((each) => spent[each] - (from[each] ?? 0) >= limits[each]);
      return measure && { whose, measure, limit: limits[measure], spent: spent[measure] };
    };
    return (
      find('chat', { ...CHAT_BUDGET, ...chat }, ofChat, state.renewedAt) ??
      find('agent', { ...AGENT_BUDGET, ...agent, ...role.budget }, ofRun, renewedAt)
    );
  }

  private async ask(spender: Spender, { whose, measure, limit, spent }: Reached): Promise<void> {
    const { sessionId, role, signal } = spender;
    const amount = measure === 'dollars' ? `$${limit}` : count(limit, measure.slice(0, -1));
    const subject = `${whose === 'chat' ? 'This chat' : `The ${role.name}`} has reached its budget of ${amount}.`;
    const answer = await this.approvals.askInPerson(
      { sessionId, kind: 'budget', subject, reason: `Allow another ${amount}?` },
      signal,
    );
    if (answer?.allowed) {
      if (whose === 'chat') this.log.append({ type: 'budget.renewed', measure, spent });
      else spender.renewedAt[measure] = spent;
      return;
    }
    const problem = new OutOfBudget(
      `${subject} ${answer ? 'The user did not extend it.' : `Raise budgets.${whose}.${measure} to go on.`}`,
    );
    // With nobody watching, a lead could spend an agent's budget again and again on new agents.
    if (whose === 'chat' || !answer) this.halt = { requestId: this.log.state.requests.at(-1), problem };
    throw problem;
  }
}
