import type { Cause, Change, Scope } from '../../protocol/changes';
import type { Host } from '../host';
import type { FileContent } from '../ports/files';
import { Problem } from '../problem';
import type { ChatLog } from '../session/log';
import { Turns } from '../turns';
import { listOf } from '../wording';
import { findOtherBranch, type OtherBranch } from './branches';
import { chain, type Edit, load } from './edit';
import { Inversion } from './inversion';
import { cautionFor, cautionsForDependents } from './later-work';
import { byFile, partsOf } from './parts';
import { type Conflict, conflictIn } from './replay';
import { changesWith, partsIn } from './scope';
import type { Writer } from './writer';

export interface UndoOptions {
  /**
   * For a file in conflict: `restore` puts back its snapshot from before the changes, whatever came later, and
   * `skip` leaves it alone. Without this, one conflict means that no file changes.
   */
  onConflict?: 'restore' | 'skip';
  /** The user has agreed to undo work that was made on another branch. */
  onOtherBranch?: boolean;
}

export interface UndoPlan {
  /** One for each file that would change, from its present content. */
  edits: Edit[];
  conflicts: (Conflict & { present: FileContent | null; snapshot: FileContent | null })[];
  /** The parts that would be taken back. */
  parts: string[];
  otherBranch?: OtherBranch;
  /** One for each file in which later work by others stays. */
  cautions: string[];
}

export interface UndoResult extends UndoPlan {
  done: boolean;
}

/** Takes some of a chat's changes back out of the present files, and keeps everyone else's. */
export class Undo {
  private readonly turns = new Turns();

  constructor(
    private readonly host: Host,
    private readonly log: ChatLog,
    private readonly writer: Writer,
  ) {}

  /** What `revert` would do. It writes nothing. */
  async plan(scope: Scope, options: UndoOptions = {}): Promise<UndoPlan> {
    await this.host.commands.settled();
    return this.invert(this.log.state.journal.changes, this.standing(scope), options);
  }

  revert(scope: Scope, options: UndoOptions = {}): Promise<UndoResult> {
    return this.inTurn(() => {
      const { changes } = this.log.state.journal;
      return this.carryOut(changes, this.standing(scope), options, (parts) => ({ type: 'undo', parts }));
    });
  }

  /** Takes back the latest undo. */
  redo(options: Pick<UndoOptions, 'onOtherBranch'> = {}): Promise<UndoResult> {
    return this.inTurn(() => {
      const undone = this.log.state.journal.undos.at(-1);
      if (!undone) throw new Problem('There is nothing to redo.');
      const parts = new Set(undone.changes.flatMap(partsOf));
      return this.carryOut(undone.changes, parts, options, () => ({ type: 'redo', batch: undone.batch }));
    });
  }

  /** A second click must see what the first one did. */
  private inTurn(work: () => Promise<UndoResult>): Promise<UndoResult> {
    return this.turns.take(() =>
      this.log.hold(async () => {
        await this.host.commands.settled();
        await this.writer.recover();
        return work();
      }),
    );
  }

  private standing(scope: Scope): Set<string> {
    const { state } = this.log;
    return partsIn(state, state.journal.changes, scope, state.journal.stands);
  }

  private async carryOut(
    changes: Change[],
    parts: Set<string>,
    options: UndoOptions,
    causeOf: (parts: string[]) => Cause,
  ): Promise<UndoResult> {
    const files = [...byFile(changesWith(changes, parts)).keys()];
    const { cause, ...plan } = await this.writer.write(files, async () => {
      const planned = await this.invert(changes, parts, options);
      const blocked =
        (planned.conflicts.length && !options.onConflict) || (planned.otherBranch && !options.onOtherBranch);
      const cause = causeOf(planned.parts);
      return { ...planned, cause: blocked || (cause.type === 'undo' && !cause.parts.length) ? undefined : cause };
    });
    if (cause && plan.edits.length) {
      const deed = cause.type === 'undo' ? 'reverted' : 'brought back';
      const labels = listOf(plan.edits.map((edit) => edit.label));
      this.log.note(this.log.state.id, `The user ${deed} earlier changes in ${labels}.`);
    }
    return { ...plan, done: cause !== undefined };
  }

  private async invert(all: Change[], parts: Set<string>, { onConflict }: UndoOptions): Promise<UndoPlan> {
    const { files } = this.host.ports;
    const { blobs } = this.log.store;
    const chosen = changesWith(all, parts);
    const plan: UndoPlan = {
      edits: [],
      conflicts: [],
      parts: [],
      cautions: [],
      otherBranch: await findOtherBranch(this.host, chosen),
    };
    const about = { sessionId: null, requestId: this.log.state.requestId, source: 'user' } as const;

    const { journal } = this.log.state;
    const inversion = new Inversion(journal, blobs);
    const takenBack: string[][] = [];
    for (const [file, changes] of byFile(chosen)) {
      const [first] = changes;
      const present = await files.read(file);
      const change = (after: FileContent | null): void => {
        plan.edits.push(...chain([], { file, label: first.label, ...about, before: present, after }));
      };
      const merge = inversion.takeBack(changes, parts, present);
      if ('merged' in merge) {
        change(merge.merged);
        // A redo takes back an undo's changes, which are not the journal's.
        if (all === journal.changes) plan.cautions.push(...(await cautionFor(this.log, changes, parts, present)));
        takenBack.push(changes.flatMap(partsOf).filter((part) => parts.has(part)));
        continue;
      }
      const snapshot = load(first.before, blobs);
      plan.conflicts.push({ ...conflictIn(first, merge), present, snapshot });
      if (onConflict !== 'restore') continue;
      change(snapshot);
      // The snapshot is older than every later change to the file, so those go with it.
      const overwritten = all.slice(all.indexOf(first)).filter((later) => later.file === file);
      takenBack.push(overwritten.flatMap(partsOf).filter(journal.stands));
    }
    if (all === journal.changes) plan.cautions.push(...cautionsForDependents(this.log, chosen, parts));
    return { ...plan, parts: takenBack.flat() };
  }
}
