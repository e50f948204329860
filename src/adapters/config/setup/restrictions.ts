// What an agent may use and do, from the fields that each tool has for it. What is not understood narrows.
import { MCP_PREFIX } from '../../../engine/mcp/names';
import { rulesOfClaude } from '../../../engine/permissions/claude-rules';
import { agentName } from '../../../engine/setup/names';
import { listOf } from '../../../engine/wording';
import { Action, type Rule } from '../../../protocol/permissions';
import type { Restrictions } from '../../../protocol/setup';
import { type FrontMatter, flagOf, isMap, type Value } from './front-matter';
import { type MapReader, rulesOfMap } from './permission-map';
import type { Source } from './source';
import { ALL_MCP, toolsNamed, toolsOfServer } from './tool-names';

/** They reach nothing but the team and the chat. */
const ALWAYS = ['post', 'follow', 'ask_parent', 'notes', 'recall'];
const CHANGING = ['edit', 'write', 'rename', 'notebook', 'move', 'delete', 'bash'];
const USUAL = [
  ...['read', 'glob', 'grep', 'language', 'diff', 'web_fetch', 'web_search', 'job', ...CHANGING],
  ...['question', 'todo', 'memory', 'skill', 'skill_query', ALL_MCP],
];
const OPEN_MODES = /^(default|acceptEdits|auto|dontAsk|bypassPermissions|manual)$/i;

