import type { Danger, GitEffect, Patch } from './analysis';

/** A search through every file under some folders. */
export interface Sweep {
  paths: string[];
  /** A file shows only if it holds a match for one of these. Without them, any file may. */
  patterns?: string[];
  /** A file's name must match one of these globs, if there are any. */
  names: string[];
  skipsHidden: boolean;
  /** With no paths it searches a pipe, if there is one. */
  prefersInput?: boolean;
}

/** What a program does with given arguments. Paths are as written. */
export interface Doing {
  onlyReads?: boolean;
  reads?: string[];
  /** Paths of which it learns names and sizes, and no content. */
  lists?: string[];
  sweep?: Sweep;
  patch?: Patch;
  skipsHooks?: boolean;
  writes?: string[];
  /** Files whose content it replaces whole. */
  replaces?: string[];
  /** Each source replaces the target, or its namesake in there if that is a folder. */
  copies?: { sources: string[]; target: string };
  /** Folders that it deletes with all that is in them. */
  wipes?: string[];
  /** Other commands that it starts. */
  runs?: string[][];
  /** It hands files to what it runs, and is unclear only for that. */
  addsFiles?: boolean;
  /** Bash text that it runs. */
  script?: string;
  /** It adds nothing to what it runs, and so needs no approval of its own. */
  isTransparent?: boolean;
  /** Where it moves before it looks at any path. */
  folders?: string[];
  unclear?: string;
  danger?: Danger;
  git?: Omit<GitEffect, 'folder'>;
}

export type Program = (words: string[]) => Doing;

/** Makes a table from one whose keys hold several names, with spaces between. */
export function byName<Entry>(groups: Record<string, Entry>): ReadonlyMap<string, Entry> {
  return new Map(Object.entries(groups).flatMap(([names, entry]) => names.split(' ').map((name) => [name, entry])));
}
