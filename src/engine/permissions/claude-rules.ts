// Claude Code's permission rules, such as `Bash(npm test:*)` and `Read(./.env)`, as Tutti's.
import type { Action, Rule } from '../../protocol/permissions';
import { MCP_PREFIX, serverOf } from '../mcp/names';
import { Problem } from '../problem';
import { literalPath } from './patterns';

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
  const isBlanket = pattern === '' || pattern === '*';
  return tools.flatMap((tool): Rule[] => {
    if (isBlanket) return [{ tool, action }];
    const rule = { tool, pattern: patternOf(tool, pattern, action, base), action };
    // Who denies `npm run deploy:*` means `deploy:prod` too.
    const namesScripts = tool === 'bash' && action !== 'allow' && /\s\S+:\*$/.test(pattern);
    return namesScripts ? [{ ...rule, pattern }, rule] : [rule];
  });
}

function patternOf(tool: string, pattern: string, action: Action, base: string): string {
  if (PATH_TOOLS.includes(tool)) return pathPattern(pattern, action, base);
  if (tool === 'web_fetch') return pattern.replace(/^domain:\s*/i, '');
  if (tool === 'task') return AGENTS[pattern.toLowerCase()] ?? pattern.toLowerCase();
  return pattern.replace(/\\([()])/g, '$1').replace(/\s*:\*$/, ' *');
}

/** Claude Code starts an absolute path with two slashes. */
function pathPattern(written: string, action: Action, base: string): string {
  if (written.startsWith('//')) return written.slice(1);
  if (written.startsWith('/')) return literalPath(base) + written;
  // People mean `./name` both ways, so a denial takes the wider and an allowance the narrower.
  return action === 'allow' ? written : written.replace(/^\.\//, '');
}
