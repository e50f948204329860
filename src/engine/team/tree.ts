import type { ChatLog } from '../session/log';
import { following, Stop } from '../stopping';

interface Branch {
  controller: AbortController;
  ended: Promise<unknown>;
}

/** The work that this host has under way in a chat, by session or plan. Stopping any of it stops all beneath it. */
export class Tree {
  private readonly branches = new Map<string, Branch>();
  private root = new AbortController();
  /** How the whole tree was stopped, until it next has work. */
  stoppedWith?: Stop['outcome'];

  /** `afterBranch` may start more work, before the tree counts as idle. */
  constructor(
    private readonly log: ChatLog,
    private readonly afterBranch: (id: string) => void,
  ) {}

  get busy(): boolean {
    return this.branches.size > 0;
  }

  /** The signal of the whole tree. Once it has ended, there is no new one until all under it has wound down. */
  get signal(): AbortSignal {
    if (!this.busy && this.root.signal.aborted) this.root = new AbortController();
    return this.root.signal;
  }

  has(id: string): boolean {
    return this.branches.has(id);
  }

  /** Runs `work` as the chat's writer, with a signal that ends with its parent's or when it is stopped alone. */
  grow<Result>(id: string, parent: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const { controller, release } = following(parent);
    const branch: Branch = { controller, ended: Promise.resolve() };
    this.branches.set(id, branch);
    if (!parent.aborted) this.stoppedWith = undefined;
    const result = this.log
      .hold(async () => {
        const done = await work(controller.signal);
        this.branches.delete(id);
        if (!this.root.signal.aborted) this.afterBranch(id);
        return done;
      })
      .finally(() => {
        release();
        if (this.branches.get(id) === branch) this.branches.delete(id);
      });
    branch.ended = result.catch(() => {});
    return result;
  }

  /** Resolves when that work has ended. */
  async stop(id: string, reason: Error): Promise<void> {
    const branch = this.branches.get(id);
    branch?.controller.abort(reason);
    await branch?.ended;
  }

  async stopAll(outcome: Stop['outcome']): Promise<void> {
    if (!this.busy) return;
    this.stoppedWith = outcome;
    this.abortAll(new Stop(outcome));
    await this.idle();
  }

  abortAll(reason: Error): void {
    // A background task outlives the run that started it, and with that its tie to the root.
    for (const { controller } of [{ controller: this.root }, ...this.branches.values()]) controller.abort(reason);
  }

  async idle(): Promise<void> {
    while (this.busy) await Promise.all([...this.branches.values()].map(({ ended }) => ended));
  }
}
