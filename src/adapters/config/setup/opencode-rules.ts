// The `permission` and `tools` of opencode.json, at its top or in one of its agents.
import type { JSONPath } from 'jsonc-parser';
import { isBlanket } from '../../../engine/permissions/patterns';
import { standInFor } from '../../../engine/setup/names';
import type { Rule } from '../../../protocol/permissions';
import type { Value } from './front-matter';
import type { JsonSource } from './json-source';
import { type MapReader, rulesOfMap } from './permission-map';
import { ALL_MCP, joinedMcpNames, toolsNamed } from './tool-names';

const MOST_RULES = 5000;
/** What a restriction that is not understood is likeliest to be about. */
const CHANGING = ['edit', 'bash', ALL_MCP];
/** What `*` means. The tools by which agents talk to each other are left out. */
const EVERY_TOOL = ['read', 'task', 'skill', 'web_fetch', 'web_search', ...CHANGING];

/** In the order in which they are judged: the last match wins. */
export function openCodeRulesAt(json: JsonSource, at: JSONPath): Rule[] {
  let isInDoubt = false;
  const written = ['tools', 'permission', 'permissions'].flatMap((key) => {
    const keys = json.spelt([...at, key]);
    const map = json.at(keys);
    const reader: MapReader = {
      toolsNamed: (name) => toolsNamed(name, false) ?? (name.includes('_') ? joinedMcpNames(name) : undefined),
      onUnknown(name): void {
        isInDoubt = true;
        json.report([...keys, name], `"${name}" is not understood, so every edit, command and MCP call asks.`);
      },
      onBadAction: (name, remark) => json.report([...keys, name], remark),
    };
    if (Array.isArray(map) && map.length) reader.onUnknown(key);
    return map === undefined || map === null || Array.isArray(map) ? [] : rulesOfMap(asValue(map), reader);
  });
  if (written.length > MOST_RULES) throw json.fault(at, `It can have ${MOST_RULES} rules. Use wider ones.`);
  const rules = written.sort((left, right) => reachOf(right) - reachOf(left)).flatMap(asTuttis);
  if (!isInDoubt) return rules;
  return [
    ...CHANGING.map((tool): Rule => ({ tool, action: 'ask' })),
    ...rules.map((rule): Rule => (rule.action === 'allow' && mayChange(rule) ? { ...rule, action: 'ask' } : rule)),
  ];
}

function asValue(json: unknown): Value {
  return JSON.parse(JSON.stringify(json), (_key, part) => (typeof part === 'object' && part ? part : String(part)));
}

/** Here a rule for `read` also holds for `grep`, and the other way round, so the wider must come first. */
function reachOf({ tool, pattern }: Rule): number {
  if (!isBlanket(pattern)) return 0;
  if (tool === '*') return 3;
  return tool === 'read' || tool === 'edit' ? 2 : 1;
}

function asTuttis(rule: Rule): Rule[] {
  const { tool, pattern, action } = rule;
  if (tool === '*') return EVERY_TOOL.map((each) => ({ ...rule, tool: each }));
  if (tool === 'task' && pattern)
    return [...new Set([pattern, standInFor(pattern)])].map((one) => ({ ...rule, pattern: one }));
  // Such a pattern is about what is searched for, which no rule here can be.
  if (tool === 'grep' && pattern) return action === 'allow' ? [] : [{ tool, action: 'ask' }];
  return [rule];
}

function mayChange({ tool }: Rule): boolean {
  return tool === 'write' || CHANGING.some((name) => tool.startsWith(name.replace('*', '')));
}
