import readline from 'node:readline';

/** Lines from the user. What was typed before a question appeared never answers it. */
export class Keyboard {
  private readonly lines = readline.createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: process.stdin.isTTY,
  });
  private readonly typedAhead: string[] = [];
  private waiting?: (line: string | undefined) => void;
  private closed = false;

  constructor(onInterrupt: () => void) {
    this.lines.on('line', (line) => (this.waiting ? this.waiting(line) : this.typedAhead.push(line)));
    this.lines.on('SIGINT', onInterrupt);
    this.lines.on('close', () => {
      this.closed = true;
      this.waiting?.(undefined);
    });
  }

  /** The next message; nothing once input has ended. */
  async message(prompt: string): Promise<string | undefined> {
    return this.typedAhead.shift() ?? this.read(prompt);
  }

  /** A fresh line. Half a line that was being typed is put back afterwards. */
  async answer(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    const unfinished = this.lines.line;
    if (unfinished) this.lines.write(null, { ctrl: true, name: 'u' });
    const line = await this.read(prompt, signal);
    if (unfinished && !this.closed) this.lines.write(unfinished);
    return line;
  }

  close(): void {
    this.lines.close();
  }

  private read(prompt: string, signal?: AbortSignal): Promise<string | undefined> {
    if (this.closed || signal?.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const giveUp = (): void => this.waiting?.(undefined);
      this.waiting = (line) => {
        this.waiting = undefined;
        signal?.removeEventListener('abort', giveUp);
        resolve(line);
      };
      signal?.addEventListener('abort', giveUp);
      this.lines.setPrompt(prompt);
      if (process.stdin.isTTY) this.lines.prompt(true);
    });
  }
}
