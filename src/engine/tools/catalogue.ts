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

const TOOLS: readonly Tool[] = [
  ...[read, glob, grep, edit, write, move, deleteFile, notebook, bash, job, diff, webFetch, webSearch],
  ...[question, todo, post, follow, askParent, skillQuery, language, rename],
  ...[notes, recall, memory, skill],
];

/** These come with the right to delegate, whatever a role lists. */
const DELEGATING: readonly Tool[] = [task, parallelTasks, tasks, changePlan];

export const TOOL_NAMES: readonly string[] = TOOLS.map(({ name }) => name);

/** What a rule's `tool` can be, apart from wildcards and MCP tools. */
export const RULE_TOOLS: readonly string[] = [
  ...TOOL_NAMES,
  ...DELEGATING.map(({ name }) => name),
  EXTERNAL,
  OUTSIDE_SANDBOX,
];

/** An agent is not offered a tool that its rights, its rules or its place in the tree would refuse. */
export function toolsOf(seat: Seat): Tool[] {
  const { role, depth } = seat;
  const place = depth === 0 ? 'lead' : 'child';
  const all = seat.rights === 'write' ? TOOLS : TOOLS.map((tool) => (tool === bash ? bashForReading : tool));
  const own = all.filter((tool) => role.tools.includes(tool.name) && (tool.only ?? place) === place);
  const tools = [...own, ...(callableBy(seat).length ? DELEGATING : [])].filter((tool) => mayUse(seat, tool));
  const hasMore = tools.some((tool) => tool.rare) || role.tools.some((name) => name.startsWith(MCP_PREFIX));
  return hasMore ? [...tools, findTools] : tools;
}
