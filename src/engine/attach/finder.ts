import path from 'node:path';
import type { Found } from '../../protocol/chips';
import type { Ports } from '../ports';
import { SKIPPED_FOLDERS, type WorkspacePaths } from '../work-area/paths';

const MOST_FILES = 500_000;
const LISTING_LIMIT_MS = 30_000;
/** A list is made again after this long, or after ten times as long as it took. */
const FRESH_MS = 1000;
const MOST_FOUND = 20;
const MOST_CANDIDATES = 200;
const LONGEST_QUERY = 200;

interface Entry {
  /** A folder's ends in a slash. */
  label: string;
  lowerLabel: string;
  lowerName: string;
}

/** Finds files and folders by a few of their letters, across all roots, for `@`. Nothing is listed until it is asked. */
export class Finder {
  /** Shortest first. */
  private entries?: Entry[];
  private listing?: Promise<boolean>;
  private freshUntil = 0;

  constructor(
    private readonly ports: Pick<Ports, 'search'>,
    private readonly paths: WorkspacePaths,
  ) {}

  /** Answers from the latest list, and waits only for the very first. */
  async find(query: string): Promise<Found[]> {
    const [{ prepare, single }] = await Promise.all([import('fuzzysort'), this.entries ?? this.refresh()]);
    const wanted = query.slice(0, LONGEST_QUERY).replaceAll('\\', '/').replace(/^\.\//, '').toLowerCase();
    const scoreOf = (text: string): number => single(wanted, prepare(text))?.score ?? 0;
    return this.candidates(wanted)
      .map(({ label, lowerName }) => ({
        label,
        score: wanted ? Math.max(scoreOf(label), scoreOf(label.slice(-lowerName.length))) : 0,
      }))
      .sort((left, right) => right.score - left.score)
      .slice(0, MOST_FOUND)
      .map(({ label }) => ({ path: label }));
  }

  /** The files whose path ends like this, as when a model names one without its folder. */
  async endingIn(end: string): Promise<string[]> {
    await this.refresh();
    return (this.entries ?? []).flatMap(({ label }) => (label.endsWith(`/${end}`) ? label : []));
  }

  /** Gives whether the list changed. */
  async refresh(): Promise<boolean> {
    if (Date.now() < this.freshUntil) return false;
    this.listing ??= this.list().finally(() => {
      this.listing = undefined;
    });
    return this.listing;
  }

  /** Scoring every path would take too long, so only the shortest of each kind of match are scored. */
  private candidates(wanted: string): Entry[] {
    const kinds: [Entry[], Entry[], Entry[], Entry[]] = [[], [], [], []];
    const hasRoom = (kind: Entry[]): boolean => kind.length < MOST_CANDIDATES;
    const [inName, inPath, spreadInName, spreadInPath] = kinds;
    for (const entry of this.entries ?? []) {
      const { lowerLabel, lowerName } = entry;
      if (!hasRoom(inName)) break;
      if (lowerName.includes(wanted)) inName.push(entry);
      else if (hasRoom(inPath) && lowerLabel.includes(wanted)) inPath.push(entry);
      else if (hasRoom(spreadInName) && hasInOrder(lowerName, wanted)) spreadInName.push(entry);
      else if (hasRoom(spreadInPath) && hasInOrder(lowerLabel, wanted)) spreadInPath.push(entry);
    }
    return kinds.flat();
  }

  private async list(): Promise<boolean> {
    const { search } = this.ports;
    const started = Date.now();
    const signal = AbortSignal.timeout(LISTING_LIMIT_MS);
    const labels = new Set<string>();
    for (const root of this.paths.roots) {
      const prefix = this.paths.roots.length > 1 ? `${root.name}/` : '';
      const add = (file: string): boolean => {
        const label = prefix + file.slice(root.path.length).replaceAll(path.sep, '/').replace(/^\//, '');
        for (let part = label; part && !labels.has(part); part = part.slice(0, nameStart(part))) labels.add(part);
        return labels.size < MOST_FILES;
      };
      const exclude = [...SKIPPED_FOLDERS.map((name) => `**/${name}`), ...search.excludes(root.path)];
      await search
        .files({ root: root.path, path: root.path, exclude, useIgnoreFiles: true }, add, signal)
        .catch((error) => {
          // What was listed in time is still of use.
          if (!signal.aborted) throw error;
        });
    }
    this.freshUntil = Date.now() + Math.max(FRESH_MS, 10 * (Date.now() - started));
    if (this.entries?.length === labels.size && this.entries.every(({ label }) => labels.has(label))) return false;
    this.entries = [...labels]
      .sort((left, right) => left.length - right.length || (left < right ? -1 : 1))
      .map((label) => {
        const lowerLabel = label.toLowerCase();
        return { label, lowerLabel, lowerName: lowerLabel.slice(nameStart(lowerLabel)) };
      });
    return true;
  }
}

function nameStart(label: string): number {
  return label.lastIndexOf('/', label.length - 2) + 1;
}

function hasInOrder(text: string, letters: string): boolean {
  let at = 0;
  for (let index = 0; index < letters.length; index++) {
    at = text.indexOf(letters.charAt(index), at) + 1;
    if (!at) return false;
  }
  return true;
}
