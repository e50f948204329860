/** Something that a repository ships, which would widen rights, redirect a key or start a program. */
export interface Shipped {
  /** The absolute path of the file that holds it. */
  file: string;
  /** Which part of that file, such as `permissions` or `MCP server "docs"`. */
  part: string;
  /** What it would do, in words that follow "It", such as `starts a program`. */
  effect: string;
  /** All that decides what it does. The user sees exactly this, and any change to it needs approval again. */
  content: string;
}

/** The id stands for the file, the part and the content together. */
export type Untrusted = Shipped & { id: string };

/** For the panel, with each file by its label. */
export interface TrustView {
  isRestricted: boolean;
  waiting: Untrusted[];
}
