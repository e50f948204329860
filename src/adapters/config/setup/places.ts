import { MARKDOWN_PLACES } from './markdown-places';
import { readClaudeState, readServers } from './servers';
import { readClaudeSettings, readTuttiConfig } from './settings-files';
import type { Place } from './source';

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
  { from: 'opencode', base: 'project', path: 'opencode.jsonc', read: readServers },
  { from: 'opencode', base: 'project', path: 'opencode.json', read: readServers },
  { from: 'claude', base: 'claude', path: '.claude.json', mostMb: 50, read: readClaudeState },
  { from: 'claude', base: 'home', path: '.claude.json', mostMb: 50, read: readClaudeState },
  { from: 'vscode', base: 'config', path: 'Code/User/mcp.json', read: readServers },
  { from: 'vscode', base: 'home', path: 'Library/Application Support/Code/User/mcp.json', read: readServers },
  { from: 'vscode', base: 'home', path: 'AppData/Roaming/Code/User/mcp.json', read: readServers },
  { from: 'cursor', base: 'home', path: '.cursor/mcp.json', read: readServers },
  { from: 'opencode', base: 'config', path: 'opencode/opencode.jsonc', read: readServers },
  { from: 'opencode', base: 'config', path: 'opencode/opencode.json', read: readServers },
];
