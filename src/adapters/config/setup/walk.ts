import fs from 'node:fs';
import path from 'node:path';
import { Problem } from '../../../engine/problem';
import { statBehindLinks, statOf } from '../../node/disk';
import type { Contents } from './source';

const MOST_DEPTH = 6;
const MOST_ENTRIES = 50_000;
/** The rest of a skill's folder is its side files. */
const SKILL_FILE = 'SKILL.md';

export interface Found {
  file: string;
  relative: string;
  /** Where it is once links are followed. */
  real: string;
  stat: fs.Stats;
}

/** Goes through the files of one place, in order of name. Links are followed, and no folder is entered twice. */
export function walk(
  start: string,
  place: Contents,
  onFile: (found: Found) => void,
  onFault: (file: string, error: unknown) => void,
): void {
  const entered = new Set<string>();
  const hasSkills = place.files?.test(`name/${SKILL_FILE}`) && !place.files.test('name/other.md');
  let entries = 0;

  const visit = (
    file: string,
    relative: string,
    knownReal: string | undefined,
    depth: number,
    isFolder = false,
  ): void => {
    try {
      if (isFolder && knownReal) {
        enter(file, relative, knownReal, depth);
        return;
      }
      const stat = statBehindLinks(file);
      if (!stat && depth) throw new Problem('It is a link that leads nowhere.');
      if (!stat) return;
      const real = knownReal ?? fs.realpathSync.native(file);
      if (stat.isDirectory()) enter(file, relative, real, depth);
      else if (!depth || place.files?.test(relative))
        onFile({ file, relative: relative || path.basename(file), real, stat });
    } catch (error) {
      onFault(file, error);
    }
  };

  const enter = (folder: string, relative: string, real: string, depth: number): void => {
    if (!place.files || entered.has(real) || entries > MOST_ENTRIES) return;
    if (depth && place.leadsOn && (depth > MOST_DEPTH || !place.leadsOn(relative))) return;
    if (depth > MOST_DEPTH) throw new Problem(`Folders are read to a depth of ${MOST_DEPTH}. Move its files up.`);
    entered.add(real);
    // Most skills are found with one look at the disk.
    const stat = hasSkills && depth ? statOf(folder + path.sep + SKILL_FILE) : undefined;
    if (stat?.isFile()) {
      const [file, inner] = [folder + path.sep + SKILL_FILE, `${relative}/${SKILL_FILE}`];
      onFile({ file, relative: inner, real: real + path.sep + SKILL_FILE, stat });
      return;
    }
    const all = fs.readdirSync(folder, { withFileTypes: true });
    entries += all.length;
    if (entries > MOST_ENTRIES) throw new Problem(`One place can hold ${MOST_ENTRIES} files. Move some elsewhere.`);
    const skill = hasSkills && depth ? all.filter(({ name }) => name.toLowerCase() === SKILL_FILE.toLowerCase()) : [];
    for (const entry of skill.length ? skill : all.sort((left, right) => (left.name < right.name ? -1 : 1))) {
      const { name } = entry;
      const inner = relative ? `${relative}/${name}` : name;
      if (name.startsWith('.') || name === 'node_modules' || (entry.isFile() && !place.files.test(inner))) continue;
      const knownReal = entry.isSymbolicLink() ? undefined : real + path.sep + name;
      visit(folder + path.sep + name, inner, knownReal, depth + 1, entry.isDirectory());
    }
  };

  visit(start, '', undefined, 0);
}
