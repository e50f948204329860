import * as z from 'zod';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { detailOf, runCommand } from '../shell/command';
import { mismatchOf } from '../shell/mismatches';
import { placeOf } from './file-access';
import { lookAt, waitFor } from './job';

const LONGEST_COMMAND = 100_000;
const DEFAULT_TIMEOUT_MS = 120_000;
const LONGEST_TIMEOUT_MS = 3_600_000;
/** Long enough for most jobs that cannot start to say so, which saves the model a step. */
const FIRST_LOOK_MS = 1000;

export const bash = defineTool({
  name: 'bash',
  description:
    `Run a command in a fresh shell, with no input. timeout is in ms (default ${DEFAULT_TIMEOUT_MS}). ` +
    'What it leaves running is ended: start a server with background. Use the file tools to read, search and edit.',
  schema: z.strictObject({
    command: z.string().min(1).max(LONGEST_COMMAND),
    cwd: z.string().optional(),
    timeout: z.int().min(1).max(LONGEST_TIMEOUT_MS).optional(),
    background: z.boolean().optional(),
    outside_sandbox: z.boolean().optional().describe('Only when a result says so.'),
  }),
  effect: 'command',
  subject: (input) => input.command,
  paths: (input) => [{ path: input.cwd || '.', use: 'read' }],
  leavesSandbox: (input) => input.outside_sandbox === true,

  async run({ command, timeout, background }, context) {
    const { run, callId, confined, harmless } = context;
    const { chat, area, sessionId, signal } = run;
    const { file: cwd, label } = placeOf(context);
    if ((await area.info(cwd))?.kind !== 'folder') throw new Problem(`cwd ${label} is not a folder.`);
    const mismatch = mismatchOf(command, chat.host.ports.shell);
    if (mismatch) throw new Problem(mismatch);
    const asked = { command, cwd, sessionId, confined, harmless };

    if (background) {
      signal.throwIfAborted();
      const job = chat.jobs.start(area, { ...asked, timeoutMs: timeout });
      const output = await lookAt(job, run, () => waitFor(job, run, FIRST_LOOK_MS));
      const howTo = `use_tool job {action: "read" | "wait" | "stop", name: "${job.name}", until?: text to wait for}`;
      return job.ending ? output : { ...output, text: `${output.text} Follow it with ${howTo}.` };
    }
    const onLive = (text: string): void => chat.log.emit({ type: 'tool.output', sessionId, callId, text });
    const timeoutMs = timeout ?? DEFAULT_TIMEOUT_MS;
    const ending = await runCommand(area, { ...asked, timeoutMs, signal }, onLive);
    return { text: ending.text, detail: detailOf(asked, ending), failed: ending.exitCode !== 0 };
  },
});

/** What an agent that may not write is told of the same tool. It is the permission that holds it to that. */
export const bashForReading = defineTool({
  ...bash,
  description: 'Run a read-only command, such as git log, git blame, ls or wc.',
  schema: z.strictObject({ command: z.string().min(1).max(LONGEST_COMMAND) }),
  rare: true,
});
