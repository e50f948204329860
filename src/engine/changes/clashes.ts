import path from 'node:path';
import type { Edit } from './edit';
import type { Conflict } from './replay';

/** The incoming edits that make a file where `existing` ones need a folder, or the reverse. */
export function nameClashes(existing: Edit[], incoming: Edit[]): Conflict[] {
  const latest = new Map([...existing, ...incoming].map((edit) => [edit.file, edit]));
  const clashing = new Set<string>();
  for (const { file, after } of latest.values()) {
    for (let folder = path.dirname(file); after && folder !== path.dirname(folder); folder = path.dirname(folder)) {
      if (latest.get(folder)?.after) clashing.add(file).add(folder);
    }
  }
  return incoming
    .filter(({ file }) => clashing.delete(file))
    .map(({ file, label }) => ({ file, label, message: `${label} needs a name as both a file and a folder.` }));
}
