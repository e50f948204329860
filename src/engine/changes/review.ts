import { type Cause, type Change, type Scope, Verdict } from '../../protocol/changes';
import { newId } from '../../protocol/ids';
import type { Host } from '../host';
import type { FileContent } from '../ports/files';
import { Problem } from '../problem';
import type { ChatLog } from '../session/log';
import { wasInterrupted } from '../stopping';
import { Turns } from '../turns';
import { findOtherBranch } from './branches';
import { changesNothing, type Edit, load, toChange } from './edit';
import { collectHunks, type Hunk, hunksIn } from './hunks';
import { type Landing, landingsOf } from './landing';
import { byFile, partsOf } from './parts';
import { isOpen, openParts, type Preview } from './previews';
import { type Conflict, editOf, replay } from './replay';
import { rewriteFile } from './rewrite';
import { changesWith, partsIn } from './scope';
import { shownLines } from './shown-lines';
import { decodeText } from './text-file';
import type { Writer } from './writer';

/** One file of a preview: as it is with what was accepted, and as it would be with what is open too. */
export interface Proposal {
  label: string;
  before: FileContent | null;
  after: FileContent | null;
}

/** Takes edits to the workspace: at once in Apply mode, and otherwise through a preview that the user decides. */
export class Review {
  /** The previews whose author is waiting for the decision. The decision on any other goes to the lead as a note. */
  private readonly awaited = new Set<string>();
  /** Those whose author has had the result. */
  private readonly answered = new Set<string>();
  private readonly turns = new Turns();

  constructor(
    private readonly host: Host,
    private readonly log: ChatLog,
    private readonly writer: Writer,
  ) {}

  /** Writes what does not conflict, as pending changes. */
  async apply(edits: Edit[], landedBy: string): Promise<Landing[]> {
    const conflicts = byFile(await this.write(edits, { type: 'work', pending: true, landedBy }));
    return edits.map(({ file, label, sessionId }): Landing => {
      const conflict = conflicts.get(file)?.[0];
      if (!conflict) return { file, label, sessionId, result: 'landed' };
      return { file, label, sessionId, result: 'failed', note: `Not applied: ${conflict.message} Read it again.` };
    });
  }

  /** Opens a preview and waits until all of it is decided. */
  propose(edits: Edit[], sessionId: string, signal: AbortSignal): Promise<Landing[]> {
    const id = newId('preview');
    return this.waitFor(id, signal, () => this.open(id, edits, sessionId, true));
  }

  /** The preview that an agent was waiting for when its host died. It may have been decided since. */
  leftOpenBy(sessionId: string): string | undefined {
    const id = this.log.state.unfinished.steps.get(sessionId)?.previewId;
    return id && !this.answered.has(id) ? id : undefined;
  }

  /** Waits again for the preview that `leftOpenBy` gave. */
  rejoin(id: string, signal: AbortSignal): Promise<Landing[]> {
    const { unattended } = this.host;
    return this.waitFor(id, signal, async () => {
      if (unattended === 'approve') await this.accept(id, { kind: 'all' });
      else if (unattended) this.decide(id, openParts(this.preview(id)), 'shelved', 'No user is here to review it.');
    });
  }

  /** Keeps work that must not land by itself, where the user can still open and accept it, and its `owner` resume it. */
  shelve(edits: Edit[], sessionId: string, reason: string, owner?: string): Promise<Landing[]> {
    const id = newId('preview');
    this.open(id, edits, sessionId);
    this.decide(id, openParts(this.preview(id)), 'shelved', reason);
    if (owner) this.log.append({ type: 'work.shelved', owner, previewId: id });
    return this.landings(id);
  }

  /** Gives the files that could not be merged with what changed meanwhile. Throws `OtherBranch` unless agreed. */
  accept(id: string, scope: Scope, options: { onOtherBranch?: boolean } = {}): Promise<Conflict[]> {
    return this.inTurn(async () => {
      const parts = this.openIn(id, scope);
      const changes = changesWith(this.preview(id).changes, parts);
      const otherBranch = await findOtherBranch(this.host, changes);
      if (otherBranch && !options.onOtherBranch) throw otherBranch;

      const edits = changes.map((change) => editOf(change, parts, 'forward', this.log.store.blobs));
      const conflicts = await this.write(edits, { type: 'work', pending: false });
      for (const { file, message } of conflicts) {
        const refused = [...this.openIn(id, { kind: 'file', file })].filter((part) => parts.has(part));
        for (const part of refused) parts.delete(part);
        this.decide(id, refused, 'conflict', message);
      }
      this.decide(id, [...parts], 'accepted');
      if (changes.length) await this.tellLead(id);
      return conflicts;
    });
  }

  reject(id: string, scope: Scope, reason?: string): Promise<void> {
    return this.inTurn(async () => {
      const parts = [...this.openIn(id, scope)];
      this.decide(id, parts, 'rejected', reason?.trim() || undefined);
      if (parts.length) await this.tellLead(id);
    });
  }

  /** Makes the user's own text the proposal for a file. */
  revise(id: string, file: string, text: string): Promise<void> {
    return this.inTurn(async () => {
      const last = this.changesOf(id, file).at(-1) as Change;
      const { after: before } = await this.proposal(id, file);
      if (!before || !this.openIn(id, { kind: 'file', file }).size) throw new Problem('This proposal is closed.');
      const bytes = rewriteFile(await decodeText(before.bytes, this.host.ports.files.encodingOf(file)), text);
      const edit: Edit = { ...last, source: 'user', replacements: undefined, before, after: { ...before, bytes } };
      if (!changesNothing(edit))
        this.log.append({ type: 'preview.revised', id, change: toChange(edit, this.log.store.blobs) });
    });
  }

