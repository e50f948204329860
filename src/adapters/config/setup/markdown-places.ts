import type { Dialect } from '../../../protocol/setup';
import { readAgent } from './agents';
import { readCommand, readSkill } from './prompts';
import { readRule } from './rules';
import type { Base, Place, Reader } from './source';

type Row = [from: Dialect, base: Base, path: string, files?: RegExp];

const MARKDOWN = /\.md$/i;
/** In lower case, it is likelier a command that writes one. */
const NOT_README = /(?<!(^|\/)README)\.[mM][dD]$/;
const SKILL = /\/SKILL\.md$/i;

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

const AGENTS: Row[] = [
  ['tutti', 'project', '.tutti/agents', NOT_README],
  ['claude', 'project', '.claude/agents', NOT_README],
  ['opencode', 'project', '.opencode/agents', NOT_README],
  ['opencode', 'project', '.opencode/agent', NOT_README],
  ['copilot', 'project', '.github/agents', NOT_README],
  ['copilot', 'project', '.github/chatmodes', NOT_README],
  ['tutti', 'tutti', 'agents', NOT_README],
  ['claude', 'claude', 'agents', NOT_README],
  ['opencode', 'config', 'opencode/agents', NOT_README],
  ['opencode', 'config', 'opencode/agent', NOT_README],
  ['copilot', 'home', '.copilot/agents', NOT_README],
];

const SKILLS: Row[] = [
  ['tutti', 'project', '.tutti/skills', SKILL],
  ['claude', 'project', '.claude/skills', SKILL],
  ['shared', 'project', '.agents/skills', SKILL],
  ['opencode', 'project', '.opencode/skills', SKILL],
  ['opencode', 'project', '.opencode/skill', SKILL],
  ['copilot', 'project', '.github/skills', SKILL],
  ['tutti', 'tutti', 'skills', SKILL],
  ['claude', 'claude', 'skills', SKILL],
  ['shared', 'home', '.agents/skills', SKILL],
  ['opencode', 'config', 'opencode/skills', SKILL],
  ['opencode', 'config', 'opencode/skill', SKILL],
  ['copilot', 'home', '.copilot/skills', SKILL],
];

const COMMANDS: Row[] = [
  ['tutti', 'project', '.tutti/commands', NOT_README],
  ['claude', 'project', '.claude/commands', NOT_README],
  ['opencode', 'project', '.opencode/commands', NOT_README],
  ['opencode', 'project', '.opencode/command', NOT_README],
  ['copilot', 'project', '.github/prompts', /\.prompt\.md$/i],
  ['tutti', 'tutti', 'commands', NOT_README],
  ['claude', 'claude', 'commands', NOT_README],
  ['opencode', 'config', 'opencode/commands', NOT_README],
  ['opencode', 'config', 'opencode/command', NOT_README],
];

function placesOf(rows: Row[], read: Reader, nests = false): Place[] {
  return rows.map(([from, base, path, files]) => ({ from, base, path, files, read, nests }));
}

export const MARKDOWN_PLACES: readonly Place[] = [
  ...placesOf(NESTING_RULES, readRule, true),
  ...placesOf(RULES, readRule),
  ...placesOf(AGENTS, readAgent),
  ...placesOf(SKILLS, readSkill),
  ...placesOf(COMMANDS, readCommand),
];
