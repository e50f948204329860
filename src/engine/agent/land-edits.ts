import type { Edit } from '../changes/edit';
import type { Landing } from '../changes/landing';
import { formatted } from '../language/formatting';
import { watchErrors } from '../language/new-errors';
import { proofread } from '../plans/proofreading';
import type { Run } from './run';

/**
 * Formats a reply's edits and lands them in the agent's work area. `remarks` are for the agent: what the formatter
 * changed, how a plan file would run, and the errors that the edits caused.
 */
export async function landEdits(run: Run, drafted: Edit[]): Promise<{ landings: Landing[]; remarks: string }> {
  // Only a file's last edit is formatted, since an edit that another builds on must stay as it is.
  const isLast = (edit: Edit): boolean => drafted.findLast(({ file }) => file === edit.file) === edit;
  const [results, newErrors] = await Promise.all([
    Promise.all(
      drafted.map((edit) => (run.chat.host.ports.language && isLast(edit) ? formatted(run, edit) : { edit, note: '' })),
    ),
    watchErrors(run, drafted),
  ]);
  const landings = await run.area.land(
    results.map(({ edit }) => edit),
    run.sessionId,
    run.signal,
  );
  const hasLanded = ({ file }: Edit): boolean =>
    landings.some((made) => made.file === file && made.result === 'landed');
  const notes = results.filter(({ edit, note }) => note && hasLanded(edit)).map(({ note }) => note);
  const files = new Set(drafted.filter(hasLanded).map(({ file }) => file));
  const ofPlans = await Promise.all([...files].map((file) => proofread(run, file)));
  return { landings, remarks: [...notes, ...ofPlans, await newErrors(landings)].filter(Boolean).join('\n') };
}
