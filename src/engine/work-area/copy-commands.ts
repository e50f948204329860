import type { Host } from '../host';
import type { FileContent } from '../ports/files';
import type { Copy, DiskChange } from '../ports/snapshots';
import { messageOf, Problem } from '../problem';
import { confinementOf } from '../shell/sandbox';
import { TimeLimit, withTimeLimit } from '../stopping';
import { Turns } from '../turns';
import { listOf } from '../wording';
import { declaresDependencies, mayChangeDependencies } from './dependencies';
import { Relocation } from './relocation';
import type { AgentCommand, CommandResult, WorkArea } from './work-area';

/** The private copy whose commands these are. */
interface Owner extends Pick<WorkArea, 'overlaid' | 'read'> {
  catchUp(): Promise<unknown>;
  /** Takes in what a command changed, and gives a sentence for each change that it could not. */
  adopt(changes: DiskChange[], sessionId: string): Promise<string[]>;
}

/** What a work area has in place of the disk's files. */
export async function overlayOf(area: Pick<WorkArea, 'overlaid' | 'read'>): Promise<Map<string, FileContent | null>> {
  const overlay = new Map<string, FileContent | null>();
  for (const file of area.overlaid()) overlay.set(file, await area.read(file));
  return overlay;
}

export async function fillCopy({ ports }: Host, signal: AbortSignal): Promise<Copy> {
  try {
    return await ports.copies.fill(signal);
  } catch (error) {
    signal.throwIfAborted();
    throw new Problem(`Nothing was run, since a private copy of the workspace could not be made: ${messageOf(error)}`);
  }
}

/** Runs a private copy's commands in a folder that is filled for the first of them, and kept in step from then on. */
export class CopyCommands {
  private filled?: { copy: Copy; into: Relocation };
  /** In the order in which they began. */
  private readonly running = new Set<AgentCommand>();
  private readonly notes: string[] = [];
  private readonly turns = new Turns();

  constructor(
    private readonly host: Host,
    private readonly owner: Owner,
  ) {}

  async run(asked: AgentCommand): Promise<CommandResult> {
    const { ports, paths } = this.host;
    const { copy, into } = await this.turns.take(() => this.prepare(asked));
    const output = into.reversed().stream(asked.onOutput);
    const errors = asked.onError && into.reversed().stream(asked.onError);
    const variables = Object.entries(asked.env ?? {}).map(([name, value]) => [name, value && into.inText(value)]);
    const folders = ports.roots.map(({ path }) => into.ofPath(path) as string);
    const confinement = asked.confined ? confinementOf(ports, folders) : undefined;
    // The copy's links and its git directory lead to the user's folders, which the sandbox may otherwise hide.
    const readable = copy.mirrored.flatMap(({ from, to }) => (folders.includes(to) ? [from] : [from, to]));
    let ending: Omit<CommandResult, 'notes'>;
    try {
      ending = await withTimeLimit(asked.timeoutMs, asked.signal, async (signal) => {
        const exitCode = await ports.shell.run({
          command: new Relocation(copy.mirrored, copy.userHome).inText(asked.command),
          cwd: into.ofPath(asked.cwd) ?? asked.cwd,
          env: { ...copy.environment, ...Object.fromEntries(variables) },
          input: asked.input && into.inText(asked.input),
          onError: errors?.write,
          confinement: confinement && { ...confinement, readOnly: [...confinement.readOnly, ...readable] },
          onOutput: output.write,
          signal,
        });
        return { exitCode, timedOut: signal.reason instanceof TimeLimit };
      });
    } finally {
      output.end();
      errors?.end();
      await this.turns
        .take(async () => asked.harmless || this.collect(asked.sessionId))
        .finally(() => this.running.delete(asked));
    }

    const notes = this.notes.splice(0);
    if (ending.exitCode) {
      const manifests = copy.sharesDependencies() ? this.owner.overlaid().filter(declaresDependencies) : [];
      const labels = (files: readonly string[]): string => listOf(files.map((file) => paths.label(file)));
      if (manifests.length) notes.push(`If a dependency is missing, install first: ${labels(manifests)} changed.`);
      if (copy.leftOut.length) notes.push(`Ignored by git and too large for this copy: ${labels(copy.leftOut)}.`);
    }
    return { ...ending, notes };
  }

  /** Lets a job that is running, such as a watcher, see new edits. */
  async refresh(): Promise<void> {
    const [job] = this.running;
    if (job) await this.turns.take(() => this.update(job.signal)).catch((error) => this.notes.push(messageOf(error)));
  }

  /** Where a file is that only the filled folder can tell of, such as a build's output. */
  async placeOfIgnored(file: string): Promise<string | undefined> {
    const inCopy = this.filled?.copy.isIgnored(file) && this.filled.into.ofPath(file);
    return inCopy ? this.host.ports.files.realPath(inCopy) : undefined;
  }

  /** A folder with no file in it is nobody's edit. */
  async hasFolder(folder: string): Promise<boolean> {
    const inCopy = this.filled?.into.ofPath(folder);
    return inCopy !== undefined && (await this.host.ports.files.info(inCopy))?.kind === 'folder';
  }

  release(): Promise<void> {
    return this.turns.take(async () => {
      // Under a command that still runs, it is of no use to another task.
      if (this.running.size) await this.filled?.copy.discard();
      else this.filled?.copy.release();
      this.filled = undefined;
    });
  }

  private async prepare(asked: AgentCommand): Promise<{ copy: Copy; into: Relocation }> {
    const { command, cwd, signal } = asked;
    if (!this.filled) {
      const copy = await fillCopy(this.host, signal);
      this.filled = { copy, into: new Relocation(copy.mirrored) };
    }
    await this.update(signal);
    if (mayChangeDependencies(`${command}\ncd ${this.host.paths.label(cwd)}/`))
      await this.filled.copy.ownDependencies(signal);
    this.filled.copy.ensureFolder(cwd);
    this.running.add(asked);
    return this.filled;
  }

  private async update(signal: AbortSignal): Promise<void> {
    const job = [...this.running].find(({ harmless }) => !harmless);
    if (job) await this.collect(job.sessionId);
    await this.owner.catchUp();
    await this.filled?.copy.update(await overlayOf(this.owner), signal);
  }

  private async collect(sessionId: string): Promise<void> {
    const { changes = [], gaps = [] } = (await this.filled?.copy.changes()) ?? {};
    this.notes.push(...gaps, ...(await this.owner.adopt(changes, sessionId)));
  }
}
