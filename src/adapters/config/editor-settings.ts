import path from 'node:path';
import { readJsonObject } from './json-file';

/** The globs that are switched on in `files.exclude` and then `search.exclude`, which can switch one off again. */
export function excludeGlobs(filesExclude: unknown, searchExclude: unknown): string[] {
  const globs = Object.entries(Object.assign({}, filesExclude, searchExclude));
  return globs.filter(([, on]) => on === true).map(([glob]) => glob.replace(/^\.\/|\/$/g, ''));
}

/** What the terminal host takes from a project's `.vscode/settings.json`, so that it sees the same files. */
export function readEditorSettings(root: string): { encoding: string; excludes: string[] } {
  const settings = readJsonObject(path.join(root, '.vscode', 'settings.json'));
  const encoding = settings['files.encoding'];
  return {
    encoding: typeof encoding === 'string' ? encoding.toLowerCase() : 'utf8',
    excludes: excludeGlobs(settings['files.exclude'], settings['search.exclude']),
  };
}
