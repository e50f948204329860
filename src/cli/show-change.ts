import { diffOfVersions } from '../engine/changes/excerpts';
import type { Proposal } from '../engine/changes/review';
import type { Files } from '../engine/ports/files';
import { tell, tellDiff } from './output';

const MOST_DIFF_LINES = 400;

/** Works out a file's diff, and gives a function that prints it. */
export async function prepareChange(
  { file, label, before, after }: Proposal & { file: string },
  files: Files,
  mostLines = MOST_DIFF_LINES,
): Promise<() => void> {
  const diff = await diffOfVersions(before, after, files.encodingOf(file), mostLines);
  return () => {
    tell(`${label}${before ? '' : ' (new)'}${after ? '' : ' (deleted)'}`, 'bold');
    tellDiff(diff || '(no lines of text differ)');
  };
}
