import type { Danger } from './analysis';

export const LIMITS = { parts: 200, words: 2000, characters: 10_000, folders: 8, scripts: 3 } as const;

/** One simple command, as the shell would start it. */
export interface Invocation {
  text: string;
  /** After expansion. What cannot be expanded stays as written. */
  words: string[];
  /** `NAME=value`, for each variable that it sets. */
  assignments: string[];
  /** Where it may run: more than one place if a `cd` before it may have failed. */
  folders: readonly string[];
  redirects: { use: 'reads' | 'writes' | 'replaces'; path: string }[];
  readsPipe?: boolean;
  /** The simple command whose output, and nothing else, is its input. */
  pipedFrom?: Invocation;
  /** The folders that its wildcards list. */
  listed?: string[];
  /** For each word such as `dist/*`, the folder whose every file it names. */
  wholeFolders?: string[];
  unclear?: string;
  danger?: Danger;
}

/** Ends the analysis of a command, which is then one part that is not understood. */
export class NotUnderstood extends Error {}

export const UNPARSED = 'It could not be parsed.';
export const TOO_LARGE = 'It is too long or too deeply nested to be analysed.';
