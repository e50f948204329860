import { Minimatch } from 'minimatch';
import { LIMITS, NotUnderstood } from './invocation';
import { locate, type Surroundings } from './surroundings';

const MOST_WILDCARDS = 6;
const PLAIN_GLOB = { nobrace: true, noext: true, noglobstar: true, nocomment: true, nonegate: true };
const MASK = 0xe000;

/** A command that holds any of the stand-ins itself is not analysed. */
export const MASKED = /[\ue000-\ue07f]/g;

/** Swaps the characters that a shell would expand for stand-ins, so that quoted text passes through unchanged. */
export function mask(text: string): string {
  return text.replace(/[*?[\]{},~$\\!^]/g, (character) => String.fromCharCode(MASK + character.charCodeAt(0)));
}

export function unmask(text: string, prefix = ''): string {
  return text.replace(MASKED, (standIn) => prefix + String.fromCharCode(standIn.charCodeAt(0) - MASK));
}

export function hasWildcards(masked: string): boolean {
  return /[*?]|\[.*\]/s.test(masked);
}

/** The paths that a masked pattern matches, or the pattern itself if there are none. */
export async function expandWildcards(around: Surroundings, folder: string, masked: string): Promise<string[]> {
  if (!hasWildcards(masked)) return [unmask(masked)];
  const isWindows = around.dialect === 'powershell';
  let found = [''];
  let listed = 0;
  const steps = masked.split('/');
  for (const [index, step] of steps.entries()) {
    const slash = index < steps.length - 1 ? '/' : '';
    if (!hasWildcards(step)) {
      found = found.map((start) => start + unmask(step) + slash);
      continue;
    }
    // Matching takes time that grows steeply with the stars, and shells differ on classes such as [[:alpha:]].
    if (step.replace(/[^*]/g, '').length > MOST_WILDCARDS || /\[[:=.]/.test(step))
      throw new NotUnderstood('A wildcard in it is too intricate to follow.');
    const glob = new Minimatch(unmask(step, '\\'), { ...PLAIN_GLOB, dot: isWindows, nocase: isWindows });
    const next: string[] = [];
    for (const start of found) {
      const entries = await around.list(await locate(around, folder, start)).catch(() => []);
      const names = entries.map(({ name }) => name).filter((name) => glob.match(name));
      // Before version 5.2, Bash lets `.*` match the parent folder.
      if (step.startsWith('.') && new Minimatch(`x${step.slice(1)}`, PLAIN_GLOB).match('x.')) names.push('..');
      next.push(...names.sort().map((name) => start + name + slash));
      if (++listed + next.length > LIMITS.words) throw new NotUnderstood('A wildcard in it matches too many files.');
    }
    found = next;
  }
  const existing: string[] = [];
  for (const file of found) {
    if (hasWildcards(steps.at(-1) ?? '') || (await exists(around, folder, file))) existing.push(file);
  }
  return existing.length ? existing : [unmask(masked)];
}

async function exists(around: Surroundings, folder: string, file: string): Promise<boolean> {
  const place = await locate(around, folder, file);
  const info = await around.info(place).catch(() => null);
  return file.endsWith('/') ? info?.kind === 'folder' || info?.kind === 'link' : info !== null;
}
