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
const USUAL = ['agents', 'skills', 'commands'];
const EITHER_NUMBER = [...USUAL, 'agent', 'skill', 'command'];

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

/** Each tool's own folder, with the names that it gives to its folders of agents, skills and commands. */
const FOLDERS: [from: Dialect, base: Base, path: string, names: string[]][] = [
  ['tutti', 'project', '.tutti', USUAL],
  ['claude', 'project', '.claude', USUAL],
  ['shared', 'project', '.agents', ['skills']],
  ['opencode', 'project', '.opencode', EITHER_NUMBER],
  ['copilot', 'project', '.github', ['agents', 'chatmodes', 'skills', 'prompts']],
  ['tutti', 'tutti', '.', USUAL],
  ['claude', 'claude', '.', USUAL],
  ['shared', 'home', '.agents', ['skills']],
  ['opencode', 'config', 'opencode', EITHER_NUMBER],
  ['copilot', 'home', '.copilot', ['agents', 'skills']],
];

const KINDS: [names: string[], files: RegExp, read: Reader][] = [
  [['agents', 'agent', 'chatmodes'], NOT_README, readAgent],
  [['skills', 'skill'], SKILL, readSkill],
  [['commands', 'command'], NOT_README, readCommand],
  [['prompts'], /\.prompt\.md$/i, readCommand],
];

function rowsIn(wanted: string[], files: RegExp): Row[] {
  return FOLDERS.flatMap(([from, base, path, names]) =>
    names.filter((name) => wanted.includes(name)).map((name): Row => [from, base, `${path}/${name}`, files]),
  );
}

function placesOf(rows: Row[], read: Reader, nests = false): Place[] {
  const isLazy = read === readAgent || read === readSkill;
  return rows.map(([from, base, path, files]) => ({ from, base, path, files, read, nests, isLazy }));
}

export const MARKDOWN_PLACES: readonly Place[] = [
  ...placesOf(NESTING_RULES, readRule, true),
  ...placesOf(RULES, readRule),
  ...KINDS.flatMap(([names, files, read]) => placesOf(rowsIn(names, files), read)),
];
