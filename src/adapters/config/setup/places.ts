import { MARKDOWN_PLACES } from './markdown-places';
import { readOpenCodeConfig } from './opencode-config';
import { readClaudeState, readServers } from './servers';
import { readClaudeSettings, readTuttiConfig } from './settings-files';
import type { Base, Place } from './source';

function openCodeFiles(base: Base, folder: string): Place[] {
  const paths = [`${folder}/opencode.jsonc`, `${folder}/opencode.json`];
  return paths.map((path) => ({ from: 'opencode', base, path, guards: true, read: readOpenCodeConfig }));
}

/** Everything that is read. Within one folder, an earlier row wins a name. */
export const PLACES: readonly Place[] = [
  ...MARKDOWN_PLACES,
  { from: 'tutti', base: 'project', path: '.tutti/config.json', guards: true, read: readTuttiConfig },
  { from: 'tutti', base: 'tutti', path: 'config.json', read: readTuttiConfig },

  { from: 'claude', base: 'project', path: '.claude/settings.local.json', guards: true, read: readClaudeSettings },
  { from: 'claude', base: 'project', path: '.claude/settings.json', guards: true, read: readClaudeSettings },
  { from: 'claude', base: 'claude', path: 'settings.json', guards: true, read: readClaudeSettings },

  { from: 'claude', base: 'project', path: '.mcp.json', read: readServers },
  { from: 'vscode', base: 'project', path: '.vscode/mcp.json', read: readServers },
  { from: 'cursor', base: 'project', path: '.cursor/mcp.json', read: readServers },
  ...openCodeFiles('project', '.opencode'),
  ...openCodeFiles('project', '.'),
  { from: 'claude', base: 'claude', path: '.claude.json', mostMb: 50, read: readClaudeState },
  { from: 'claude', base: 'home', path: '.claude.json', mostMb: 50, read: readClaudeState },
  { from: 'vscode', base: 'config', path: 'Code/User/mcp.json', read: readServers },
  { from: 'vscode', base: 'home', path: 'Library/Application Support/Code/User/mcp.json', read: readServers },
  { from: 'vscode', base: 'home', path: 'AppData/Roaming/Code/User/mcp.json', read: readServers },
  { from: 'cursor', base: 'home', path: '.cursor/mcp.json', read: readServers },
  ...openCodeFiles('config', 'opencode'),
];
