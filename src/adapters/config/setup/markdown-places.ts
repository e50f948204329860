import type { Dialect } from '../../../protocol/setup';
import { readRule } from './rules';
import type { Base, Place, Reader } from './source';

type Row = [from: Dialect, base: Base, path: string, files?: RegExp];

const MARKDOWN = /\.md$/i;

/** These also count in the folders inside a project. */
const NESTING_RULES: Row[] = [
  ['claude', 'project', 'CLAUDE.local.md'],
  ['shared', 'project', 'AGENTS.md'],
  ['claude', 'project', 'CLAUDE.md'],
  ['claude', 'project', '.claude/CLAUDE.md'],
  ['tutti', 'project', '.tutti/rules', MARKDOWN],
  ['claude', 'project', '.claude/rules', MARKDOWN],
  ['cursor', 'project', '.cursor/rules', /\.mdc?$/i],
];

const RULES: Row[] = [
  ['tutti', 'project', '.tutti/AGENTS.md'],
  ['cursor', 'project', '.cursorrules'],
  ['cline', 'project', '.clinerules', /^(?!(workflows|hooks|skills)\/).*\.(md|txt)$/i],
  ['copilot', 'project', '.github/copilot-instructions.md'],
  ['copilot', 'project', '.github/instructions', /\.instructions\.md$/i],
  ['tutti', 'tutti', 'AGENTS.md'],
  ['tutti', 'tutti', 'rules', MARKDOWN],
  ['claude', 'claude', 'CLAUDE.md'],
  ['claude', 'claude', 'rules', MARKDOWN],
  ['opencode', 'config', 'opencode/AGENTS.md'],
  ['shared', 'home', '.codex/AGENTS.md'],
  ['cline', 'home', 'Documents/Cline/Rules', /\.(md|txt)$/i],
  ['copilot', 'home', '.copilot/copilot-instructions.md'],
  ['copilot', 'home', '.copilot/instructions', /\.instructions\.md$/i],
];

function placesOf(rows: Row[], read: Reader, nests = false): Place[] {
  return rows.map(([from, base, path, files]) => ({ from, base, path, files, read, nests }));
}

export const MARKDOWN_PLACES: readonly Place[] = [
  ...placesOf(NESTING_RULES, readRule, true),
  ...placesOf(RULES, readRule),
];
