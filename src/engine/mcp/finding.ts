// How an agent learns of MCP tools. None is ever in its tool list, so a server's changes never alter a request's start.
import MiniSearch from 'minisearch';
import { count } from '../../protocol/count';
import type { Run, Seat, Tool } from '../agent/run';
import { messageOf } from '../problem';
import { untilSettled } from '../stopping';
import { describeTool } from '../tools/specs';
import { clip, defused, firstLine, listOf } from '../wording';
import { fullName, plain } from './names';
import type { ToolSource } from './server';
import { reach, sourcesOf, toolsFor } from './tools';

const KEPT_AS = 'mcp';
const MOST_INDEX_BYTES = 1600;
const MOST_SERVERS = 30;
const MOST_DESCRIBED = 5;
const MOST_LISTED = 100;
const LONGEST_INSTRUCTIONS = 2000;
/** For a server that the query does not name. It goes on starting, and a later search finds it. */
const PATIENCE_MS = 5000;

/** Tells an agent which servers and tools it has, at first and whenever that changes. */
export function shareMcpIndex(run: Run): void {
  const { log } = run.chat;
  const sources = sourcesOf(run);
  const told = log.state.session(run.sessionId).keptText(KEPT_AS);
  if (!sources.length && !told) return;
  log.keep(run.sessionId, KEPT_AS, indexOf(run, sources));
}

/** Names only, since these words count as the product's own. The servers share the room, the smallest first. */
function indexOf(seat: Seat, sources: ToolSource[]): string {
  const servers = sources
    .map((source) => ({ source, tools: toolsFor(seat, source) }))
    .filter(({ source, tools }) => tools.length || !source.offer)
    .sort((left, right) => left.tools.length - right.tools.length);
  if (!servers.length) return 'You have no MCP tools.';
  const shown = servers.slice(0, MOST_SERVERS);
  let room = MOST_INDEX_BYTES;
  const lines = shown.map(({ source, tools }, at) => {
    const share = room / (shown.length - at) - source.name.length - ' and 1000 more'.length;
    const line = `${source.name}: ${source.offer ? toolsWithin(share, source, tools) : 'not listed yet'}`;
    room -= line.length + 1;
    return line;
  });
  if (servers.length > shown.length) lines.push(`and ${servers.length - shown.length} more servers`);
  const how =
    'MCP servers and their tools. Give find_tools a server, a tool or a need; call mcp__SERVER__TOOL with use_tool.';
  return [how, ...lines].join('\n');
}

/** With their arguments if all of those fit, which saves the request that would look them up. */
function toolsWithin(bytes: number, source: ToolSource, tools: Tool[]): string {
  const names = tools.map(({ name }) => name.slice(fullName(source.name, '').length));
  const signatures = tools.map((tool, at) => `${names[at]}(${argumentsOf(tool)})`).join(', ');
  if (signatures.length <= bytes) return signatures;
  let size = 0;
  const fitting = names.filter((name) => {
    size += name.length + 2;
    return size <= bytes;
  }).length;
  return fitting ? listOf(names, fitting) : count(names.length, 'tool');
}

function argumentsOf({ jsonSchema: { properties, required } = {} }: Tool): string {
  const isRequired = (name: string): boolean => Array.isArray(required) && required.includes(name);
  return Object.keys(properties ?? {})
    .map((name) => plain(name) + (isRequired(name) ? '' : '?'))
    .join(', ');
}

/** What `find_tools` says of MCP tools. It starts the servers that the query names, or else those never yet listed. */
export async function findMcpTools(run: Run, callId: string, query: string): Promise<string[]> {
  const words = query
    .toLowerCase()
    .split(/[^\w-]+/)
    .filter(Boolean);
  const all = sourcesOf(run);
  const isOf = ({ name }: ToolSource, word: string): boolean =>
    word === name.toLowerCase() || word.startsWith(fullName(name, '').toLowerCase());
  const named = all.filter((source) => words.some((word) => isOf(source, word)));
  const sources = named.length ? named : all;
  const remarks = named.length ? await startNamed(run, callId, named) : await startUnlisted(run, all);

  const tools = sources.flatMap((source) => toolsFor(run, source));
  const needs = words.filter((word) => word !== 'mcp' && !named.some(({ name }) => word === name.toLowerCase()));
  const exact = tools.filter(({ name }) => needs.some((word) => namesTool(word, name.toLowerCase())));
  const matching = exact.length >= needs.length ? exact : [...new Set([...exact, ...search(tools, needs.join(' '))])];
  const found = matching.length || (needs.length && !named.length) ? matching : tools;
  // Of a whole server, the first few are no likelier to be wanted than the rest.
  const described = found.slice(
    0,
    found === tools && found.length > MOST_DESCRIBED ? 0 : Math.max(MOST_DESCRIBED, exact.length),
  );
  const rest = found.slice(described.length);
  const lines = rest
    .slice(0, found === tools ? MOST_LISTED : MOST_DESCRIBED * 3)
    .map(({ name, description }) => `${name}: ${firstLine(description)}`);
  const instructions = named.flatMap(({ name, offer }) =>
    offer?.instructions && !exact.length
      ? `The server ${name} says: ${clip(offer.instructions, LONGEST_INSTRUCTIONS)}`
      : [],
  );
  const heading = `${lines.length} of ${count(rest.length, 'further tool')}. Name one for its arguments.`;
  return [
    ...instructions,
    ...described.map(describeTool),
    ...(rest.length ? [[heading, ...lines].join('\n')] : []),
    ...remarks,
  ].map(defused);
}

function namesTool(word: string, name: string): boolean {
  return name === word || name.endsWith(`__${word}`);
}

async function startNamed(run: Run, callId: string, sources: ToolSource[]): Promise<string[]> {
  const results = await Promise.allSettled(sources.map((source) => reach(run, source, callId)));
  run.signal.throwIfAborted();
  return results.flatMap((result) => (result.status === 'rejected' ? messageOf(result.reason) : []));
}

async function startUnlisted({ signal }: Run, sources: ToolSource[]): Promise<string[]> {
  const wanted = sources.filter(({ state, offer }) => state === 'running' || (state === 'idle' && !offer));
  const starting = Promise.allSettled(wanted.map((source) => source.use(signal, async () => {})));
  await untilSettled(starting, AbortSignal.timeout(PATIENCE_MS));
  signal.throwIfAborted();
  return sources
    .filter(({ offer }) => !offer)
    .map(({ name, problem = `The MCP server "${name}" is still starting.` }) => `${problem} To search it, name it.`);
}

function search(tools: Tool[], query: string): Tool[] {
  const index = new MiniSearch({
    fields: ['name', 'description'],
    tokenize: (text) => text.split(/[^\p{L}\p{N}]+|(?<=\p{Ll})(?=\p{Lu})/u),
    searchOptions: {
      boost: { name: 3 },
      prefix: (term) => term.length > 2,
      fuzzy: (term) => (term.length > 4 ? 1 : 0),
    },
  });
  index.addAll(tools.map(({ name, description }, id) => ({ id, name, description })));
  return index.search(query).flatMap(({ id }) => tools[id] ?? []);
}
