import { fullName, MCP_PREFIX, serverName, serverOf } from '../../../engine/mcp/names';
import { plain } from './front-matter';

export const ALL_MCP = `${MCP_PREFIX}*`;
const LONGEST_NAME = 100;
const SEARCHING = ['glob', 'grep', 'language'];
const EDITING = ['edit', 'rename', 'notebook'];

/** Tutti's tools, then what Claude Code, OpenCode and Copilot call them, in lower case and without separators. */
const ROWS: [tools: string[], names: string][] = [
  [['read'], 'read readfile view viewimage ls list listdirectory notebookread getnotebooksummary'],
  [['glob'], 'glob filesearch findtestfiles'],
  [['grep'], 'grep textsearch'],
  [['read', ...SEARCHING], 'search codebase'],
  [['language'], 'language lsp usages problems'],
  [EDITING, 'edit'],
  [['edit'], 'multiedit strreplace strreplaceeditor'],
  [['write'], 'write create createfile createdirectory'],
  [[...EDITING, 'write'], 'editfiles'],
  [['notebook'], 'notebook notebookedit editnotebook createjupyternotebook'],
  [['move'], 'move'],
  [['delete'], 'delete'],
  [['rename'], 'rename'],
  [['bash'], 'bash shell powershell execute terminal terminalcommand runcommands runinterminal runterminalcommand'],
  [['job'], 'job bashoutput killshell killbash getterminaloutput awaitterminal killterminal'],
  [['diff'], 'diff changes'],
  [['web_fetch'], 'webfetch fetch'],
  [['web_search'], 'websearch'],
  [['web_fetch', 'web_search'], 'web'],
  [['task'], 'task agent customagent runsubagent paralleltasks'],
  [['skill'], 'skill'],
  [['todo'], 'todo todos todowrite todoread taskcreate taskupdate tasklist taskget'],
  [['question'], 'question askuserquestion askquestions askuser'],
  [['memory'], 'memory'],
  [[ALL_MCP], 'mcp'],
  // Known, and of no effect here.
  [[], 'patch applypatch codesearch doomloop think new extensions vscode vscodeapi githubrepo opensimplebrowser'],
  [[], 'runtasks runtests runnotebooks testfailure terminallastcommand terminalselection searchresults slashcommand'],
  [[], 'exitplanmode enterplanmode sendmessage taskoutput taskstop toolsearch post follow askparent notes recall'],
];
const TOOLS = new Map(ROWS.flatMap(([tools, names]) => names.split(' ').map((name) => [name, tools] as const)));

/** Copilot names a tool as `set/tool`. Any other first part is an MCP server. */
const COPILOT_SETS = /^(read|search|edit|execute|web|agent|vscode|runCommands|runTasks|browser)\/(.+)/i;

/** Tutti's tools for a name, or nothing if the name is not known. */
export function toolsNamed(written: string, isCopilot: boolean): string[] | undefined {
  const known = TOOLS.get(isCopilot && plain(written) === 'edit' ? 'editfiles' : plain(written));
  if (known) return known;
  const [, set, member = ''] = COPILOT_SETS.exec(written) ?? [];
  if (set) return (member === '*' ? toolsNamed(set, true) : TOOLS.get(plain(member))) ?? [];
  if (written.startsWith(MCP_PREFIX)) return [serverOf(written) || written.endsWith('*') ? written : `${written}__*`];

  const [, server, tool] = /^(.+)\/([^/]+)$/.exec(written) ?? [];
  if (server && tool) return [tool === '*' ? toolsOfServer(server) : fullName(serverName(server), tool)];
  const [, start] = /^([\w-]+?)_?\*$/.exec(written) ?? [];
  return start ? [...new Set([toolsOfServer(start), ...joinedMcpNames(written)])] : undefined;
}

/** OpenCode writes `server_tool` and `server_*`, so any of the underscores may be the one between the two. */
export function joinedMcpNames(written: string): string[] {
  return [...written.slice(0, LONGEST_NAME).matchAll(/_/g)].map(
    ({ index }) => fullName(serverName(written.slice(0, index)), '') + written.slice(index + 1),
  );
}

export function toolsOfServer(server: string): string {
  return `${fullName(serverName(server), '')}*`;
}
