import type { EditingMode } from '../../protocol/changes';
import { findOtherBranch } from '../changes/branches';
import type { Watcher } from '../changes/command-watch';
import type { Edit } from '../changes/edit';
import type { Landing } from '../changes/landing';
import type { Review } from '../changes/review';
import type { Writer } from '../changes/writer';
import type { Host } from '../host';
import type { FileContent, FileInfo, FolderEntry } from '../ports/files';
import type { ChatLog } from '../session/log';
import { confinementOf } from '../shell/sandbox';
import { TimeLimit, wasInterrupted, withTimeLimit } from '../stopping';
import { listOf } from '../wording';
import type { AgentCommand, CommandResult, WorkArea } from './work-area';

interface Parts {
  host: Host;
  log: ChatLog;
  writer: Writer;
  review: Review;
  mode(): EditingMode;
}

/** The user's real files, as one chat works on them. */
export class Workspace implements WorkArea {
  readonly isPrivate = false;
  /** Resolves once what this chat's commands changed is on record. */
  scanned: Promise<void> = Promise.resolve();
  /** The branches that the present request is meant for. */
  private branches = new Map<string, string | undefined>();
  private readonly warned = new Set<string>();

  constructor(private readonly parts: Parts) {}

  info(path: string): Promise<FileInfo | null> {
    return this.parts.host.ports.files.info(path);
  }

  read(file: string): Promise<FileContent | null> {
    return this.parts.host.ports.files.read(file);
  }

  list(folder: string): Promise<FolderEntry[]> {
    return this.parts.host.ports.files.list(folder);
  }

  overlaid(): string[] {
    return this.parts.host.ports.files.unsaved();
  }

  /** From now on, work is meant for the branches that are checked out. */
  async adoptBranches(): Promise<void> {
    this.branches = await this.parts.host.branches();
  }

  async land(drafted: Edit[], sessionId: string, signal: AbortSignal): Promise<Landing[]> {
    const { host, review, mode } = this.parts;
    const edits = drafted.map((edit) => ({
      ...edit,
      branch: this.branches.get(host.paths.rootOf(edit.file)?.path ?? ''),
    }));
    if (wasInterrupted(signal)) throw signal.reason;
    const earlier = review.leftOpenBy(sessionId);
    if (earlier) return review.rejoin(earlier, signal);
    if (signal.aborted) return review.shelve(edits, sessionId, 'The run was stopped.');
    const switched = await findOtherBranch(host, edits);
    if (host.unattended === 'approve' || (mode() === 'apply' && !switched)) return review.apply(edits, sessionId);
    if (host.unattended === 'refuse') {
      return review.shelve(
        edits,
        sessionId,
        'It needs the review of a user, and none is here. Do not try another way.',
      );
    }
    const landings = await review.propose(edits, sessionId, signal);
    if (switched && landings.some(({ result }) => result === 'landed')) await this.adoptBranches();
    return landings;
  }

  async run({
    sessionId,
    requestId,
    timeoutMs,
    confined,
    harmless,
    watchUntil,
    ...command
  }: AgentCommand): Promise<CommandResult> {
    const { host } = this.parts;
    const notes = await this.saveBuffers();
    const watcher = this.watcherFor(sessionId, requestId);
    let isWatched = !harmless && (await host.commands.begin(watcher, command.signal));
    const endWatch = (): void => {
      if (isWatched) this.scanned = host.commands.end(watcher);
      isWatched = false;
    };
    watchUntil?.addEventListener('abort', endWatch);
    if (watchUntil?.aborted) endWatch();
    const folders = host.ports.roots.map(({ path }) => path);
    const confinement = confined ? confinementOf(host.ports, folders) : undefined;
    const branchesBefore = harmless || watchUntil ? undefined : await host.branches();
    try {
      return await withTimeLimit(timeoutMs, command.signal, async (signal) => {
        const exitCode = await host.ports.shell.run({ ...command, confinement, signal });
        return { exitCode, timedOut: signal.reason instanceof TimeLimit, notes };
      });
    } finally {
      endWatch();
      // A switch that the agent made itself is no surprise to it.
      for (const [root, branch] of branchesBefore ? await host.branches() : []) {
        if (branch !== branchesBefore?.get(root)) this.branches.set(root, branch);
      }
    }
  }

  /** For work that another program does on the files: what changes meanwhile is recorded as a command's would be. */
  async watching<Result>(sessionId: string, signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    const { commands } = this.parts.host;
    await this.saveBuffers();
    const watcher = this.watcherFor(sessionId);
    const isWatched = await commands.begin(watcher, signal);
    try {
      return await work();
    } finally {
      if (isWatched) this.scanned = commands.end(watcher);
    }
  }

  /** A command must see the same text that the agent does. */
  private async saveBuffers(): Promise<string[]> {
    const { ports, paths, commands } = this.parts.host;
    const unsaved = ports.files.unsaved().filter((file) => paths.rootOf(file));
    if (unsaved.length) await commands.settled();
    const failed: string[] = [];
    for (const file of unsaved) if (!(await ports.files.save(file))) failed.push(paths.label(file));
    return failed.length ? [`The editor's unsaved text in ${listOf(failed)} could not be saved for this command.`] : [];
  }

  private watcherFor(sessionId: string, requestId = this.parts.log.state.requestId): Watcher {
    const { host, log, writer } = this.parts;
    return {
      record: (changes, alone) => {
        const about = { sessionId: alone ? sessionId : null, requestId, source: 'command' } as const;
        return log.hold(() =>
          writer.record(changes.map((change) => ({ ...change, ...about, label: host.paths.label(change.file) }))),
        );
      },
      warn: (message) => {
        if (this.warned.has(message)) return;
        this.warned.add(message);
        log.append({ type: 'notice', sessionId: log.state.id, level: 'warning', message });
      },
    };
  }
}
