import fs, { type Stats } from 'node:fs';
import path from 'node:path';
import { holdsSecrets } from '../../../engine/permissions/sensitive';
import type { Root } from '../../../engine/ports/files';
import type { SetupFiles, Trust } from '../../../engine/ports/setup';
import { BadLine, messageOf, Problem } from '../../../engine/problem';
import type { Setup } from '../../../protocol/setup';
import { statBehindLinks } from '../../node/disk';
import { topOfRepository } from '../../node/repository';
import { readStart, readText } from '../text';
import { holdsAllFields } from './front-matter';
import { merged } from './merged';
import { PLACES } from './places';
import type { Base, Contents, NamedPlace, Part, Place, Source } from './source';
import { type Found, walk } from './walk';

/** Told from the text, since a file that cannot be parsed has no keys. */
const HOLDS_BACK = /\b(deny|ask|PreToolUse|UserPromptSubmit)\b|"tools"/i;

interface Reading {
  stamp: string;
  part: Part;
  /** The other files that it depends on, each with its version. */
  others: [file: string, version: string][];
}

interface Site {
  place: Contents;
  /** The file, or the folder to look through. */
  at: string;
  folder: string;
  /** For a repository's files: the folder out of which no link may lead unapproved. */
  top?: string;
}

/** The user's folders, by the host's environment. Those that it does not name are not read. */
export function userFolders(tutti: string, env: NodeJS.ProcessEnv): Partial<Record<Base, string>> {
  const home = (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || undefined;
  return {
    tutti,
    home,
    claude: env.CLAUDE_CONFIG_DIR || (home && path.join(home, '.claude')),
    config: env.XDG_CONFIG_HOME || (home && path.join(home, '.config')),
  };
}

/** Reads every place in the table. Nothing is read until it is wanted, and then only files that have changed. */
export class SetupLoader implements SetupFiles {
  private loaded?: { parts: Part[]; setup: Setup };
  private read = new WeakMap<Contents, Map<string, Reading>>();
  private readonly nested = new Map<string, Setup>();
  private readonly listeners = new Set<() => void>();
  readonly dispose: () => void;

  constructor(
    private readonly roots: readonly [Root, ...Root[]],
    private readonly folders: Partial<Record<Base, string>>,
    private readonly trust: Trust,
  ) {
    this.dispose = trust.subscribe((change) => {
      if (change !== 'decided') return;
      this.read = new WeakMap();
      this.refresh();
    });
  }

  current(): Setup {
    if (!this.loaded) {
      const parts = this.partsAt(this.sites());
      this.loaded = { parts, setup: merged(parts) };
    }
    return this.loaded.setup;
  }

  refresh(): void {
    this.nested.clear();
    const before = this.loaded?.parts;
    if (!before) return;
    const parts = this.partsAt(this.sites());
    if (parts.length === before.length && parts.every((part, at) => part === before[at])) return;
    this.loaded = { parts, setup: merged(parts) };
    for (const listener of [...this.listeners]) listener();
  }

  inFolder(folder: string, root: string): Setup {
    let setup = this.nested.get(folder);
    if (!setup) {
      const top = topOfRepository(root) ?? root;
      setup = merged(this.partsAt(PLACES.filter(({ nests }) => nests).map((place) => siteOf(place, folder, top))));
      this.nested.set(folder, setup);
    }
    return setup;
  }

  subscribe(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Each root, then the folders above it up to the top of its repository, then the user's. */
  private sites(): Site[] {
    const own = PLACES.flatMap((place) => {
      const folder = this.folders[place.base];
      return folder ? siteOf(place, folder) : [];
    });
    const tops = new Map<string, string>();
    for (const { path: root } of this.roots) {
      const top = topOfRepository(root) ?? root;
      for (let folder = root; !tops.has(folder); folder = folder === top ? top : path.dirname(folder))
        tops.set(folder, top);
    }
    // With the home folder open, or under git, its files are still the user's own.
    const ownPaths = new Set(own.map(({ at }) => at));
    const inProject = PLACES.filter(({ base }) => base === 'project');
    const shipped = [...tops].flatMap(([folder, top]) => inProject.map((place) => siteOf(place, folder, top)));
    return [...shipped.filter(({ at }) => !ownPaths.has(at)), ...own];
  }

  private partsAt(sites: Site[]): Part[] {
    const parts: Part[] = [];
    for (const site of sites) {
      const onFault = (file: string, error: unknown): void =>
        void parts.push(this.cached(site.place, file, messageOf(error), () => faultOf(file, error)));
      const onFile = (found: Found): void => {
        const stamp = `${found.real} ${versionOf(found.stat)}`;
        const part = this.cached(site.place, found.file, stamp, (dependOn) => this.readOne(site, found, dependOn));
        parts.push(part);
        if (part.places) parts.push(...this.partsAt(part.places.map((place) => this.namedSite(place, site))));
      };
      walk(site.at, site.place, onFile, onFault);
    }
    return parts;
  }

  private namedSite(place: NamedPlace, { folder, top }: Site): Site {
    const root = top ? folder : this.roots[0].path;
    return { place, at: place.at, folder: root, top: place.shipped ? (topOfRepository(root) ?? root) : undefined };
  }

  private cached(place: Contents, file: string, stamp: string, make: (dependOn: Source['dependOn']) => Part): Part {
    const ofPlace = this.read.get(place) ?? new Map<string, Reading>();
    this.read.set(place, ofPlace);
    const known = ofPlace.get(file);
    if (
      known?.stamp === stamp &&
      known.others.every(([other, version]) => versionOf(statBehindLinks(other)) === version)
    )
      return known.part;
    const others: Reading['others'] = [];
    const part = make((other) => void others.push([other, versionOf(statBehindLinks(other))]));
    ofPlace.set(file, { stamp, part, others });
    return part;
  }

  private readOne(
    { place, folder, top }: Site,
    { file, relative, real, stat }: Found,
    dependOn: Source['dependOn'],
  ): Part {
    const { trust } = this;
    const effect = 'is a link to a file of yours, which agents would then be given';
    if (real !== file && isUsers(real, top) && !trust.admits({ file, part: 'a link', effect, content: real }))
      return { skipped: [{ path: file, cause: `It is a link to ${real}, and waits for your approval.` }] };
    let text: string | undefined;
    try {
      const root = top ? folder : this.roots[0].path;
      const start = place.isLazy ? readStart(real, stat) : undefined;
      const isEnough = start !== undefined && holdsAllFields(start);
      text = isEnough ? start : readText(real, stat, place.mostMb);
      return place.read({
        file,
        real,
        relative,
        from: place.from,
        shipped: top !== undefined,
        root,
        isMain: root === this.roots[0].path,
        text,
        wholeText: isEnough ? () => readAgain(real) : undefined,
        trust,
        dependOn,
        textOf: (other) => this.textOf(other, file, top, dependOn),
      });
    } catch (error) {
      return faultOf(file, error, place.guards && (text === undefined || HOLDS_BACK.test(text)));
    }
  }

  private textOf(other: string, file: string, top: Site['top'], dependOn: Source['dependOn']): string {
    dependOn(other);
    const stat = statBehindLinks(other);
    if (!stat) throw new Problem(`There is no file ${other}.`);
    const real = fs.realpathSync.native(other);
    const effect = 'is a file of yours, which agents would then be given';
    if (isUsers(real, top) && !this.trust.admits({ file, part: other, effect, content: real }))
      throw new Problem(`It takes in ${real}, which waits for your approval.`);
    return readText(real, stat);
  }
}

/** Only where it was found, since a link that has come since has not been looked into. */
function readAgain(file: string): string {
  const stat = statBehindLinks(file);
  if (!stat || fs.realpathSync.native(file) !== file) throw new Problem(`${file} is no longer there.`);
  return readText(file, stat);
}

function siteOf(place: Place, folder: string, top?: string): Site {
  return { place, at: path.join(folder, place.path), folder, top };
}

function versionOf(stat: Stats | undefined): string {
  return `${stat?.size} ${stat?.mtimeMs} ${stat?.ctimeMs}`;
}

/** Whether a file that a repository points to is the user's, and not its own. */
function isUsers(file: string, top: Site['top']): boolean {
  if (!top) return false;
  const steps = file.split(path.sep);
  return !file.startsWith(path.join(top, path.sep)) || steps.includes('.git') || holdsSecrets(steps.join('/'));
}

function faultOf(file: string, error: unknown, stopsRuns = false): Part {
  const { line = 1, fault = messageOf(error) } = error instanceof BadLine ? error : {};
  const cause = stopsRuns ? `${fault} No agent runs without this file's rules.` : fault;
  return { problems: [{ path: file, line, cause, ...(stopsRuns && { stopsRuns }) }] };
}
