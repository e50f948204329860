/** Lets work on the same file take turns, across all the chats of a host. */
export class FileQueue {
  private readonly last = new Map<string, Promise<unknown>>();

  async run<Result>(files: readonly string[], work: () => Promise<Result>): Promise<Result> {
    const turn = Promise.allSettled(files.map((file) => this.last.get(file))).then(work);
    for (const file of files) this.last.set(file, turn);
    try {
      return await turn;
    } finally {
      for (const file of files) if (this.last.get(file) === turn) this.last.delete(file);
    }
  }
}
