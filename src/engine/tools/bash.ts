import * as z from 'zod';
import { defineTool } from '../agent/run';
import { Problem } from '../problem';
import { runCommand } from '../work-area/command';
import { placeOf } from './file-access';

const DEFAULT_TIMEOUT_MS = 120_000;
const LONGEST_TIMEOUT_MS = 3_600_000;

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

    const onLive = (text: string): void =>
      chat.log.emit({ type: 'tool.output', sessionId, callId: context.callId, text });
    const { exitCode, text } = await runCommand(area, { command, cwd, sessionId, timeoutMs, signal }, onLive);
    return { text, detail: { kind: 'command', command, exitCode }, failed: exitCode !== 0 };
  },
});
