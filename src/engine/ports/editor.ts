import type { Diagnostic, LineRange, Position, SourceLine } from '../../protocol/language';

/** The editor's language servers. They see the workspace, with its unsaved text, and no private copy. */
export interface Language {
  /**
   * The errors and warnings of the `awaited` files, of the `ifQuick` ones whose server can be asked outright, and of
   * the files that the editor has open. A file is missing unless its server answered in time. Never throws.
   */
  diagnose(awaited: readonly string[], waitMs: number, ifQuick?: readonly string[]): Promise<Map<string, Diagnostic[]>>;
  locate(what: 'definition' | 'references', position: Position): Promise<SourceLine[]>;
  hover(position: Position): Promise<string>;
  /** For these two, a line's text is the symbol's kind and name. */
  outline(file: string): Promise<SourceLine[]>;
  findSymbol(query: string): Promise<SourceLine[]>;
  /** Changes nothing: gives each file's text as the server saw it, and as it would be. */
  rename(position: Position, name: string): Promise<{ file: string; before: string; after: string }[]>;
  /** False where the user surely does not format on save. */
  mayFormat(file: string): boolean;
  /** The text with those lines formatted, if the user formats such a file on save. Never throws. */
  format(file: string, text: string, ranges: LineRange[]): Promise<string | undefined>;
}

export interface TerminalCommand {
  command: string;
  output: string;
  isRunning: boolean;
  exitCode?: number;
}

/** What the user has before them in the editor. */
export interface Workbench {
  problems(): Omit<Diagnostic, 'text'>[];
  lastCommand(): TerminalCommand | undefined;
}
