import type { JobView } from '../../protocol/shell';
import { messageOf, Problem } from '../problem';
import type { ChatLog } from '../session/log';
import { listOf } from '../wording';
import type { AgentCommand, WorkArea } from '../work-area/work-area';
import { type Ending, runInto, STOPPED } from './command';
import { CommandOutput } from './output';

const MOST_RUNNING_JOBS = 20;
const MOST_ENDED_JOBS = 10;
const JOB_TIME_LIMIT_MS = 24 * 3_600_000;
/** The parts of a command that would make a misleading name for it. */
const SHELL_WORD = /^(while|until|for|if|done|fi|cd|export|wait|exit)\b/;
const SAYS_LITTLE = /^(echo|sleep)\b/;

type JobCommand = Pick<AgentCommand, 'command' | 'cwd' | 'sessionId' | 'confined' | 'harmless'> & {
  timeoutMs?: number;
};

/** A command that no call waits for. */
export class Job {
  readonly output = new CommandOutput();
  readonly ended: Promise<void>;
  ending?: Ending;
  readonly startedAt = Date.now();
  private readonly controller = new AbortController();
  private readonly watchers = new Set<(printed: string) => void>();
  private readonly readUpTo = new Map<string, number>();

  constructor(
    readonly name: string,
    readonly asked: JobCommand,
    area: WorkArea,
    watchUntil: AbortSignal,
  ) {
    const { timeoutMs = JOB_TIME_LIMIT_MS } = asked;
    const command = { ...asked, timeoutMs, watchUntil, signal: this.controller.signal };
    this.ended = runInto(area, command, this.output, (printed) => this.tell(printed))
      .catch((error): Ending => ({ exitCode: null, text: `It could not run: ${messageOf(error)}` }))
      .then((ending) => {
        const text = this.controller.signal.aborted
          ? ending.text.replace(STOPPED, 'It is stopped, as asked.')
          : ending.text;
        this.ending = { ...ending, text };
        this.tell('');
      });
  }

  /** Tells of new output and, with an empty text, of the end. Gives a function that ends this. */
  watch(watcher: (printed: string) => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  unread(sessionId: string): string {
    return this.output.text(this.readUpTo.get(sessionId));
  }

  markRead(sessionId: string): void {
    this.readUpTo.set(sessionId, this.output.length);
  }

  stop(): Promise<void> {
    this.controller.abort();
    return this.ended;
  }

  private tell(printed: string): void {
    for (const watcher of this.watchers) watcher(printed);
  }
}

/** A chat's background commands. They end with this host, so they are not on the log; what agents were told is. */
export class Jobs {
  private readonly byName = new Map<string, Job>();
  /** The jobs that an agent is looking at, and whose end it therefore needs no message about. */
  readonly attended = new Set<Job>();

  constructor(private readonly log: ChatLog) {}

  all(): Job[] {
    return [...this.byName.values()];
  }

  running(): Job[] {
    return this.all().filter(({ ending }) => !ending);
  }

  named(name: string): Job {
    const job = this.byName.get(name);
    if (job) return job;
    const known = this.byName.size ? `There are: ${listOf([...this.byName.keys()])}.` : 'None has been started here.';
    throw new Problem(`There is no job "${name}". ${known}`);
  }

  start(area: WorkArea, command: JobCommand): Job {
    if (this.running().length >= MOST_RUNNING_JOBS)
      throw new Problem(`${MOST_RUNNING_JOBS} jobs are running. Stop one before you start another.`);
    // Once its agent rests, what changes on disk is more likely the user's work than a server's.
    const whileAtWork = new AbortController();
    const unsubscribe = this.log.subscribe((event) => {
      if (event.type === 'run.ended' && event.sessionId === command.sessionId) whileAtWork.abort();
    });
    const job = new Job(this.freeName(command.command), command, area, whileAtWork.signal);
    this.byName.set(job.name, job);
    this.announce();
    void job.ended.then(() => {
      unsubscribe();
      this.afterEnd(job);
    });
    return job;
  }

  /** Those of one agent, or all. */
  async stop(sessionId?: string): Promise<void> {
    const chosen = this.running().filter(({ asked }) => (sessionId ?? asked.sessionId) === asked.sessionId);
    await Promise.all(chosen.map((job) => job.stop()));
  }

  views(): JobView[] {
    return this.running().map(({ name, asked: { command, sessionId } }) => ({ name, command, sessionId }));
  }

  private afterEnd(job: Job): void {
    const { log } = this;
    const ended = this.all().filter(({ ending }) => ending);
    for (const { name } of ended.slice(0, -MOST_ENDED_JOBS)) this.byName.delete(name);
    this.announce();
    const { parentId, status } = log.state.session(job.asked.sessionId);
    if (this.attended.has(job) || (parentId && status !== 'running')) return;
    const text = `The job "${job.name}" is over. ${job.ending?.text}`;
    // If another window has the chat by now, the agent learns of it when it next asks.
    log.hold(() => log.note(job.asked.sessionId, text)).catch(() => {});
  }

  private announce(): void {
    this.log.emit({ type: 'jobs.changed' });
  }

  /** `npm run dev` is `npm-run-dev`. */
  private freeName(command: string): string {
    const parts = command.split(/&&|[;\n]/).map((part) => part.trim().replace(/^(do|then|else)\s+/, ''));
    const programs = parts.filter((part) => part && !SHELL_WORD.test(part));
    const last = programs.findLast((part) => !SAYS_LITTLE.test(part)) ?? programs.at(-1) ?? '';
    const words = last.match(/(?<![\w-])[a-z][a-z\d]{0,15}(?![\w=])/gi) ?? ['job'];
    const base = words.slice(0, 3).join('-').toLowerCase();
    let name = base;
    for (let number = 2; this.byName.has(name); number++) name = `${base}-${number}`;
    return name;
  }
}
