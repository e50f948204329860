import type { FileContent } from './files';

export interface DiskChange {
  file: string;
  before: FileContent | null;
  after: FileContent | null;
}

export interface Scan {
  changes: DiskChange[];
  /** Sentences for the user about what a limit kept out of this scan. */
  gaps: string[];
}

/** Finds what changed on disk by comparing it with a copy of its own. Calls must not overlap. */
export interface Snapshots {
  /** Brings the copy up to date. */
  take(signal: AbortSignal): Promise<void>;
  /** Gives what changed since the last `take` or `compare`, and brings the copy up to date. */
  compare(): Promise<Scan>;
  /** Makes a `compare` as good as a `take`: a file that is ignored now will not pass for new if it ceases to be. */
  noteIgnored(signal: AbortSignal): Promise<void>;
}

/** A folder, and the one that stands for it. */
export interface Mirrored {
  from: string;
  to: string;
}

/** The workspace's files in another place, for commands. Its methods take and give the user's paths, and must not overlap. */
export interface Copy {
  /** Together they hold every root. */
  mirrored: readonly Mirrored[];
  userHome: string;
  /** The host's variables that name the workspace, as they must be here. */
  environment: Record<string, string>;
  /** What git ignores and was too large to bring along. */
  leftOut: readonly string[];
  /** Makes it hold what the disk now does, with these files in place of the disk's. */
  update(overlay: ReadonlyMap<string, FileContent | null>, signal: AbortSignal): Promise<void>;
  /** What has changed in it since the last call of either method. */
  changes(): Promise<Scan>;
  /** Whether git ignored this in the copy, as of the last `changes`. */
  isIgnored(file: string): boolean;
  ensureFolder(folder: string): void;
  /** Installed dependencies are links to the user's, until `ownDependencies` copies them. */
  sharesDependencies(): boolean;
  ownDependencies(signal: AbortSignal): Promise<void>;
  /** Gives it back, to be filled again or removed soon. */
  release(): void;
  discard(): Promise<void>;
}

export interface Copies {
  /** Never links a file that git does not ignore. */
  fill(signal: AbortSignal): Promise<Copy>;
}
