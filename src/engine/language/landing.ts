import type { Run } from '../agent/run';
import type { Edit } from '../changes/edit';
import type { Landing } from '../changes/landing';
import { proofread } from '../plans/proofreading';
import { formatted } from './formatting';
import { watchErrors } from './new-errors';

/** Lands a reply's edits in the agent's work area. `remarks` are what the editor and Tutti have to say about them. */
export async function landWithEditor(run: Run, drafted: Edit[]): Promise<{ landings: Landing[]; remarks: string }> {
  // An edit that another builds on must stay as it is.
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
