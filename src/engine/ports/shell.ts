/** What a command in the sandbox can do besides reading. `~` is the user's home; the longest path decides. */
export interface Confinement {
  writable: readonly string[];
  readOnly: readonly string[];
  hidden: readonly string[];
  network: boolean;
}

export interface Command {
  confinement?: Confinement;
  command: string;
  cwd: string;
  /** Variables to set, on top of the host's own. */
  env?: Record<string, string>;
  /** Without this, its input is closed. */
  input?: string;
  onOutput(text: string): void;
  /** Without this, errors are part of the output. */
  onError?(text: string): void;
  signal: AbortSignal;
}

/** A node of a command's syntax tree. `start` and `end` are indices into its text. */
export interface SyntaxNode {
  type: string;
  /** Its role in its parent. */
  field?: string;
  start: number;
  end: number;
  children: SyntaxNode[];
  /** Set on the root only. */
  hasError?: boolean;
}

export interface Shell {
  /** The system and shell, for the model. */
  readonly description: string;
  readonly dialect: 'bash' | 'powershell';
  readonly program: string;
  /** Whether this kind of system has a sandbox, installed or not. */
  readonly hasSandbox: boolean;
  /** Tries the sandbox out, and gives the cause and the next step if it does not start. */
  sandboxProblem(): Promise<string | undefined>;
  /** Runs nothing. Gives nothing for a text that is too large or too deeply nested. */
  parse(dialect: Shell['dialect'], text: string): Promise<SyntaxNode | undefined>;
  /** Gives the exit code, or null if a signal ended it. Either way no process that it started is left. */
  run(command: Command): Promise<number | null>;
}
