import type { PlanNode } from '../../protocol/team';
import { Problem } from '../problem';

export interface PlanFile {
  nodes: PlanNode[];
  verify?: string;
}

const HEADING = /^ {0,3}(#{1,6})\s+(.*?)[\s#]*$/;
const FENCE = /^\s*(`{3,}|~{3,})/;
/** `- depends on: a, b`, with or without the bullet, in bold or not. */
const FIELD = /^\s*(?:[-*+]\s+)?[*_]*(agent|category|needs|depends[ _-]?on|verify)[*_]*\s*:(?:\*\*|__)?\s*(.*?)\s*$/i;

function unquoted(text: string): string {
  return text.trim().replace(/^`(.*)`$/, '$1');
}

function idOf(text: string): string {
  return unquoted(text.replaceAll('**', '')).toLowerCase();
}

function listIn(value: string): string[] {
  return value
    .split(/[,;]/)
    .map(idOf)
    .filter((item) => !/^(|-|none|nothing)$/.test(item));
}

/**
 * Reads a plan: an opening that every task is given, then under "Tasks" a heading `id: title` for each task, with
 * optional fields and its description. Later sections of the plan count as opening too. `lines` are
 * those of the tasks' headings.
 */
export function parsePlanFile(text: string, label: string): PlanFile & { lines: number[] } {
  const opening: string[] = [];
  const tasks: (PlanNode & { lines: string[] })[] = [];
  const headings: number[] = [];
  let verify: string | undefined;
  let task: (typeof tasks)[number] | undefined;
  let tasksLevel: number | undefined;
  let fence: string | undefined;

  const uncommented = text.replace(/<!--[\s\S]*?-->/g, (comment) => comment.replace(/[^\r\n]/g, ''));
  for (const [index, line] of uncommented.split(/\r\n|\r|\n/).entries()) {
    const marks = FENCE.exec(line)?.[1];
    const isCode = fence !== undefined || marks !== undefined;
    if (marks) fence = fence && marks.startsWith(fence) ? undefined : (fence ?? marks);
    const [, hashes, title = ''] = (!isCode && HEADING.exec(line)) || [];
    const [, name, value = ''] = (!isCode && FIELD.exec(line)) || [];

    if (hashes && /^tasks:?$/.test(idOf(title))) [tasksLevel, task] = [hashes.length, undefined];
    else if (hashes && tasksLevel && hashes.length === tasksLevel + 1) {
      task = { id: idOf(title.split(':', 1)[0] ?? ''), description: '', dependsOn: [], lines: [title] };
      tasks.push(task);
      headings.push(index + 1);
    } else if (name && task) Object.assign(task, fieldOf(name.toLowerCase(), value, task));
    else if (name?.toLowerCase() === 'verify') verify = both(verify, unquoted(value));
    else {
      if (hashes && tasksLevel && hashes.length <= tasksLevel) [tasksLevel, task] = [undefined, undefined];
      (task?.lines ?? opening).push(line);
    }
  }
  if (!tasks.length)
    throw new Problem(`${label} has no tasks. It needs a "## Tasks" heading, and a "### id: title" under it for each.`);
  const shared = opening.join('\n').trim();
  const nodes = tasks.map(({ lines, ...node }) => ({
    ...node,
    description: lines.join('\n').trim() + (shared && `\n\nThis is one task of a larger plan:\n${shared}`),
  }));
  return { nodes, verify, lines: headings };
}

/** Two checks for one thing must both pass. */
function both(first: string | undefined, second: string): string | undefined {
  return [first, /^(-|none)$/i.test(second) ? '' : second].filter(Boolean).join(' && ') || undefined;
}

function fieldOf(name: string, value: string, task: PlanNode): Partial<PlanNode> {
  if (name === 'verify') return { verify: both(task.verify, unquoted(value)) };
  if (name === 'needs') return { needs: listIn(value) };
  if (name === 'agent' || name === 'category') return { [name]: idOf(value) || undefined };
  return { dependsOn: [...task.dependsOn, ...listIn(value)] };
}
