import { analyseCommand } from '../permissions/commands/analyse';
import { isHarmless } from '../permissions/commands/analysis';
import { familyOf } from '../permissions/path-rules';
import { Problem } from '../problem';
import type { Run } from './run';
import type { ValidCall } from './validate';

type Valid = ValidCall | Problem;

/**
 * How many of these calls, from the first, run side by side: neighbours that change nothing themselves. A harmless
 * command joins only reads of files, since it may be meant to see what a task or a job has done.
 */
export async function sideBySide(run: Run, calls: readonly Valid[]): Promise<number> {
  const firstOrdered = calls.findIndex(keepsItsOrder);
  if (firstOrdered < 0) return calls.length;
  let reads = 0;
  for (const call of calls.length > 1 ? calls : []) {
    if (!(await readsFiles(run, call))) break;
    reads++;
  }
  return Math.max(1, firstOrdered, reads);
}

function keepsItsOrder(call: Valid): boolean {
  if (call instanceof Problem) return false;
  const { effect, keepsOrder = false } = call.tool;
  return keepsOrder || effect === 'edit' || effect === 'command';
}

async function readsFiles(run: Run, call: Valid): Promise<boolean> {
  if (call instanceof Problem) return true;
  const { tool, input } = call;
  const { host } = run.chat;
  if (tool.effect !== 'command') return tool.effect === 'read' && familyOf(tool.name) !== undefined;
  // A hook may put another command in its place.
  if (tool.asks || host.ports.setup.current().hooks.some(({ event }) => event === 'PreToolUse')) return false;
  const { file: cwd } = host.paths.asWritten(tool.paths?.(input)[0]?.path ?? '.');
  const analysis = await analyseCommand(run, tool.subject(input), cwd);
  return isHarmless(analysis) && !analysis.parts.some(({ words }) => words[0] === 'sleep');
}
