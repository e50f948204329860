import { holdsSecrets } from '../sensitive';
import type { Danger, Part } from './analysis';
import type { Invocation } from './invocation';
import type { Doing } from './program';
import { dangerOfWriting } from './programs';
import { suggestionFor } from './suggestion';
import { locate, type Surroundings } from './surroundings';

const STREAMS = /^\/dev\/(null|stdin|stdout|stderr|fd\/(63|[012]))$/;
const SYSTEM_FOLDER =
  /^(bin|boot|dev|etc|home|lib|lib64|opt|root|sbin|usr|var|applications|library|system|users|windows|program files)$/i;

/** Turns what a program does with paths as written into what it does to the disk. */
export async function partOf(around: Surroundings, invocation: Invocation, doing: Doing): Promise<Part> {
  const { text, words, assignments, redirects, wholeFolders = [] } = invocation;
  const folders: string[] = [];
  for (let folder of invocation.folders) {
    for (const step of doing.folders ?? []) folder = await locate(around, folder, step);
    folders.push(folder);
  }
  const located = (paths: readonly string[] = [], from: readonly string[] = folders): Promise<string[]> => {
    const files = paths.filter((path) => !STREAMS.test(path));
    return Promise.all(from.flatMap((folder) => files.map((path) => locate(around, folder, path))));
  };
  const redirected = (use: string): Promise<string[]> =>
    located(
      redirects.flatMap((redirect) => (redirect.use === use ? redirect.path : [])),
      invocation.folders,
    );

  // To see that a file of secrets is there is only to read its folder.
  const listed = [...(await located(doing.lists)), ...(await located(invocation.listed, invocation.folders))].map(
    (file) => (isSecret(file) ? around.path.dirname(file) : file),
  );
  // What a command that may write reads is taken to be copied whole, which a look at its own folder is not.
  const isNearby = (file: string): boolean => invocation.folders.some((folder) => holds(around, folder, file));
  const looksAt = doing.onlyReads && !assignments.length ? listed : listed.filter((file) => !isNearby(file));
  const reads = [...looksAt, ...(await located(doing.reads)), ...(await redirected('reads'))];
  const { sweep, copies } = doing;
  if (sweep && (sweep.paths.length || !sweep.prefersInput || !invocation.readsPipe)) {
    for (const place of await located(sweep.paths.length ? sweep.paths : ['.'])) {
      reads.push(place, ...(await around.guardedIn(place, sweep)));
    }
  }

  const replaces = [...(await located(doing.replaces)), ...(await redirected('replaces'))];
  for (const target of await located(copies && [copies.target])) {
    const isFolder = (await around.info(await around.realPath(target)))?.kind === 'folder';
    const inside = copies?.sources.map((source) => around.path.join(target, around.path.basename(source))) ?? [];
    replaces.push(...(isFolder ? inside : [target]));
  }
  const wipes = await located(doing.wipes);
  const writes = [...(await located(doing.writes)), ...(await redirected('writes')), ...replaces, ...wipes];
  // A program that is handed a file of secrets is taken to read it, whatever else it does.
  for (const file of doing.onlyReads ? [] : await located(secretsAmong(words))) {
    const isThere = (await around.info(await around.realPath(file)))?.kind === 'file';
    if (isThere && !writes.includes(file)) reads.push(file);
  }
  const emptied = wipes.length ? [...wipes, ...(await located(wholeFolders))] : [];
  const danger = invocation.danger ?? doing.danger ?? (await dangerOf(around, emptied, replaces));

  let unclear = invocation.unclear ?? doing.unclear;
  if ([...reads, ...writes].some((file) => /^\/dev\/(tcp|udp)\//.test(file))) unclear ??= 'It opens a connection.';
  let onlyReads = Boolean(doing.onlyReads) && !assignments.length && !unclear;
  for (const folder of doing.folders && onlyReads ? folders : [])
    onlyReads &&= !(await around.gitStartsPrograms(folder));
  const git = doing.git && { ...doing.git, folder: folders[0] ?? '' };
  const all = [...assignments, ...words];
  const suggestion = unclear ? undefined : suggestionFor(all, Boolean(danger || git?.discards.length));
  return {
    text,
    words: all,
    unclear,
    onlyReads,
    reads: [...new Set(reads)],
    writes: [...new Set(writes)],
    folders,
    patch: doing.patch && (onlyReads ? doing.patch : { within: doing.patch.within }),
    skipsHooks: doing.skipsHooks,
    danger,
    git,
    suggestion,
  };
}

function holds({ path }: Surroundings, folder: string, file: string): boolean {
  const way = path.relative(folder, file);
  return way.split(path.sep)[0] !== '..' && !path.isAbsolute(way);
}

function isSecret(file: string): boolean {
  return holdsSecrets(file.replaceAll('\\', '/'));
}

/** `@file` is curl's way to name one. To load variables from a file is what it is there for. */
function secretsAmong(words: readonly string[]): string[] {
  const operands = words.filter((word, at) => at > 0 && !word.startsWith('-') && words[at - 1] !== '--env-file');
  return operands.map((word) => word.replace(/^(\w+=)?@/, '')).filter((word) => !/\s/.test(word) && isSecret(word));
}

async function dangerOf(around: Surroundings, emptied: string[], replaced: string[]): Promise<Danger | undefined> {
  const { path, home } = around;
  for (const folder of emptied) {
    const { root } = path.parse(folder);
    if (folder === root || holds(around, folder, home) || SYSTEM_FOLDER.test(folder.slice(root.length)))
      return { kind: 'wipe', would: `delete everything in ${folder}` };
  }
  for (const file of replaced) {
    const real = await around.realPath(file);
    if ((isSecret(file) || isSecret(real)) && (await around.info(real)))
      return { kind: 'overwrite-secret', would: `write over ${path.basename(real)}, which holds secrets` };
  }
  return replaced.map(dangerOfWriting).find(Boolean);
}
