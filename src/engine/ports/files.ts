export interface Root {
  name: string;
  path: string;
}

export interface FileContent {
  bytes: Buffer;
  /** Permission bits; none means the system's default. */
  mode?: number;
  /** A symbolic link, whose target is `bytes`. */
  link?: boolean;
}

export interface FileInfo {
  kind: 'file' | 'folder' | 'link' | 'special';
  size: number;
}

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

/** Files as the user sees them: where an editor holds unsaved text, that text is the file. No link is followed. */
export interface Files {
  /** Resolves links, in the part of the path that exists and in links that lead nowhere. */
  realPath(path: string): Promise<string>;
  info(path: string): Promise<FileInfo | null>;
  read(file: string): Promise<FileContent | null>;
  list(folder: string): Promise<FolderEntry[]>;
  /**
   * Atomically puts `next` in place, making parent folders, or deletes the file. If the file does not hold the
   * `expected` bytes it changes nothing and gives false.
   */
  replace(file: string, expected: FileContent | null, next: FileContent | null): Promise<boolean>;
  /** Removes what a `replace` in this folder left behind when its process was killed. */
  removeLeftovers(folder: string): Promise<void>;
  /** Gives false if the folder is not empty. */
  removeEmptyFolder(folder: string): Promise<boolean>;
  /** The encoding that the user configured for this file, by its VS Code name. */
  encodingOf(file: string): string;
  /** Files with unsaved text. */
  unsaved(): string[];
  /** Gives false if the text could not be saved without loss. */
  save(file: string): Promise<boolean>;
  /** Tells of each file that the user saves, with the bytes now on disk. Gives a function that ends this. */
  onSaved(listener: (file: string, bytes: Buffer) => void): () => void;
}

export interface SearchArea {
  /** Where `exclude` is anchored. */
  root: string;
  /** The folder or file to search. */
  path: string;
  exclude: string[];
  useIgnoreFiles: boolean;
}

export interface LineMatch {
  line: number;
  text: string;
}

/** Searches the disk. A visitor gives false to end the search; a signal ends it with its reason. */
export interface Search {
  /** The user's `files.exclude` and `search.exclude` globs for this root. */
  excludes(root: string): string[];
  files(area: SearchArea, visit: (file: string) => boolean, signal: AbortSignal): Promise<void>;
  /** `names` is a glob of file names that may narrow the search. A bad pattern throws a `Problem`. */
  text(
    query: SearchArea & { pattern: string; names?: string },
    visit: (file: string, match: LineMatch) => boolean,
    signal: AbortSignal,
  ): Promise<void>;
  /** The same search in bytes that are not on disk. */
  bytes(pattern: string, bytes: Buffer, signal: AbortSignal): Promise<LineMatch[]>;
}
