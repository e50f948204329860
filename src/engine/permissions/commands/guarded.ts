import path from 'node:path';
import { minimatch } from 'minimatch';
import type { Seat } from '../../agent/run';
import { PathRules } from '../path-rules';
import type { Sweep } from './program';

const MOST_FILES = 20;
const LARGEST_CHECKED = 1_000_000;

/** Files under the folder, of secrets or closed by a rule, that this search could show. Those that packages ship are not the user's. */
export async function guardedIn(seat: Seat, folder: string, sweep: Sweep): Promise<string[]> {
  const { chat, area, signal } = seat;
  const { ports } = chat.host;
  const rules = new PathRules(seat);
  const { place, verdict } = await rules.judge({ path: folder, use: 'read' });
  const real = place.file;
  // A folder that needs approval itself may be as large as the disk.
  if (verdict.action !== 'allow' || (await ports.files.info(real))?.kind !== 'folder') return [];
  const candidates: string[] = [];
  const isShown = rules.shows([], 'contents');
  const visit = (file: string): boolean => {
    const relative = file.slice(real.length).replaceAll(path.sep, '/');
    if (!isShown(file) && isReached(relative, sweep)) candidates.push(file);
    return true;
  };
  const exclude = real.includes('node_modules') ? [] : ['**/node_modules', '**/.git'];
  await ports.search.files({ root: real, path: real, exclude, useIgnoreFiles: false }, visit, signal);

  const needles = sweep.patterns?.flatMap(needlesOf);
  const shown: string[] = [];
  for (const file of candidates) {
    const isSmall = ((await area.info(file))?.size ?? 0) <= LARGEST_CHECKED;
    // Without its zero bytes, UTF-16 text shows its ASCII.
    const text = isSmall
      ? (await area.read(file))?.bytes.toString('latin1').replaceAll('\0', '').toLowerCase()
      : undefined;
    if (!needles || text === undefined || needles.some((needle) => text.includes(needle))) shown.push(file);
    if (shown.length === MOST_FILES) break;
  }
  return shown;
}

function isReached(relative: string, { names, skipsHidden }: Sweep): boolean {
  if (skipsHidden && relative.includes('/.')) return false;
  const name = path.posix.basename(relative);
  const isSimple = (glob: string): boolean => /^\*?[\w.-]*(\{[\w,]+\})?$/.test(glob);
  return !names.length || names.some((glob) => !isSimple(glob) || minimatch(name, glob, { dot: true, nocase: true }));
}

/** Plain texts, in lower case, of which any match of the pattern holds one. An empty one is in every file. */
export function needlesOf(pattern: string): string[] {
  if (/[[{\n]|\)[\\+]*[*?]|\(\?|\(\*|\\[^\WbBsSwWdD]/.test(pattern)) return [''];
  return pattern.split('|').map((alternative) => {
    const runs =
      alternative
        .replace(/\\?.\+?(\\?[*?+])+|\\./gs, '\0')
        .toLowerCase()
        .match(/[\w -]+/g) ?? [];
    return runs.reduce((longest, run) => (run.length > longest.length ? run : longest), '');
  });
}
