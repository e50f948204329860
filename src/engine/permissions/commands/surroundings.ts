import type { PlatformPath } from 'node:path';
import type { Files } from '../../ports/files';
import type { Shell, SyntaxNode } from '../../ports/shell';
import { LIMITS, NotUnderstood } from './invocation';
import type { Sweep } from './program';

/** All that the analysis may look at besides the text. */
export interface Surroundings extends Pick<Files, 'realPath' | 'info' | 'list'> {
  dialect: Shell['dialect'];
  path: PlatformPath;
  home: string;
  parse(dialect: Shell['dialect'], text: string): Promise<SyntaxNode | undefined>;
  /** Files under the folder that need approval to be read, and that this search could show. */
  guardedIn(folder: string, sweep: Sweep): Promise<string[]>;
  gitStartsPrograms(folder: string): Promise<boolean>;
  /** The top folder of the repository that holds this one. */
  topOf(folder: string): Promise<string | undefined>;
  /** What `git ls-files` would print there, if that is known. */
  trackedIn(folder: string, pathspecs: string[]): Promise<string[] | undefined>;
}

/** Where a written path leads. As in the system, `..` after a link is the parent of what the link leads to. */
export async function locate(around: Surroundings, folder: string, written: string): Promise<string> {
  const { path, realPath } = around;
  const native = nativeForm(around, written);
  // Windows would connect to that machine just to look at the path.
  if (path.sep !== '/' && /^[\\/]{2}/.test(native) && path.parse(path.resolve(native)).root !== path.parse(folder).root)
    throw new NotUnderstood('It names a path on another machine.');
  if (path.sep !== '/' || !native.split('/').includes('..')) return path.resolve(folder, native);
  let at = path.isAbsolute(native) ? '/' : folder;
  for (const step of native.split('/')) at = step === '..' ? path.dirname(await realPath(at)) : path.join(at, step);
  return at;
}

/** The folders that the shell may be in after a command, by how that ended. */
export interface Outcome {
  ok: readonly string[];
  failed: readonly string[];
}

export function union(left: readonly string[], right: readonly string[]): string[] {
  const folders = [...new Set([...left, ...right])];
  if (folders.length > LIMITS.folders) throw new NotUnderstood('It changes folder too often to follow.');
  return folders;
}

/** A `cd` may fail and leave the shell where it was, unless the folder is there and the disk `isUnchanged` so far. */
export async function enter(
  around: Surroundings,
  from: readonly string[],
  target: string | undefined,
  isUnchanged: boolean,
): Promise<Outcome> {
  const outcome = { ok: [] as string[], failed: [] as string[] };
  for (const folder of from) {
    // Bash takes `..` by the letters first, and as the system does if that leads nowhere.
    const literal = around.path.resolve(folder, nativeForm(around, target ?? around.home));
    outcome.ok = union(outcome.ok, [literal, await locate(around, folder, target ?? around.home)]);
    const isThere = isUnchanged && (await around.info(literal).catch(() => null))?.kind === 'folder';
    if (!isThere) outcome.failed.push(folder);
  }
  return outcome;
}

/** Git Bash calls C:\ /c/. */
function nativeForm({ path }: Surroundings, written: string): string {
  return path.sep === '/' ? written : written.replace(/^\/([a-z])(\/|$)/i, '$1:/');
}
