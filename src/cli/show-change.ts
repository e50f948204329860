import { unifiedDiff } from '../engine/changes/excerpts';
import { diffLines } from '../engine/changes/line-diff';
import type { Proposal } from '../engine/changes/review';
import { shownLines } from '../engine/changes/shown-lines';
import type { Files } from '../engine/ports/files';
import { tell, tellDiff } from './output';

const MOST_DIFF_LINES = 400;

/** Works out a file's diff, and gives a function that prints it. */
export async function prepareChange(
  { file, label, before, after }: Proposal & { file: string },
  files: Files,
  mostLines = MOST_DIFF_LINES,
): Promise<() => void> {
  const from = await shownLines(before, files.encodingOf(file));
  const to = await shownLines(after, files.encodingOf(file));
  return () => {
    tell(`${label}${before ? '' : ' (new)'}${after ? '' : ' (deleted)'}`, 'bold');
    tellDiff(unifiedDiff(from, to, diffLines(from, to), mostLines) || '(no lines of text differ)');
  };
}
