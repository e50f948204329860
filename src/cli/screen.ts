import type { Interface } from 'node:readline';

/** Output is gathered for about a frame. */
const GATHER_MS = 25;
const CLEAR_DOWN = '\r\x1b[J';

/**
 * The foot of a live terminal: the reply's unfinished line, the agents at work, and the line being typed. All of it
 * is the line editor's prompt, so that the editor does the wrapping. Finished lines scroll away above it.
 */
export class Screen {
  /** The rows between the output and the prompt, asked for at each redraw. */
  status: (columns: number, mostRows: number) => string[] = () => [];
  private prompt = '';
  private openLine = '';
  private finished = '';
  /** Output that waits, so that it does not scroll a question away. */
  private held?: string;
  private timer?: NodeJS.Timeout;

  constructor(private readonly editor: Interface) {
    editor.setPrompt('');
  }

  /** Takes whole lines. */
  write(lines: string): void {
    if (this.held === undefined) this.finished += lines;
    else this.held += lines;
    this.drawSoon();
  }

  showOpenLine(text: string): void {
    this.openLine = text;
    this.drawSoon();
  }

  showPrompt(prompt: string, { holdOutput = false } = {}): void {
    this.prompt = prompt;
    if (!holdOutput) this.finished += this.held ?? '';
    this.held = holdOutput ? (this.held ?? '') : undefined;
    this.drawSoon();
  }

  drawSoon(): void {
    this.timer ??= setTimeout(() => this.draw(this.foot()), GATHER_MS);
  }

  /** Before the editor ends a line, which leaves its whole prompt in the scrollback. */
  keepOnlyPrompt(): void {
    this.draw(this.prompt);
  }

  afterLine(): void {
    this.editor.setPrompt('');
    this.drawSoon();
  }

  close(): void {
    this.showPrompt('');
    this.draw('');
    process.stderr.write(CLEAR_DOWN);
  }

  /** A foot that is taller than the window could not be erased. */
  private foot(): string {
    // Nothing comes between a question and what it is about.
    if (this.held !== undefined) return this.prompt;
    const columns = process.stderr.columns || 80;
    const share = Math.max(2, Math.floor((process.stderr.rows || 24) / 3));
    const openLine = this.openLine.slice(-Math.floor((columns * share) / 2));
    return [...(openLine ? [openLine] : []), ...this.status(columns, share), this.prompt].join('\n');
  }

  private draw(foot: string): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.finished) {
      const { rows } = this.editor.getCursorPos();
      // The editor goes up as many rows again, to where it believes that its prompt starts.
      process.stderr.write(`${rows ? `\x1b[${rows}A` : ''}${CLEAR_DOWN}${this.finished}${'\n'.repeat(rows)}`);
      this.finished = '';
    } else if (foot === this.editor.getPrompt()) return;
    this.editor.setPrompt(foot);
    this.editor.prompt(true);
  }
}
