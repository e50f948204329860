// opencode.json: its servers and rules, the agents and commands in it, and the files of rules that it names.
import os from 'node:os';
import path from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { Minimatch } from 'minimatch';
import { BadLine, messageOf, Problem } from '../../../engine/problem';
import { agentName, standInFor } from '../../../engine/setup/names';
import { isObject } from '../../../protocol/json';
import { type Rule, ruleText } from '../../../protocol/permissions';
import { statBehindLinks } from '../../node/disk';
import { readAgent } from './agents';
import { JsonSource } from './json-source';
import { openCodeRulesAt } from './opencode-rules';
import { readCommand } from './prompts';
import { isDenied } from './restrictions';
import { readNamedRule } from './rules';
import { serversIn } from './servers';
import type { NamedPlace, Part, Reader, Source } from './source';

type Json = Record<string, unknown>;

interface Entry {
  name: string;
  keys: JSONPath;
  fields: Json;
}

const MOST_ENTRIES = 500;
const MOST_INSTRUCTIONS = 100;
const LONGEST_PATH = 300;

export const readOpenCodeConfig: Reader = (source) => {
  const json = new JsonSource(source);
  const { file, shipped } = source;
  const common = openCodeRulesAt(json, []);
  const agents = entriesAt(json, 'agent').map((entry) => ({ ...entry, rules: rulesOfAgent(json, entry) }));
  const allowances = [{ name: 'every agent', rules: common }, ...agents].flatMap(({ name, rules }) =>
    rules.filter(({ action }) => action === 'allow').map((rule) => `${ruleText(rule)} for ${name}`),
  );
  const approval = { file, part: 'permission', effect: 'lets agents act without asking you' };
  const mayAllow =
    !shipped || !allowances.length || source.trust.admits({ ...approval, content: allowances.join('\n') });
  const inForce = (rules: Rule[]): Rule[] =>
    rules
      .filter(({ action }) => mayAllow || action !== 'allow')
      .map((rule) => ({ ...rule, source: shipped ? path.basename(file) : file, shipped }));

  const disabled = agents.flatMap(({ name, fields }): Rule[] =>
    fields.disable === true ? [{ tool: 'task', pattern: standInFor(agentName(name)), action: 'deny' }] : [],
  );
  const orderedRules = inForce([...common, ...disabled]);
  const parts = [
    ...agents.map((entry) => agentOf(json, entry, entry.rules)),
    ...entriesAt(json, 'command').map((entry) => readEntry(json, entry, 'template', readCommand)),
  ];
  return {
    mcpServers: serversIn(json),
    orderedRules,
    // No rule in another file makes an exception to a denial that has none in its own.
    permissions: orderedRules.filter((rule, at) => rule.action === 'deny' && !hasException(rule, orderedRules, at)),
    agentRules: agents.map(({ name, rules }) => ({ agent: agentName(name), rules: inForce(rules) })),
    agents: parts.flatMap((part) => part.agents ?? []),
    commands: parts.flatMap((part) => part.commands ?? []),
    skipped: parts.flatMap((part) => part.skipped ?? []),
    places: instructionsOf(json),
    problems: json.problems,
  };
};

function hasException({ tool, pattern }: Rule, rules: Rule[], at: number): boolean {
  const isWide = !pattern && (tool === 'read' || tool === 'edit' || tool.includes('*'));
  return rules.some((later, index) => index > at && later.action !== 'deny' && (isWide || later.tool === tool));
}

function entriesAt(json: JsonSource, key: string): Entry[] {
  const at = json.spelt([key]);
  const listed = json.at(at) ?? {};
  if (!isObject(listed)) json.report(at, `"${key}" must be an object, with an entry for each ${key}.`);
  const entries = isObject(listed) ? Object.entries(listed) : [];
  if (entries.length > MOST_ENTRIES) throw json.fault(at, `It can have ${MOST_ENTRIES} ${key}s. Move some to files.`);
  return entries.flatMap(([name, fields]) => {
    if (isObject(fields)) return { name, keys: [...at, name], fields };
    json.report([...at, name], `The ${key} "${name}" must be an object.`);
    return [];
  });
}

function rulesOfAgent(json: JsonSource, { name, keys }: Entry): Rule[] {
  const rules = openCodeRulesAt(json, keys);
  // The planner may change nothing but its plan, and that it must.
  return name === 'plan' ? rules.filter(({ tool }) => tool !== 'edit' && tool !== 'write') : rules;
}

