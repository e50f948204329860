import fs from 'node:fs';
import path from 'node:path';
import { statOf } from './disk';

const DEEPEST_SUBMODULE = 4;
/** Settings by which `git status`, `diff` or `log` start a program, read more settings, fetch, or look elsewhere. */
const RISKY_KEYS = 'textconv|external|command|clean|smudge|process|program|path|uploadpack|sshcommand|gitproxy|vcs';
/** With `true` or `false` it is git's own monitor, and with anything else a program. */
const FOREIGN_MONITOR = String.raw`fsmonitor(?!\s*=\s*(true|false)\s*$)`;
const STARTS_PROGRAM = new RegExp(String.raw`(^|\])\s*(${FOREIGN_MONITOR}|(${RISKY_KEYS})\b)|\[\s*protocol`, 'im');

function textOf(...steps: string[]): string {
  const file = path.join(...steps);
  return statOf(file)?.isFile() || statOf(file)?.isSymbolicLink() ? fs.readFileSync(file, 'utf8') : '';
}

/** In a worktree or a submodule, `.git` is a file that names the real folder. */
export function gitFolderAt(top: string): string {
  const entry = path.join(top, '.git');
  return statOf(entry)?.isFile()
    ? path.resolve(
        top,
        textOf(entry)
          .replace(/^gitdir:/, '')
          .trim(),
      )
    : entry;
}

function valuesOf(key: string, settings: string): string[] {
  return [...settings.matchAll(new RegExp(`^\\s*${key}\\s*=\\s*"?(.*?)"?\\s*$`, 'gim'))].map(([, value = '']) => value);
}

/**
 * Whether the repository at this folder would make a git command that only reads start a program. The user's global
 * settings are their own. Every such command asks this, so it reads files and starts no process.
 */
export function startsPrograms(folder: string, depth = 0): boolean {
  const own = statOf(path.join(folder, '.git')) && gitFolderAt(folder);
  if (!own) {
    // Git takes such a folder for a bare repository, and a clone can bring one along, settings and all.
    if (statOf(path.join(folder, 'HEAD'))) return true;
    return depth === 0 && path.dirname(folder) !== folder && startsPrograms(path.dirname(folder));
  }
  // Git passes over a `.git` that is no repository, and looks further.
  if (!statOf(path.join(own, 'HEAD'))) return true;
  const common = path.resolve(own, textOf(own, 'commondir').trim());
  const settings = `${textOf(common, 'config')}\n${textOf(own, 'config.worktree')}`;
  const hookFolders = [path.join(common, 'hooks'), ...valuesOf('hooksPath', settings)];
  if (
    STARTS_PROGRAM.test(settings) ||
    hookFolders.some((hooks) => statOf(path.resolve(folder, hooks, 'post-index-change')))
  )
    return true;
  const submodules = valuesOf('path', textOf(folder, '.gitmodules'));
  return submodules.some((inner) => depth >= DEEPEST_SUBMODULE || startsPrograms(path.join(folder, inner), depth + 1));
}
