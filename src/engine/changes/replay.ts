import type { Change } from '../../protocol/changes';
import type { FileContent } from '../ports/files';
import type { Blobs } from '../ports/storage';
import { Problem } from '../problem';
import { chain, type Edit, load } from './edit';
import { applyEdits, editsOf, invertSplice } from './line-diff';
import { fromRawLines, toRawLines } from './lines';
import { type Merge, mergeFile } from './merge';
import { partsOf } from './parts';
import { replaceIn } from './replace';

export interface Conflict {
  file: string;
  label: string;
  /** A whole sentence. */
  message: string;
  line?: number;
}

export function conflictIn(
  { file, label }: Pick<Edit, 'file' | 'label'>,
  merge: { conflict: string; line?: number },
): Conflict {
  return { file, label, message: `${label} ${merge.conflict}.`, line: merge.line };
}

/** Some parts of a change as an edit of their own, going forward or taking them back. */
export function editOf(change: Change, parts: ReadonlySet<string>, direction: 'forward' | 'back', blobs: Blobs): Edit {
  const { id: _id, splices: allSplices, ...about } = change;
  const sides = [load(change.before, blobs), load(change.after, blobs)];
  const [before = null, whole = null] = direction === 'forward' ? sides : sides.reverse();
  const ids = partsOf(change);
  const from = ids.every((id) => parts.has(id)) ? undefined : before && toRawLines(before.bytes);
  const to = from && whole && toRawLines(whole.bytes);
  if (!before || !whole || !from || !to) return { ...about, before, after: whole };

  const splices = allSplices.filter((_, index) => parts.has(ids[index] as string));
  const edits = editsOf(direction === 'forward' ? splices : splices.map(invertSplice), to.lines);
  const bytes = fromRawLines({ ...from, lines: applyEdits(from.lines, edits) });
  // A change of mode has no part of its own, and goes with the first.
  const { mode } = parts.has(ids[0] as string) ? whole : before;
  return { ...about, before, after: { bytes, mode }, replacements: undefined };
}

/**
 * Carries one file's edits, in order, over to its present content. Gives them as they now are, or the first
 * conflict. Nothing is written.
 */
export async function replay(
  edits: Iterable<Edit>,
  present: FileContent | null,
  encoding: string,
): Promise<Edit[] | Conflict> {
  let carried: Edit[] = [];
  let content = present;
  for (const edit of edits) {
    let merge = mergeFile(edit.before, content, edit.after);
    if ('conflict' in merge) merge = (await replaceAgain(edit, content, encoding)) ?? merge;
    if ('conflict' in merge) return conflictIn(edit, merge);
    carried = chain(carried, { ...edit, before: content, after: merge.merged });
    content = merge.merged;
  }
  return carried;
}

/** Someone changed another part of the same line: an `edit` that still matches goes through. */
async function replaceAgain(edit: Edit, present: FileContent | null, encoding: string): Promise<Merge | undefined> {
  if (!edit.replacements || !present || present.link) return undefined;
  let { bytes } = present;
  try {
    for (const replacement of edit.replacements) bytes = await replaceIn(edit.file, bytes, encoding, replacement);
  } catch (error) {
    if (error instanceof Problem) return undefined;
    throw error;
  }
  return { merged: { ...present, bytes } };
}
