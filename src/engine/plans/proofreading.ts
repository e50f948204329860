import path from 'node:path';
import { count } from '../../protocol/count';
import type { PlanNode } from '../../protocol/team';
import type { Seat } from '../agent/run';
import { displayText } from '../changes/text-file';
import { isPlanFile } from '../permissions/rights';
import { messageOf, Problem } from '../problem';
import { categoryNamed } from '../roles/categories';
import { delegatesOf, findRole, leads, pick, type Role } from '../roles/roles';
import { faultIn } from './graph';
import { parsePlanFile } from './plan-file';

/** The agents that a plan file's tasks can name: those of the foreman, who runs it. */
export function carriersOf({ chat, role }: Seat): Role[] {
  const settings = chat.host.ports.settings();
  return delegatesOf(findRole('foreman', leads(settings)) ?? role, 0, settings);
}

/** For whoever has just written a plan file: how it would run, or why it would not. Empty for any other file. */
export async function proofread(seat: Seat, file: string): Promise<string> {
  const { paths } = seat.chat.host;
  const root = paths.rootOf(file);
  const content =
    root && isPlanFile(path.relative(root.path, file).replaceAll(path.sep, '/')) && (await seat.area.read(file));
  if (!content) return '';
  const label = paths.label(file);
  try {
    const { nodes, verify, lines } = parsePlanFile(await displayText(content.bytes, seat.chat.encodingOf(file)), label);
    const fault = faultIn(nodes) ?? nodes.flatMap((node) => faultOfAgent(seat, node) ?? [])[0];
    if (fault) throw new Problem(`${label}:${lines[nodes.indexOf(fault.node)]}: ${fault.message}`);
    const whole = verify ? `The whole is checked by \`${verify}\`.` : 'Nothing checks the whole.';
    return [`${label} runs as ${count(nodes.length, 'task')}:`, ...nodes.map(describe), whole].join('\n');
  } catch (error) {
    return `This plan cannot run yet. ${messageOf(error)}`;
  }
}

function faultOfAgent(seat: Seat, node: PlanNode): ReturnType<typeof faultIn> {
  try {
    if (node.agent) pick(node.agent, carriersOf(seat), 'carry out a task');
    if (node.category) categoryNamed(node.category, seat.chat.host.ports.settings());
    return undefined;
  } catch (error) {
    return { node, message: messageOf(error) };
  }
}

function describe({ id, dependsOn, verify }: PlanNode): string {
  const start = dependsOn.length ? `after ${dependsOn.join(', ')}` : 'starts at once';
  return `- ${id}: ${start}; ${verify ? `checked by \`${verify}\`` : 'no check'}`;
}
