import type { Rule } from '../../protocol/permissions';
import type { Setup } from '../../protocol/setup';
import type { Shipped, Untrusted } from '../../protocol/trust';

/** What a repository ships counts only once the user has approved that exact content. */
export interface Trust {
  /** The editor's Restricted Mode, in which nothing is admitted, changed, run or fetched. */
  isRestricted(): boolean;
  /** Whether the user approved this. If not, the caller skips it, and it waits for them. */
  admits(shipped: Shipped): boolean;
  waiting(): Untrusted[];
  approve(ids: readonly string[]): void;
  /** Takes back all that was approved under this folder, and gives how much that was. */
  revoke(root: string): number;
  /** After `decided`, whatever called `admits` must load again. Gives a function that ends this. */
  subscribe(listener: (change: 'skipped' | 'decided') => void): () => void;
}

/** What the user allowed for this project with "always". */
export interface SavedRules {
  list(): Rule[];
  add(rule: Rule): void;
  remove(rule: Rule): void;
}

/** The rules, agents, skills and the like that the project and the user have, for Tutti or another tool. */
export interface SetupFiles {
  /** The same object until a `refresh` finds a change. Never throws: what is wrong is in its `problems`. */
  current(): Setup;
  /** Looks at the disk again. */
  refresh(): void;
  /** What a folder inside a root has for its own files. */
  inFolder(folder: string, root: string): Setup;
  /** Tells when `current` has changed. Gives a function that ends this. */
  subscribe(listener: () => void): () => void;
}
