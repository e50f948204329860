// How an agent learns of the agents and skills in files. The list is a message, so a change to it is only appended.

import { count } from '../../protocol/count';
import type { Run } from '../agent/run';
import { carriersOf } from '../plans/proofreading';
import { categories } from '../roles/categories';
import { callableBy } from '../team/assignment';
import { clip, defused } from '../wording';
import { SKILL, skillsOf } from './skills';

const KEY = 'library';
const MOST_BYTES = { lead: 4000, child: 2000 };
/** Descriptions get the longest of these with which the whole list fits. */
const DESCRIPTION_LENGTHS = [600, 300, 160, 80, 40];
const MOST_FOUND = 8;

interface Item {
  name: string;
  description: string;
  remark?: string;
}

interface Shelf {
  heading: string;
  noun: string;
  items: Item[];
}

function shelvesOfPlanner(run: Run): Shelf[] {
  const writers = carriersOf(run).filter(({ rights }) => rights === 'write');
  const kinds = Object.entries(categories(run.chat.host.ports.settings()));
  return [
    {
      heading: 'Who can carry out a task of your plan that changes files, as "- agent: NAME":',
      noun: 'agent',
      items: writers.map(({ name, summary }) => ({ name, description: summary })),
    },
    {
      heading: 'In place of an agent, "- category: NAME" runs the worker on the model for that kind of work:',
      noun: 'category',
      items: kinds.map(([name, { summary }]) => ({ name, description: summary ?? `${name} work` })),
    },
  ];
}

function shelvesOf(run: Run): Shelf[] {
  const has = (tool: string): boolean => run.tools.some(({ name }) => name === tool);
  const agents = (has('task') && run.chat.host.ports.settings().agents?.length ? callableBy(run) : [])
    .filter(({ origin }) => origin)
    .map(({ name, summary, rights }) => ({
      name,
      description: summary,
      remark: rights === 'read' ? ' (read-only)' : '',
    }));
  const load = 'use_tool {name: "skill", input: {name}}';
  return [
    { heading: 'More specialists:', noun: 'specialist', items: agents },
    ...(run.role.rights === 'plan' ? shelvesOfPlanner(run) : []),
    {
      heading: `Skills. Before work that one covers, load it with ${load}:`,
      noun: 'skill',
      items: has(SKILL) ? skillsOf(run) : [],
    },
  ].filter(({ items }) => items.length);
}

export function shareLibrary(run: Run): void {
  const { log } = run.chat;
  const shelves = shelvesOf(run).sort((left, right) => left.items.length - right.items.length);
  const known = log.state.session(run.sessionId).keptText(KEY);
  if (!shelves.length && !known) return;

  let room = MOST_BYTES[run.depth ? 'child' : 'lead'];
  const lists = shelves.map((shelf, at) => {
    const list = listWithin(shelf, room / (shelves.length - at));
    room -= Buffer.byteLength(list);
    return list;
  });
  const text = defused(lists.join('\n') || 'The specialists and skills that were listed here are gone.');
  if (known !== `<tutti>${text}</tutti>`) log.note(run.sessionId, text, KEY);
}

function listWithin({ heading, noun, items }: Shelf, bytes: number): string {
  for (const length of DESCRIPTION_LENGTHS.filter(() => items.length * 10 < bytes)) {
    const list = [heading, ...items.map((item) => lineOf(item, length))].join('\n');
    if (Buffer.byteLength(list) <= bytes) return list;
  }
  const search = `Give find_tools a need to search all ${count(items.length, noun)}.`;
  let room = bytes - heading.length - search.length;
  const names = items.map(({ name }) => name);
  const fitting = names.filter((name) => {
    room -= Buffer.byteLength(name) + 2;
    return room >= 0;
  });
  return `${heading} ${fitting.join(', ')}. ${search}`;
}

function lineOf({ name, description, remark = '' }: Item, length: number): string {
  return `- ${name}${remark}: ${clip(description, length)}`;
}

/** What `find_tools` says of agents and skills. */
export async function findInLibrary(run: Run, query: string): Promise<string[]> {
  const shelves = shelvesOf(run);
  if (!shelves.length) return [];
  const { searchFor } = await import('../team/matching');
  return shelves.flatMap(({ heading, items }) => {
    const found = searchFor(query, items, 'OR').slice(0, MOST_FOUND);
    return found.length ? [heading, ...found.map((item) => lineOf(item, 300))].join('\n') : [];
  });
}
