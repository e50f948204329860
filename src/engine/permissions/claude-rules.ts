// Claude Code's permission rules, such as `Bash(npm test:*)` and `Read(./.env)`, as Tutti's.
import type { Action, Rule } from '../../protocol/permissions';
import { MCP_PREFIX, serverOf } from '../mcp/names';
import { Problem } from '../problem';

/** Tutti's `read` covers every tool that reads a path, and `edit` every one that writes. */
const TOOLS: Record<string, string[]> = {
  '*': ['*'],
  bash: ['bash'],
  powershell: ['bash'],
  read: ['read'],
  ls: ['read'],
  glob: ['glob'],
  grep: ['grep'],
  edit: ['edit'],
  multiedit: ['edit'],
  write: ['write'],
  notebookedit: ['notebook'],
  webfetch: ['web_fetch'],
  websearch: ['web_search'],
  task: ['task'],
  agent: ['task'],
  skill: ['skill'],
  todowrite: ['todo'],
  askuserquestion: ['question'],
};
const PATH_TOOLS = ['read', 'glob', 'grep', 'edit', 'write', 'notebook'];
const AGENTS: Record<string, string> = { explore: 'researcher', 'general-purpose': 'worker', plan: 'planner' };

/** `base` is the folder that a path with one leading slash starts from. Throws a `Problem` for what has no meaning here. */
export function rulesOfClaude(written: string, action: Action, base: string): Rule[] {
  const [, name, inside = ''] = /^\s*([\w*.-]+)\s*(?:\((.*)\))?\s*$/s.exec(written) ?? [];
  if (!name) throw new Problem(`"${written}" is not a rule. Write Tool or Tool(pattern).`);
  if (name.startsWith(MCP_PREFIX))
    return [{ tool: serverOf(name) || name.endsWith('*') ? name : `${name}__*`, action }];
  const tools = Object.hasOwn(TOOLS, name.toLowerCase()) ? TOOLS[name.toLowerCase()] : undefined;
  if (!tools) throw new Problem(`The rule "${written}" is for a tool that Tutti does not have.`);
  const pattern = inside.trim();
  return tools.flatMap((tool): Rule[] =>
    pattern === '' || pattern === '*'
      ? [{ tool, action }]
      : patternsOf(tool, pattern, action, base).map((one) => ({ tool, pattern: one, action })),
  );
}

function patternsOf(tool: string, pattern: string, action: Action, base: string): string[] {
  if (PATH_TOOLS.includes(tool)) return pathPatterns(pattern, action, base);
  if (tool === 'web_fetch') return [pattern.replace(/^domain:\s*/i, '')];
  if (tool === 'task') return [AGENTS[pattern.toLowerCase()] ?? pattern.toLowerCase()];
  return [pattern.replace(/\\([()])/g, '$1').replace(/\s*:\*$/, ' *')];
}

/** As in a `.gitignore`: a bare name is found at any depth, and a folder covers all that is in it. */
function pathPatterns(written: string, action: Action, base: string): string[] {
  const path = written.replace(/(?<=.)\/$/, '');
  let pattern = path.replace(/^\.\//, '');
  if (path.startsWith('//')) pattern = path.slice(1);
  else if (path.startsWith('/')) pattern = base.replaceAll('\\', '/').replace(/[*?[\]{}()]/g, '[$&]') + path;
  // Where the two readings of `./name` differ, a denial takes the wider and an allowance the narrower.
  else if (!(action === 'allow' ? path : pattern).includes('/')) pattern = `**/${pattern}`;
  return pattern.endsWith('**') ? [pattern] : [pattern, `${pattern}/**`];
}

/** A settings file's `permissions`, by what they do. Whatever cannot be read is reported. */
export function claudePermissions(
  json: unknown,
  base: string,
  report: (cause: string) => void,
): Record<Action, Rule[]> {
  const permissions = (json ?? {}) as Record<string, unknown>;
  const textsAt = (key: string): string[] => [permissions[key] ?? []].flat().map(String);
  const rulesFor = (action: Action): Rule[] =>
    textsAt(action).flatMap((written) => {
      try {
        return rulesOfClaude(written, action, base);
      } catch (error) {
        report((error as Problem).message);
        return [];
      }
    });
  return { allow: rulesFor('allow'), ask: rulesFor('ask'), deny: rulesFor('deny') };
}
