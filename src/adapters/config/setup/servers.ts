// MCP servers, from the files of any tool.
import type { JSONPath } from 'jsonc-parser';
import { definitionOf, forApproval } from '../../../engine/mcp/definitions';
import { messageOf } from '../../../engine/problem';
import { isObject } from '../../../protocol/json';
import type { McpDefinition } from '../../../protocol/mcp';
import type { Setup } from '../../../protocol/setup';
import { JsonSource } from './json-source';
import type { Reader, Source } from './source';

const MOST_SERVERS = 200;
/** Each tool has one of these, and people paste one tool's file into another's. */
const LIST_KEYS = ['mcpServers', 'servers', 'mcp'];

/** Those listed under `keys` that may run. One that is switched off is kept, so that it hides any later one of its name. */
export function serversAt(json: JsonSource, keys: JSONPath): McpDefinition[] {
  const { file, root, shipped, trust } = json.source;
  const listed = json.at(keys) ?? {};
  if (!isObject(listed)) json.report(keys, `"${keys.at(-1)}" must be an object, with an entry for each server.`);
  const entries = isObject(listed) ? Object.entries(listed) : [];
  if (entries.length > MOST_SERVERS) json.report(keys, `Only the first ${MOST_SERVERS} servers of a file are read.`);
  return entries.slice(0, MOST_SERVERS).flatMap(([name, entry]) => {
    try {
      const definition = definitionOf(name, entry, json.at(['inputs']), { file, root, shipped });
      return !shipped || definition.settings.disabled || trust.admits(forApproval(definition)) ? definition : [];
    } catch (error) {
      json.report([...keys, name], messageOf(error));
      return [];
    }
  });
}

export function serversIn(json: JsonSource): McpDefinition[] {
  const keys = LIST_KEYS.filter((key) => json.at([key]) !== undefined).map((key) => [key]);
  // A `.mcp.json` may be the bare list.
  const isBare = !keys.length && json.source.relative === '.mcp.json';
  return (isBare ? [[]] : keys).flatMap((path) => serversAt(json, path));
}

export const readServers: Reader = (source) => {
  const json = new JsonSource(source);
  return { mcpServers: serversIn(json), problems: json.problems };
};

/** Claude Code keeps the user's servers, and those that they added for one folder, among its own state. */
export function readClaudeState(source: Source): Partial<Setup> {
  // A program writes it, so it has no comments, and it can be too large for the lenient parser to be quick.
  const json = new JsonSource(source, JSON.parse(source.text));
  const project = ['projects', source.root.replaceAll('\\', '/')];
  const switchedOff = [json.at([...project, 'disabledMcpServers']) ?? []].flat();
  const all = [...serversAt(json, [...project, 'mcpServers']), ...serversAt(json, ['mcpServers'])];
  return { mcpServers: all.filter(({ name }) => !switchedOff.includes(name)), problems: json.problems };
}
