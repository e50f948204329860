/** Runs pieces of work one after another, in the order of their arrival. One that fails does not hold up the next. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>();

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.takeAt([''], work);
  }

  /** Waits only for earlier work that has one of these keys, such as the same file. */
  async takeAt<Result>(keys: readonly string[], work: () => Promise<Result>): Promise<Result> {
    const turn = Promise.allSettled(keys.map((key) => this.last.get(key))).then(work);
    for (const key of keys) this.last.set(key, turn);
    try {
      return await turn;
    } finally {
      for (const key of keys) if (this.last.get(key) === turn) this.last.delete(key);
    }
  }

  /** Resolves when all the work that has arrived so far is over. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.last.values());
  }
}
