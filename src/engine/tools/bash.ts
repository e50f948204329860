import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { placeOf } from './file-access';

const DEFAULT_TIMEOUT_MS = 120_000;
const LONGEST_TIMEOUT_MS = 3_600_000;
/** Of the start of the output, and again of its end. Endless output costs no more than that. */
const KEPT_CHARACTERS = 1_000_000;
/** The card shows only the last lines. */
const LIVE_CHARACTERS = 2000;

class Output {
  private head = '';
  private tail = '';
  private dropped = false;

  add(text: string): void {
    if (this.head.length < KEPT_CHARACTERS) this.head += text;
    else this.tail += text;
    if (this.tail.length < 2 * KEPT_CHARACTERS) return;
    this.tail = this.tail.slice(-KEPT_CHARACTERS);
    this.dropped = true;
  }

  text(): string {
    const gap = this.dropped ? '\n[Output past the limit was dropped here.]\n' : '';
    return stripVTControlCharacters(this.head + gap + this.tail).trimEnd();
  }
}

export const bash = defineTool({
  name: 'bash',
  description:
    `Run a command in a fresh shell, with no input. timeout is in ms (default ${DEFAULT_TIMEOUT_MS}). ` +
    'What it leaves running is ended. Use the file tools to read, search and edit.',
  schema: z.strictObject({
    command: z.string().min(1).max(100_000),
    cwd: z.string().optional(),
    timeout: z.int().min(1).max(LONGEST_TIMEOUT_MS).optional(),
  }),
  effect: 'command',
  subject: (input) => input.command,
  paths: (input) => [{ path: input.cwd || '.', use: 'read' }],

  async run({ command, timeout: timeoutMs = DEFAULT_TIMEOUT_MS }, context) {
    const { chat, area, sessionId, signal } = context.run;
    const { file: cwd, label } = placeOf(context);
    if ((await area.info(cwd))?.kind !== 'folder') throw new Problem(`cwd ${label} is not a folder.`);

    const output = new Output();
    const onOutput = (text: string): void => {
      output.add(text);
      const live = stripVTControlCharacters(text.slice(-LIVE_CHARACTERS));
      chat.log.emit({ type: 'tool.output', sessionId, callId: context.callId, text: live });
    };
    const { exitCode, timedOut, notes } = await area.run({ command, cwd, sessionId, timeoutMs, onOutput, signal });

    let ending = exitCode === null ? 'Ended by a signal.' : `Exit code ${exitCode}.`;
    if (timedOut) ending = `Ended at the time limit of ${timeoutMs} ms. Give it a longer timeout if it needs one.`;
    else if (signal.aborted) ending = 'Stopped before it finished.';
    return {
      text: [output.text(), ...notes, ending].filter(Boolean).join('\n'),
      detail: { kind: 'command', command, exitCode },
      failed: exitCode !== 0,
    };
  },
});
