import type { Seat, Tool } from '../agent/run';
import { MCP_PREFIX } from '../mcp/names';
import { OUTSIDE_SANDBOX } from '../permissions/command-rules';
import { EXTERNAL } from '../permissions/path-rules';
import { mayUse } from '../permissions/permit';
import { callableBy } from '../team/assignment';
import { askParent } from './ask-parent';
import { bash, bashForReading } from './bash';
import { changePlan } from './change-plan';
import { deleteFile } from './delete';
import { diff } from './diff';
import { edit } from './edit';
import { findTools } from './find-tools';
import { follow } from './follow';
import { glob } from './glob';
import { grep } from './grep';
import { job } from './job';
import { language } from './language';
import { memory } from './memory';
import { move } from './move';
import { notebook } from './notebook';
import { notes } from './notes';
import { parallelTasks } from './parallel-tasks';
import { post } from './post';
import { question } from './question';
import { read } from './read';
import { recall } from './recall';
import { rename } from './rename';
import { skill } from './skill';
import { skillQuery } from './skill-query';
import { task } from './task';
import { tasks } from './tasks';
import { todo } from './todo';
import { webFetch } from './web-fetch';
import { webSearch } from './web-search';
import { write } from './write';

/** A role lists tools one by one, or a kit of them by its name. */
const KITS: ReadonlyMap<string, readonly Tool[]> = new Map<string, Tool[]>([
  ['reading', [read, glob, grep, post, follow, askParent, skillQuery, language, notes, recall, memory]],
  ['editing', [edit, write, move, deleteFile, notebook, rename]],
]);
const IN_NO_KIT: readonly Tool[] = [bash, job, diff, webFetch, webSearch, question, todo, skill];

const TOOLS: readonly Tool[] = [...[...KITS.values()].flat(), ...IN_NO_KIT];

/** These come with the right to delegate, whatever a role lists. */
const DELEGATING: readonly Tool[] = [task, parallelTasks, tasks, changePlan];

const TOOL_NAMES: readonly string[] = TOOLS.map(({ name }) => name);

/** What a role's `tools` can hold, apart from MCP tools. */
export const ROLE_TOOLS: readonly string[] = [...KITS.keys(), ...TOOL_NAMES];

/** What a rule's `tool` can be, apart from wildcards and MCP tools. */
export const RULE_TOOLS: readonly string[] = [
  ...TOOL_NAMES,
  ...DELEGATING.map(({ name }) => name),
  EXTERNAL,
  OUTSIDE_SANDBOX,
];

/** A role's list, with each kit spelt out. */
export function toolNamesIn(entries: readonly string[]): string[] {
  const names = entries.flatMap((entry) => KITS.get(entry)?.map(({ name }) => name) ?? entry);
  return names.filter((name) => !entries.includes(`!${name}`));
}

/** An agent is not offered a tool that its rights, its rules or its place in the tree would refuse. */
export function toolsOf(seat: Seat): Tool[] {
  const { role, depth } = seat;
  const place = depth === 0 ? 'lead' : 'child';
  const all = seat.rights === 'write' ? TOOLS : TOOLS.map((tool) => (tool === bash ? bashForReading : tool));
  const names = toolNamesIn(role.tools);
  const own = all.filter((tool) => names.includes(tool.name) && (tool.only ?? place) === place);
  const tools = [...own, ...(callableBy(seat).length ? DELEGATING : [])].filter((tool) => mayUse(seat, tool));
  const hasMore = tools.some((tool) => tool.rare) || role.tools.some((name) => name.startsWith(MCP_PREFIX));
  return hasMore ? [...tools, findTools] : tools;
}
