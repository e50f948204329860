import { newId } from '../../protocol/ids';
import type { Seat } from '../agent/run';
import { boundOutput } from '../context/truncate';
import { beforeStep } from '../hooks/around-calls';
import { Refusal } from '../permissions/approvals';
import { permitCommand } from '../permissions/permit';
import { runCommand } from '../shell/command';
import { bash } from '../tools/bash';
import { Stopwatch } from './stopwatch';

const CHECK_TIME_LIMIT_MS = 30 * 60_000;

interface CheckResult {
  passed: boolean;
  text: string;
}

/** Runs a `verify` command in the seat's work area. Throws a `Refusal` if it is not allowed. */
export async function runCheck(seat: Seat, command: string, takeTurns = false): Promise<CheckResult> {
  const { chat, sessionId, area, signal } = seat;
  const { log, host } = chat;
  if (seat.rights !== 'write') throw new Refusal('You may not run commands, so you cannot give a verify command.');
  const cwd = host.paths.roots[0].path;
  const id = newId('check');
  const { confined } = await permitCommand(seat, {
    command,
    cwd,
    isApproved: seat.approvedChecks?.has(command.trim()),
    hook: await beforeStep(seat, id, { tool: bash, input: { command } }),
  });
  const check = async (): Promise<CheckResult> => {
    signal.throwIfAborted();
    log.append({ type: 'check.started', sessionId, id, command });
    const running = { command, cwd, confined, sessionId, timeoutMs: CHECK_TIME_LIMIT_MS, signal };
    const onLive = (text: string): void => log.emit({ type: 'tool.output', sessionId, callId: id, text });
    const { exitCode, text: whole } = await chat.budgets
      .work({ stopwatch: new Stopwatch() }, () => runCommand(area, running, onLive))
      .catch((error) => ({ exitCode: null, text: `It could not run: ${error.message}` }));
    const text = boundOutput(whole, seat);
    log.append({ type: 'check.ended', sessionId, id, command, exitCode, text });
    signal.throwIfAborted();
    return { passed: exitCode === 0, text };
  };
  return takeTurns ? host.turns.checks.take(check) : check();
}