/** An entry for one of OpenCode's own agents, or one with nothing to say of itself, only amends another. */
function agentOf(json: JsonSource, entry: Entry, rules: Rule[]): Part {
  const { name, fields } = entry;
  const { permission: _read, permissions: _alsoRead, ...rest } = fields;
  const role = standInFor(name);
  if (role === name && (fields.prompt || fields.description)) {
    const readonly = isDenied(rules, 'edit') && isDenied(rules, 'bash');
    return readEntry(json, { ...entry, fields: { ...rest, readonly } }, 'prompt', readAgent);
  }
  const unread = Object.keys(rest).filter((key) => key !== 'tools' && key !== 'disable');
  const cause = `Of the agent "${name}", ${unread.join(', ')} is not read. Set it under roles.${role} in Tutti's config.`;
  return unread.length ? { skipped: [{ path: json.source.file, cause }] } : {};
}

/** An entry has the fields of a Markdown file, and its body under `bodyKey`. JSON is YAML, so one reader serves both. */
function readEntry(json: JsonSource, { name, keys, fields }: Entry, bodyKey: string, read: Reader): Part {
  const { source } = json;
  const { [bodyKey]: body = '', ...rest } = fields;
  const head = Object.entries(rest)
    .filter(([key]) => /^\w+$/.test(key))
    .map(([key, value]) => `${key.toLowerCase()}: ${JSON.stringify(value)}\n`);
  try {
    if (typeof body !== 'string') throw new Problem(`Its "${bodyKey}" must be text.`);
    const takesIn: string[] = [];
    const filled = body.replace(/\{file:([^{}]+)\}/g, (_all, written) => {
      const file = pathOf(written, path.dirname(source.file));
      takesIn.push(file);
      return source.textOf(file).trim();
    });
    const { skipped, ...part } = read({
      ...source,
      takesIn,
      relative: `${name}.md`,
      text: `---\n${head.join('')}---\n${filled}`,
    });
    return { ...part, skipped: skipped?.map((one) => ({ ...one, cause: `"${name}": ${one.cause}` })) };
  } catch (error) {
    json.report(keys, `"${name}" is not loaded. ${error instanceof BadLine ? error.fault : messageOf(error)}`);
    return {};
  }
}

function pathOf(written: string, base: string): string {
  // Merely looking at a network path on Windows sends the user's credentials there.
  if (/^([\\/]{2}|\w+:\/\/)/.test(written)) throw new Problem(`${written} is an address. Name a file on this machine.`);
  if (written.length > LONGEST_PATH) throw new Problem(`A path can have ${LONGEST_PATH} characters.`);
  return /^~[\\/]/.test(written) ? path.join(os.homedir(), written.slice(1)) : path.resolve(base, written);
}

function instructionsOf(json: JsonSource): NamedPlace[] {
  const keys = json.spelt(['instructions']);
  const all = json.texts(keys);
  if (all.length > MOST_INSTRUCTIONS) json.report(keys, `Only the first ${MOST_INSTRUCTIONS} instructions are read.`);
  return all.slice(0, MOST_INSTRUCTIONS).flatMap((written, at) => {
    try {
      return placeOf(written.trim(), json.source);
    } catch (error) {
      json.report([...keys, at], `These instructions are not read. ${messageOf(error)}`);
      return [];
    }
  });
}

function placeOf(written: string, { root, shipped, dependOn }: Source): NamedPlace {
  const steps = written.split(/[\\/]/);
  const firstWild = steps.findIndex((step) => /[*?[{]/.test(step));
  const fixed = firstWild < 0 ? written : `${steps.slice(0, firstWild).join('/')}/`.replace(/^\/$/, '.');
  const at = pathOf(fixed, root);
  const isInProject = path.join(at, path.sep).startsWith(path.join(root, path.sep));
  const place = { from: 'opencode', at, shipped: shipped || isInProject, read: readNamedRule } as const;
  if (firstWild < 0) {
    dependOn(at);
    // The user's own list is for every project, and not each has every file.
    if (shipped && !statBehindLinks(at)?.isFile()) throw new Problem(`There is no file ${written}.`);
    return place;
  }
  if (shipped && !isInProject) throw new Problem("A pattern must stay inside the project's folder.");
  const matcher = new Minimatch(steps.slice(firstWild).join('/').slice(0, LONGEST_PATH), { braceExpandMax: 200 });
  return { ...place, files: { test: (file) => matcher.match(file) }, leadsOn: (folder) => matcher.match(folder, true) };
}
