import type { Rule } from '../../protocol/permissions';
import type { Seat } from '../agent/run';
import { judgeParts } from '../permissions/command-rules';
import { analyseCommand } from '../permissions/commands/analyse';
import { PathRules } from '../permissions/path-rules';
import { isFor, Rulebook, type Verdict } from '../permissions/rulebook';
import type { HookedCall } from './claude-calls';

/** Whether a hook's `if` covers a call: whether, as this agent's last rules, it would decide it. In doubt it does. */
export async function meetsCondition(seat: Seat, rules: Rule[], { tool, input }: HookedCall): Promise<boolean> {
  const judged: Seat = { ...seat, inherited: [], role: { ...seat.role, permissions: rules } };
  const decides = ({ rule }: Verdict): boolean => rule !== undefined && rules.includes(rule);
  const subject = tool.subject(input);
  const uses = tool.paths?.(input) ?? [];
  if (tool.effect === 'command' && !tool.asks) {
    if (!rules.some((rule) => isFor(rule, 'bash'))) return false;
    const folder = await seat.chat.host.paths.resolve(uses[0]?.path ?? '.');
    const analysis = await analyseCommand(seat, subject, folder.file);
    return analysis.parts.some(({ unclear }) => unclear) || (await judgeParts(judged, analysis, 'free')).some(decides);
  }
  if (uses.length) {
    const paths = new PathRules(judged, tool.name);
    return (await Promise.all(uses.map((use) => paths.judge(use)))).some(({ verdict }) => decides(verdict));
  }
  const { agent = subject } = tool.name === 'task' ? (input as { agent?: string }) : {};
  const text = tool.name === 'web_fetch' && URL.canParse(subject) ? new URL(subject).hostname : agent;
  return decides(new Rulebook(judged).forText(tool.name, text, { action: 'allow', reason: '' }));
}