/** The entries of a list of tools, which may also have spaces between them: `Read Bash(git diff:*)`. */
export function toolEntries(front: FrontMatter, key: string): string[] {
  return front.list(key).flatMap((item) => (/^[^(]*\//.test(item) ? item : (item.match(/(?:\([^()]*\)|\S)+/g) ?? [])));
}

export function restrictionsOf(source: Source, front: FrontMatter, leads: boolean, notes: string[]): Restrictions {
  return new Reading(source, front, notes).all(leads);
}

class Reading {
  private readonly tools = new Set<string>();
  private readonly taken = new Set<string>();
  private readonly rules: Rule[] = [];
  private readonly unknown: string[] = [];
  private onlyReads = false;

  constructor(
    private readonly source: Source,
    private readonly front: FrontMatter,
    private readonly notes: string[],
  ) {}

  all(leads: boolean): Restrictions {
    const { front, notes } = this;
    const key = ['tools', 'tool', 'allowedtools'].find((name) => front.value(name) !== '') ?? '';
    const value = front.value(key);
    if (isMap(value)) this.switchTools(value);
    else if (key) this.grant(toolEntries(front, key));
    else this.grant(['*']);
    if (front.list('agents').length) this.tools.add('task');
    // An agent that is there to delegate needs the right to write, for its children to have it.
    const isForDelegating = this.tools.has('task');
    if (leads && (!key || (isMap(value) && !('task' in value) && this.source.from === 'opencode')))
      this.tools.add('task');
    this.withhold(toolEntries(front, 'disallowedtools'));
    for (const name of ['permission', 'permissions']) this.readPermissions(front.value(name));
    this.readMode();
    if (this.unknown.length) notes.push(`Tools that Tutti does not have: ${listOf(this.unknown)}.`);

    const { tools, rules } = this;
    if (tools.has('edit') && tools.has('write'))
      for (const tool of ['move', 'delete']) if (!this.taken.has(tool)) tools.add(tool);
    if (tools.has('bash')) tools.add('job');
    const named = front.value('agents') === '' ? ['*'] : front.list('agents').map(agentName);
    const delegates = tools.delete('task') ? named : [];
    const changes = CHANGING.some((tool) => tools.has(tool) && !isDenied(rules, tool));
    const writes = !this.onlyReads && (changes || (isForDelegating && delegates.length > 0));
    return { rights: writes ? 'write' : 'read', tools: [...ALWAYS, ...tools], delegates, permissions: rules };
  }

  private named(name: string): string[] | undefined {
    return name === '*' ? USUAL : toolsNamed(name, this.source.from === 'copilot');
  }

  private grant(entries: string[]): void {
    const isCopilot = this.source.from === 'copilot';
    const isGivenWhole = (tools: string[]): boolean =>
      entries.some((entry) => !entry.includes('(') && this.named(entry)?.some((tool) => tools.includes(tool)));
    const closed = new Set<string>();
    if (isCopilot && entries.length) this.tools.add('skill');
    for (const entry of entries) {
      const [, name = entry, inside] = /^([\w-]+)\((.*)\)$/.exec(entry) ?? [];
      const known = this.named(name);
      // Copilot also takes a server's bare name.
      const tools = known ?? (isCopilot ? [toolsOfServer(name)] : []);
      const rules = inside === undefined || isGivenWhole(tools) ? [] : this.rulesOf(entry);
      if (!rules || !known?.length) this.unknown.push(entry);
      for (const tool of rules ? tools : []) this.tools.add(tool);
      for (const rule of rules ?? []) {
        if (!closed.has(rule.tool)) this.rules.unshift({ tool: rule.tool, action: 'deny' });
        closed.add(rule.tool);
        this.rules.push(rule);
      }
    }
  }

  /** For `Bash(git diff:*)`, or `Task(one, other)`. */
  private rulesOf(entry: string, action: Action = 'allow'): Rule[] | undefined {
    const [, name = '', inside = ''] = /^([\w-]+)\((.*)\)$/.exec(entry) ?? [];
    try {
      return inside.split(/,\s*/).flatMap((one) => rulesOfClaude(`${name}(${one})`, action, this.source.root));
    } catch {
      return undefined;
    }
  }

  /** OpenCode's map switches tools off from the full set. Elsewhere, a map that switches any on lists them all. */
  private switchTools(map: Record<string, Value>): void {
    const on = Object.keys(map).filter((name) => flagOf(map[name]) && name !== '*');
    const off = Object.keys(map).filter((name) => !flagOf(map[name]) && name !== '*');
    const startsFull = '*' in map ? flagOf(map['*']) : this.source.from === 'opencode' || (!on.length && off.length);
    this.grant(startsFull ? ['*', ...on] : on);
    this.withhold(off);
  }

  private withhold(entries: string[]): void {
    for (const entry of entries) {
      const rules = entry.includes('(') ? this.rulesOf(entry, 'deny') : [];
      const tools = rules?.length ? [] : this.named(entry);
      this.rules.push(...(rules ?? []));
      if (!tools) this.narrowFor(entry);
      for (const tool of tools ?? []) this.take(tool);
    }
  }

  private take(tool: string): void {
    this.taken.add(tool);
    this.tools.delete(tool);
    if (tool.startsWith(MCP_PREFIX)) this.tools.add(`!${tool}`);
    if (tool === 'edit' || tool === 'write') for (const other of ['move', 'delete']) this.tools.delete(other);
  }

  /** A name like `server_tool` can only be of an MCP tool. Any other may be a misspelling of anything. */
  private narrowFor(what: string): void {
    const isMcp = /^[\w-]+_[\w*-]+$/.test(what);
    this.take(ALL_MCP);
    this.onlyReads ||= !isMcp;
    const outcome = isMcp ? 'has no MCP tools' : 'is read-only and has no MCP tools';
    this.notes.push(`"${what}" is not understood, so the agent ${outcome}.`);
  }

  /** OpenCode's map of tools to actions, or Tutti's list of rules. */
  private readPermissions(value: Value): void {
    if (Array.isArray(value)) {
      for (const item of value) {
        const { tool, pattern, action } = isMap(item) ? item : {};
        if (typeof tool === 'string')
          this.addRules({ [tool]: { [typeof pattern === 'string' ? pattern : '*']: action ?? '' } });
        else this.narrowFor('permissions');
      }
    } else if (isMap(value) || (value && Action.safeParse(value.toLowerCase()).success)) this.addRules(value);
    else if (value) this.narrowFor('permission');
  }

  private addRules(map: Value): void {
    const reader: MapReader = {
      toolsNamed: (name) => this.named(name),
      onUnknown: (name) => this.narrowFor(name),
      onBadAction: (_name, remark) => this.notes.push(remark),
    };
    this.rules.push(...rulesOfMap(map, reader));
  }

  private readMode(): void {
    const { front } = this;
    const mode = front.word('permissionmode');
    const rights = front.word('rights').toLowerCase();
    if (OPEN_MODES.test(mode)) this.notes.push('permissionMode has no effect: your own rules decide what is asked.');
    this.onlyReads ||= (mode !== '' && !OPEN_MODES.test(mode)) || (rights !== '' && rights !== 'write');
    this.onlyReads ||= front.word('readonly') !== '' && flagOf(front.word('readonly')) !== false;
  }
}

export function isDenied(rules: Rule[], tool: string): boolean {
  const names = ['*', tool, ...(tool === 'bash' ? [] : ['edit'])];
  const last = rules.findLast((rule) => names.includes(rule.tool) && (rule.action !== 'deny' || !rule.pattern));
  return last?.action === 'deny';
}