  /** Opens again whatever was not accepted. */
  reopen(id: string): Promise<void> {
    return this.inTurn(async () => this.log.append({ type: 'preview.reopened', id: this.preview(id).id }));
  }

  /** With `kept`, it also holds what was rejected or set aside. */
  async proposal(id: string, file: string, kept = false): Promise<Proposal> {
    const { decisions } = this.preview(id);
    const changes = this.changesOf(id, file);
    const { blobs } = this.log.store;
    const base = load(changes[0].before, blobs);
    const withParts = async (...verdicts: (Verdict | undefined)[]): Promise<FileContent | null> => {
      const parts = new Set(changes.flatMap(partsOf).filter((part) => verdicts.includes(decisions.get(part)?.verdict)));
      const edits = changesWith(changes, parts).map((change) => editOf(change, parts, 'forward', blobs));
      const carried = await replay(edits, base, this.host.ports.files.encodingOf(file));
      const last = (Array.isArray(carried) ? carried : edits).at(-1);
      return last ? last.after : base;
    };
    return {
      label: changes[0].label,
      before: await withParts('accepted'),
      after: await (kept ? withParts(...Verdict.options, undefined) : withParts('accepted', undefined)),
    };
  }

  /** Where a file's open parts are in these lines of its proposal. */
  async hunks(id: string, file: string, lines: string[]): Promise<Hunk[]> {
    const { decisions } = this.preview(id);
    const linesOf = (version: Change['before']): Promise<string[]> =>
      shownLines(load(version, this.log.store.blobs), this.host.ports.files.encodingOf(file));
    return hunksIn(await collectHunks(this.changesOf(id, file), (part) => !decisions.has(part), linesOf), lines);
  }

  private async waitFor(id: string, signal: AbortSignal, begin: () => unknown): Promise<Landing[]> {
    const isDecided = (): boolean => !isOpen(this.preview(id));
    this.awaited.add(id);
    try {
      await begin();
      if (!isDecided()) await this.log.next(({ type }) => type === 'preview.decided' && isDecided(), signal);
    } catch (error) {
      if (!signal.aborted) throw error;
      await this.turns.settled();
      // When the window closes, the preview stays open for the next one.
      if (wasInterrupted(signal)) throw error;
      this.decide(id, openParts(this.preview(id)), 'shelved', 'The run was stopped.');
    } finally {
      this.awaited.delete(id);
    }
    this.answered.add(id);
    return this.landings(id);
  }

  /** Two clicks on Accept must not write twice. */
  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.turns.take(() => this.log.hold(work));
  }

  private async write(edits: Edit[], cause: Cause): Promise<Conflict[]> {
    const { files } = this.host.ports;
    const groups = byFile(edits);
    const { conflicts } = await this.writer.write([...groups.keys()], async () => {
      const carried: Edit[] = [];
      const conflicts: Conflict[] = [];
      for (const [file, ofFile] of groups) {
        const result = await replay(ofFile, await files.read(file), files.encodingOf(file));
        if (Array.isArray(result)) carried.push(...result);
        else conflicts.push(result);
      }
      // A move is a creation and a deletion. Without the first, the second would lose the file.
      const unmade = conflicts.find(({ file }) => !groups.get(file)?.[0].before);
      const held = new Map(carried.filter(({ after }) => unmade && !after).map(({ file, label }) => [file, label]));
      for (const [file, label] of held) {
        conflicts.push({
          file,
          label,
          message: `${label} was not deleted, since ${unmade?.label} could not be created.`,
        });
      }
      const edits = carried.filter(({ file }) => !held.has(file));
      return { edits, conflicts, cause: edits.length ? cause : undefined };
    });
    return conflicts;
  }

  private open(id: string, edits: Edit[], sessionId: string, awaited?: boolean): void {
    const changes = edits.map((edit) => toChange(edit, this.log.store.blobs));
    this.log.append({ type: 'preview.opened', id, sessionId, changes, awaited });
  }

  private decide(id: string, parts: string[], verdict: Verdict, reason?: string): void {
    if (parts.length) this.log.append({ type: 'preview.decided', id, parts, verdict, reason });
  }

  private async tellLead(id: string): Promise<void> {
    if (this.awaited.has(id) || isOpen(this.preview(id))) return;
    const notes = (await this.landings(id)).map(
      ({ label, note }) => note ?? `The user accepted the change to ${label}.`,
    );
    this.log.note(this.log.state.id, notes.join('\n'));
  }

  private landings(id: string): Promise<Landing[]> {
    return landingsOf(this.preview(id), this.log.store.blobs, (file) => this.host.ports.files.encodingOf(file));
  }

  private openIn(id: string, scope: Scope): Set<string> {
    const { changes, decisions } = this.preview(id);
    return partsIn(this.log.state, changes, scope, (part) => !decisions.has(part));
  }

  private changesOf(id: string, file: string): [Change, ...Change[]] {
    const changes = byFile(this.preview(id).changes).get(file);
    if (!changes) throw new Problem(`This preview does not change ${file}.`);
    return changes;
  }

  private preview(id: string): Preview {
    return this.log.state.previews.named(id);
  }
}
