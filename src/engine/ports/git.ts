/** `commits` are those that only the target branches hold. */
export type WorkKind = 'unstaged' | 'uncommitted' | 'untracked' | 'ignored' | 'stashes' | 'commits';

/** Reads the user's repositories, and never writes to them. Outside a repository there is nothing to give. */
export interface Git {
  /** The top folder of the repository that holds this one. */
  topOf(root: string): string | undefined;
  branchOf(root: string): Promise<string | undefined>;
  /** Each time that a checkout, pull, merge, rebase or reset moved HEAD since then, oldest first. */
  movesSince(root: string, time: number): Promise<{ from: string; to: string }[]>;
  /** The files' bytes in that commit, or with an empty name as they are staged; null for those that it lacks. */
  contentsAt(root: string, commit: string, files: string[]): Promise<(Buffer | null)[]>;
  /** The files under this folder that differ from HEAD or are new, without those that git ignores. */
  uncommitted(root: string, onlyStaged?: boolean): Promise<string[] | undefined>;
  /** Whether the repository at this folder has settings by which a git command that only reads starts a program. */
  startsPrograms(folder: string): boolean;
  /** Names the work of this kind that git holds for a folder: files, stashes or commits. `targets` narrow it. */
  workAt(folder: string, kind: WorkKind, targets: readonly string[]): Promise<string[]>;
  /** The tracked files that these pathspecs match, relative to the folder. */
  tracked(folder: string, pathspecs: readonly string[]): Promise<string[]>;
  /** The files in the patches that a command which only reads, such as `log -p`, would print. Nothing if git cannot say soon. */
  filesInPatch(folder: string, words: readonly string[]): Promise<string[] | undefined>;
  /** When HEAD's commit was made, to the second. */
  committedAt(root: string): Promise<number | undefined>;
}
