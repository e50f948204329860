import type { Change, Verdict } from '../../protocol/changes';
import type { Blobs } from '../ports/storage';
import { load } from './edit';
import { unifiedDiff } from './excerpts';
import { byFile, partsOf } from './parts';
import { type Preview, verdictOf } from './previews';
import { shownLines } from './shown-lines';

/** What became of one author's edits to one file. */
export interface Landing {
  file: string;
  label: string;
  sessionId: string | null;
  /** `altered`: some of it is there, but not as the author wrote it. */
  result: 'landed' | 'altered' | 'rejected' | 'failed';
  /** For the model, unless it simply landed. */
  note?: string;
}

const MOST_DIFF_LINES = 60;
const MOST_HUNKS = 10;

/** Tells the authors of a decided preview what the user accepted, rejected and rewrote. */
export async function landingsOf(
  preview: Preview,
  blobs: Blobs,
  encodingOf: (file: string) => string,
): Promise<Landing[]> {
  const diffOf = async (change: Change, wanted: (part: string) => boolean): Promise<string> => {
    const linesOf = (side: Change['before']): Promise<string[]> =>
      shownLines(load(side, blobs), encodingOf(change.file));
    const [before, after] = [await linesOf(change.before), await linesOf(change.after)];
    const parts = partsOf(change);
    // Each by itself: a neighbour's lines would read as context that the user had judged too.
    const diffs = change.splices
      .filter((_, index) => wanted(parts[index] as string))
      .slice(0, MOST_HUNKS)
      .map((splice) => unifiedDiff(before, after, [splice], MOST_DIFF_LINES));
    return diffs.join('\n');
  };
  const isAccepted = (part: string): boolean => preview.decisions.get(part)?.verdict === 'accepted';

  const landings: Landing[] = [];
  for (const [file, changes] of byFile(preview.changes)) {
    const rewrites = changes.filter((change) => change.source === 'user' && partsOf(change).some(isAccepted));
    const rewritten = await Promise.all(rewrites.map((change) => diffOf(change, isAccepted)));
    for (const change of changes.filter(({ source }) => source !== 'user')) {
      const { label, sessionId } = change;
      const decisions = partsOf(change).flatMap((part) => preview.decisions.get(part) ?? []);
      const reasons = (verdict: Verdict, lead = ''): string => {
        const given = new Set(decisions.flatMap((made) => (made.verdict === verdict && made.reason) || []));
        return given.size ? ` ${lead}${[...given].join(' ')}` : '';
      };
      const said = reasons('rejected', 'Their reason: ');
      const reason = said + reasons('conflict') + reasons('shelved');
      const add = (result: Landing['result'], ...notes: string[]): void => {
        if (rewritten.length) notes.push(`The user rewrote the change to ${label} before accepting it:`, ...rewritten);
        landings.push({ file, label, sessionId, result, note: notes.join('\n') || undefined });
      };
      switch (verdictOf(preview, [change])) {
        case 'accepted':
          add(rewritten.length ? 'altered' : 'landed');
          break;
        case 'partly': {
          const left = await diffOf(change, (part) => !isAccepted(part));
          add('altered', `Only part of the change to ${label} was accepted.${reason}\nNot applied:\n${left}`);
          break;
        }
        case 'rejected':
          add(
            'rejected',
            `The user rejected the change to ${label}, so it was not made.${said || ' Ask before trying it again.'}`,
          );
          break;
        case 'conflict':
          add('failed', `Not applied:${reason} Read it again, and redo the change.`);
          break;
        case 'shelved':
          add('rejected', `The change to ${label} was not made.${reason}`);
          break;
        case 'open':
          add('rejected', `The change to ${label} still waits for the user's review.`);
          break;
      }
    }
  }
  return landings;
}
