import { count } from '../../protocol/count';
import type { Diagnostic } from '../../protocol/language';
import type { Run } from '../agent/run';
import type { Edit } from '../changes/edit';
import type { Landing } from '../changes/landing';
import { shownLines } from '../changes/shown-lines';
import { clip } from '../wording';
import type { WorkspacePaths } from '../work-area/paths';

const MOST_FILES = 20;
const MOST_ERRORS = 10;
/** For a server that is still starting, and then for the check itself. A warm one takes a small part of either. */
const WAIT_BEFORE_MS = 2000;
const WAIT_AFTER_MS = 3000;

/** Notes the errors that there are before edits land. The function that it gives says which ones they caused. */
export async function watchErrors(run: Run, edits: Edit[]): Promise<(landings: Landing[]) => Promise<string>> {
  const { ports, paths } = run.chat.host;
  const { language } = ports;
  if (!language || run.area.isPrivate) return async () => '';
  const files = [...new Set(edits.filter(({ file, after }) => after && paths.rootOf(file)).map(({ file }) => file))];
  const before = await language.diagnose([], WAIT_BEFORE_MS, files.slice(0, MOST_FILES));

  return async (landings) => {
    const landed = landings.filter(({ result }) => result === 'landed' || result === 'altered');
    if (!landed.length || run.signal.aborted) return '';
    const changed = files.filter((file) => landed.some((landing) => landing.file === file));
    const after = await language.diagnose(changed.slice(0, MOST_FILES), WAIT_AFTER_MS);
    const caused: Diagnostic[] = [];
    for (const [file, found] of after) {
      const errors = found.filter(({ severity }) => severity === 'error');
      const known = before.get(file);
      const edit = edits.find((made) => made.file === file);
      if (known) caused.push(...without(errors, known));
      else if (edit) {
        // With nothing to compare, only an error on a line that was not there before is surely new.
        const oldLines = new Set(await shownLines(edit.before, run.chat.encodingOf(file)));
        caused.push(...errors.filter(({ text }) => !oldLines.has(text)));
      }
    }
    return caused.length
      ? `The editor reports ${count(caused.length, 'new error')}:\n${listDiagnostics(caused, paths, MOST_ERRORS)}`
      : '';
  };
}

/** Lines move, so an old error is known by its message, and among equals by the text of its line. */
export function without(present: Diagnostic[], old: Diagnostic[]): Diagnostic[] {
  const left = new Set(present);
  const unmatched = new Set(old);
  const exactly = ({ message, text }: Diagnostic): string => `${message}\n${text}`;
  for (const keyOf of [exactly, ({ message }: Diagnostic): string => message]) {
    const waiting = new Map<string, Diagnostic[]>();
    for (const earlier of unmatched) waiting.set(keyOf(earlier), [earlier].concat(waiting.get(keyOf(earlier)) ?? []));
    for (const error of left) {
      const earlier = waiting.get(keyOf(error))?.pop();
      if (earlier && unmatched.delete(earlier)) left.delete(error);
    }
  }
  return [...left];
}

export function listDiagnostics(all: Diagnostic[], paths: WorkspacePaths, most: number): string {
  const rows = all
    .slice(0, most)
    .map(({ file, line, severity, message }) => `${paths.label(file)}:${line}: ${severity}: ${clip(message, 400)}`);
  return [...rows, ...(all.length > most ? [`… and ${all.length - most} more`] : [])].join('\n');
}
