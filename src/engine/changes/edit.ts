import type { Change, Splice, Version } from '../../protocol/changes';
import { newId } from '../../protocol/ids';
import type { FileContent } from '../ports/files';
import type { Blobs } from '../ports/storage';
import { diffLines } from './line-diff';
import { toRawLines } from './lines';
import { sameContent } from './merge';

/** A change with its bytes in hand, before it is on record. */
export interface Edit extends Omit<Change, 'id' | 'before' | 'after' | 'splices'> {
  before: FileContent | null;
  after: FileContent | null;
}

export function changesNothing({ before, after }: Pick<Edit, 'before' | 'after'>): boolean {
  return sameContent(before, after) && before?.mode === after?.mode;
}

/** Adds an edit to a file's chain. One author's edits in a row become one, and vanish if they cancel out. */
export function chain(edits: readonly Edit[], edit: Edit): Edit[] {
  const last = edits.at(-1);
  if (last?.sessionId !== edit.sessionId) return changesNothing(edit) ? [...edits] : [...edits, edit];
  const replacements = last.replacements && edit.replacements && [...last.replacements, ...edit.replacements];
  const joined = { ...last, after: edit.after, replacements };
  return [...edits.slice(0, -1), ...(changesNothing(joined) ? [] : [joined])];
}

/** None where the file cannot be taken apart by line, which makes the change one whole part. */
function splicesOf({ before, after }: Edit): Splice[] {
  if (before?.link || after?.link) return [];
  const [from, to] = [before, after].map((side) => toRawLines(side?.bytes ?? Buffer.alloc(0)));
  if (!from || !to || (before && after && !from.mark.equals(to.mark))) return [];
  return diffLines(from.lines, to.lines);
}

/** Stores an edit's bytes, and gives its record. */
export function toChange(edit: Edit, blobs: Blobs): Change {
  return {
    ...edit,
    id: newId('change'),
    before: save(edit.before, blobs),
    after: save(edit.after, blobs),
    splices: splicesOf(edit),
  };
}

/** Stores a file's bytes, and gives the name by which the log refers to them. `null` is a file that does not exist. */
export function save(content: FileContent | null, blobs: Blobs): Version | null {
  return content && { blob: blobs.put(content.bytes), mode: content.mode, link: content.link };
}

export function load(version: Version | null, blobs: Blobs): FileContent | null {
  return version && { bytes: blobs.get(version.blob), mode: version.mode, link: version.link };
}
