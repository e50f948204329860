import path from 'node:path';
import type { Prompted } from '../../protocol/setup';
import type { Seat } from '../agent/run';
import { boundOutput } from '../context/truncate';
import { Refusal } from '../permissions/approvals';
import { mayUse, permitCommand } from '../permissions/permit';
import { runCommand } from '../shell/command';
import { bash } from '../tools/bash';
import { defused } from '../wording';
import { fill } from './template';

const INLINE_TIMEOUT_MS = 120_000;

/** The text of a command or a skill, with its arguments and the output of its inline shell. */
export function expand(
  seat: Seat,
  prompted: Pick<Prompted, 'text' | 'file' | 'allowed'>,
  typed: string,
  callId?: string,
): Promise<string> {
  const { roots, shell } = seat.chat.host.ports;
  const [root] = roots;
  const variables = new Map([
    ['workspaceFolder', root.path],
    ['workspaceFolderBasename', root.name],
    ['CLAUDE_PROJECT_DIR', root.path],
    ['CLAUDE_SKILL_DIR', path.dirname(prompted.file)],
    ['CLAUDE_SESSION_ID', seat.chat.log.state.id],
  ]);
  const isPowerShell = /powershell/i.test(shell.description);
  const quote = (text: string): string =>
    `'${isPowerShell ? text.replace(/['‘’‚‛]/g, '$&$&') : text.replaceAll("'", "'\\''")}'`;
  const run = async (command: string): Promise<string> => {
    try {
      return await runInline(seat, command, prompted.allowed, callId);
    } catch (error) {
      if (error instanceof Refusal) return `[\`${command}\` was not run. ${error.message}]`;
      throw error;
    }
  };
  return fill(prompted.text, { typed, variables, quote, run });
}

async function runInline(seat: Seat, command: string, allowed: Prompted['allowed'], callId?: string): Promise<string> {
  const { chat, area, sessionId, requestId, signal } = seat;
  if (!seat.role.tools.includes(bash.name) || !mayUse(seat, bash)) throw new Refusal('This agent runs no commands.');
  const cwd = chat.host.ports.roots[0].path;
  const { confined } = await permitCommand({ ...seat, preallowed: allowed }, { command, cwd, callId });
  const asked = { command, cwd, sessionId, requestId, confined, timeoutMs: INLINE_TIMEOUT_MS, signal };
  const { text } = await runCommand(area, asked, () => {});
  return defused(boundOutput(text, seat));
}
