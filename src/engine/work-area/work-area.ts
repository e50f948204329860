import type { Edit } from '../changes/edit';
import type { Landing } from '../changes/landing';
import type { FileContent, FileInfo, FolderEntry } from '../ports/files';
import type { Command } from '../ports/shell';

export interface AgentCommand extends Omit<Command, 'confinement'> {
  sessionId: string;
  /** Whose changes it makes, if not the present request's. */
  requestId?: string;
  timeoutMs: number;
  /** It may write only in its work area. */
  confined?: boolean;
  /** It is known to change nothing, so nothing looks for its changes. */
  harmless?: boolean;
  /** For a job: from then on, what changes in the workspace is no longer put down to it. */
  watchUntil?: AbortSignal;
}

export interface CommandResult {
  exitCode: number | null;
  timedOut: boolean;
  /** Anything else that the agent should know. */
  notes: string[];
}

/** An agent's only way to files and the shell: the workspace, or a private copy laid over another work area. */
export interface WorkArea {
  /** Whether what lands here stays out of the workspace for now. */
  readonly isPrivate: boolean;
  info(path: string): Promise<FileInfo | null>;
  read(file: string): Promise<FileContent | null>;
  list(folder: string): Promise<FolderEntry[]>;
  /** The files that differ here from the disk, which a search must take from `read`. */
  overlaid(): string[];
  run(command: AgentCommand): Promise<CommandResult>;
  /** Merges edits into this area, after any review that it calls for. */
  land(edits: Edit[], sessionId: string, signal: AbortSignal): Promise<Landing[]>;
}
