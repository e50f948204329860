import type { Rule } from '../../protocol/permissions';
import type { Seat } from '../agent/run';
import type { ValidCall } from '../agent/validate';

/** Whether a hook's `if` covers a call. */
export async function meetsCondition(
  _seat: Seat,
  rules: Rule[],
  { tool }: ValidCall,
  _files: string[],
): Promise<boolean> {
  return rules.some((rule) => rule.tool === tool.name);
}
