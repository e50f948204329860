import readline from 'node:readline';
import { PassThrough } from 'node:stream';
import { outputTo, plain, styled, tell } from './output';
import { Screen } from './screen';

const BRACKETED_PASTE = { on: '\x1b[?2004h', off: '\x1b[?2004l' };

interface Question {
  prompt: string;
  introduce(): void;
  isShown: boolean;
  settle(line: string | undefined): void;
}

interface KeyboardOptions {
  /** Without this, standard input is left alone, and only the screen is drawn. */
  reads: boolean;
  /** Shown whenever no question is. */
  prompt: string;
  onInterrupt(): void;
}

/** Lines from the user: messages, and answers to questions. A line that was begun as a message never answers. */
export class Keyboard {
  /** Only where output and errors both go to a terminal that can move its cursor. */
  readonly screen?: Screen;
  private readonly editor: readline.Interface;
  private readonly typed = new PassThrough({ objectMode: true });
  /** The earlier lines of a message that has several. */
  private earlier: string[] = [];
  private isPasting = false;
  /** They are put one at a time, oldest first. */
  private readonly questions: Question[] = [];
  private closed = false;

  constructor(private readonly options: KeyboardOptions) {
    const { stdout, stderr, env } = process;
    const input = options.reads ? process.stdin : new PassThrough();
    const isLive = stdout.isTTY && stderr.isTTY && env.TERM !== 'dumb' && (!options.reads || process.stdin.isTTY);
    this.editor = readline.createInterface({ input, output: stderr, terminal: Boolean(isLive), historySize: 200 });
    this.editor.on('line', (line) => this.take(line));
    this.editor.on('SIGINT', options.onInterrupt);
    this.editor.on('close', () => this.end());
    if (!isLive) return;

    this.screen = new Screen(this.editor);
    outputTo(this.screen);
    if (options.reads) stderr.write(BRACKETED_PASTE.on);
    input.prependListener('keypress', (_text, key: readline.Key) => this.beforeKey(key));
    input.on('keypress', () => this.showPrompt());
    this.showPrompt();
  }

  /** Ends when the input does. */
  get messages(): AsyncIterable<string> {
    return this.typed;
  }

  /** For a terminal with no live screen, which shows the prompt only when it is the user's turn. */
  invite(): void {
    if (!this.screen && !this.question && process.stdin.isTTY) process.stderr.write(this.options.prompt);
  }

  /** `introduce` prints what the question is about. Gives nothing if the signal or the input ends first. */
  answer(prompt: string, signal: AbortSignal, introduce = (): void => {}): Promise<string | undefined> {
    if (this.closed || signal.aborted) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const giveUp = (): void => {
        if (question.isShown) {
          this.clearDraft();
          tell('That no longer needs an answer.', 'dim');
        }
        settle(undefined);
      };
      const settle = (line: string | undefined): void => {
        this.questions.splice(this.questions.indexOf(question), 1);
        signal.removeEventListener('abort', giveUp);
        this.showPrompt();
        resolve(line);
      };
      const question: Question = { prompt: plain(prompt), introduce, isShown: false, settle };
      signal.addEventListener('abort', giveUp);
      this.questions.push(question);
      this.showPrompt();
    });
  }

  /** Gives whether there was one. */
  clearDraft(): boolean {
    if (!this.hasDraft) return false;
    this.earlier = [];
    for (const name of this.screen ? ['e', 'u'] : []) this.editor.write(null, { ctrl: true, name });
    this.showPrompt();
    return true;
  }

  close(): void {
    if (this.closed) return;
    this.clearDraft();
    this.leaveScreen();
    this.editor.close();
  }

  private get question(): Question | undefined {
    return this.questions[0];
  }

  private get hasDraft(): boolean {
    return Boolean(this.editor.line) || this.earlier.length > 0;
  }

  private beforeKey({ name, ctrl }: readline.Key): void {
    if (name === 'paste-start' || name === 'paste-end') this.isPasting = name === 'paste-start';
    else if (name === 'return' || name === 'enter') this.screen?.keepOnlyPrompt();
    else if (name === 'd' && ctrl && !this.editor.line) this.leaveScreen();
  }

  private take(line: string): void {
    this.screen?.afterLine();
    if (this.isPasting || (this.screen && line.endsWith('\\'))) {
      this.earlier.push(this.isPasting ? line : line.slice(0, -1));
      return;
    }
    const text = [...this.earlier.splice(0), line].join('\n');
    if (this.question?.isShown) this.question.settle(text);
    else this.typed.write(text);
  }

  private showPrompt(): void {
    const { question, screen } = this;
    if (this.closed) return;
    if (question && !question.isShown && !this.hasDraft) {
      question.isShown = true;
      // The question before it may still hold output back, and what this one is about must be seen.
      screen?.showPrompt('');
      question.introduce();
      if (!screen) process.stderr.write(question.prompt);
    }
    if (question?.isShown) screen?.showPrompt(question.prompt, { holdOutput: true });
    else {
      const notice = question ? `${styled('yellow', 'A question waits. Send or clear your line to see it.')}\n` : '';
      screen?.showPrompt(notice + (this.earlier.length ? '  ' : this.options.prompt));
    }
  }

  private leaveScreen(): void {
    if (this.closed) return;
    this.closed = true;
    if (!this.screen) return;
    outputTo(undefined);
    this.screen.close();
    if (this.options.reads) process.stderr.write(BRACKETED_PASTE.off);
  }

  private end(): void {
    this.leaveScreen();
    this.typed.end();
    while (this.question) this.question.settle(undefined);
  }
}
