import type { Trust } from '../../../engine/ports/setup';
import type { Rule } from '../../../protocol/permissions';
import type { Dialect, Setup } from '../../../protocol/setup';

/** One file that was found, as a reader gets it. */
export interface Source {
  file: string;
  /** Where it is once links are followed. */
  real: string;
  /** Its path from the place's folder, with forward slashes; or its name, if the place is one file. */
  relative: string;
  from: Dialect;
  shipped: boolean;
  /** The project folder that holds the place. For the user's own files, the first root. */
  root: string;
  /** It is the user's, or the first root's. Only those have a say in the settings. */
  isMain: boolean;
  /** Without a byte-order mark, and with plain line feeds. */
  text: string;
  /** There if `text` is only the file's start, with all of its front matter. Reads the file as it is now. */
  wholeText?(): string;
  /** Other files whose text has been put into `text`. */
  takesIn?: string[];
  trust: Trust;
  /** Has this file read again whenever that one changes. */
  dependOn(file: string): void;
  /** The text of a file that this one names, and so depends on. Throws a `Problem` if it cannot be had. */
  textOf(file: string): string;
}

export interface Part extends Partial<Setup> {
  /** Rules of which the last match wins. Among `permissions` the strictest does. */
  orderedRules?: Rule[];
  /** More to read. */
  places?: NamedPlace[];
}

/**
 * Says what one file holds. It runs again only when the file or the user's trust changes. It throws a `Problem` (a
 * `BadLine` if it knows where) for a file of no use, and gives `problems` for parts that are.
 */
export type Reader = (source: Source) => Part;

/** A project folder, or one of the user's: their home, Tutti's, Claude Code's, or the one for configuration. */
export type Base = 'project' | 'home' | 'tutti' | 'claude' | 'config';

export interface Place {
  from: Dialect;
  base: Base;
  /** From the base: a file, or a folder to look through. */
  path: string;
  /** In a folder, the files to read, by their path from it. */
  files?: Pick<RegExp, 'test'>;
  /** Whether a folder inside it can hold any of those. Otherwise all are entered. */
  leadsOn?(relative: string): boolean;
  /** It also counts in a folder inside the project, for the files there. */
  nests?: boolean;
  /** For a file that a program fills, and that may be past the usual size. */
  mostMb?: number;
  /** There may be hundreds of its files, and the body of each is wanted only once it is used. */
  isLazy?: boolean;
  /** It may hold rules and hooks that hold agents back. */
  guards?: boolean;
  read: Reader;
}

/** A place that a file names, by its absolute path. */
export interface NamedPlace extends Contents {
  at: string;
  shipped: boolean;
}

/** What a place is, wherever it is. */
export type Contents = Omit<Place, 'base' | 'path'>;
