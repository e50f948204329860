import type { WorkKind } from '../../ports/git';

/** What a command would do, judged on its text. Rules and approvals decide what follows from it. */
export interface Analysis {
  /** Every simple command in it, however deeply nested. Text that cannot be parsed is one part, not understood. */
  parts: Part[];
}

export interface Part {
  /** As written, for the user. */
  text: string;
  /**
   * The program and its arguments with quoting removed, which a rule's pattern is matched against, joined by spaces.
   * Redirects are left out, as are wrappers that change nothing (`time`, `timeout 5`). Variables that it sets lead,
   * unless they are known to be harmless, so `PATH=. npm test` is not `npm test`.
   */
  words: string[];
  /**
   * Why the words may not tell what would run or where it would write. Such a part asks whatever rule allows it,
   * and its other fields say only what could still be made out.
   */
  unclear?: string;
  /** The program is known to change nothing but `writes` that are redirects, and to read nothing but `reads`. */
  onlyReads: boolean;
  /** Absolute, after any `cd`, with wildcards expanded. Links are not resolved. `/dev/null` and its like are left out. */
  reads: string[];
  /** Likewise: redirects, and what known programs would write or delete. Other programs may write more. */
  writes: string[];
  /** Where it may run. */
  folders: readonly string[];
  patch?: Patch;
  /** It commits or pushes without the repository's hooks. */
  skipsHooks?: boolean;
  danger?: Danger;
  git?: GitEffect;
  /** The pattern to offer for "always", such as `npm test *`; a last ` *` also stands for nothing. None if unclear. */
  suggestion?: string;
}

/** A git command that shows what files hold, or once held. */
export interface Patch {
  /** Its subcommand and arguments, if git may be asked with them which files those are. */
  words?: string[];
  /** Pathspecs that cover all that it could show; none for the whole repository. */
  within: string[];
}

/** What is denied unless a rule of the user's own allows it. */
export interface Danger {
  kind: 'wipe' | 'force-push' | 'fork-bomb' | 'overwrite-secret';
  /** Completes "This command would …". */
  would: string;
}

export interface GitEffect {
  /** Where git would run. */
  folder: string;
  /** The kinds of work that it would throw away; often none. */
  discards: WorkKind[];
  /** Pathspecs that limit the loss; or the branches, or stashes, that it would drop. */
  targets: string[];
  /** It may rewrite any file of the tree, whoever is working on it. */
  wholeTree: boolean;
}

/** Changes nothing. It may still read what needs approval. */
export function isHarmless({ parts }: Analysis): boolean {
  return parts.every((part) => part.onlyReads && !part.unclear && part.writes.length === 0);
}
