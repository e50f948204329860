import path from 'node:path';
import { Minimatch, minimatch } from 'minimatch';
import type { Host } from '../host';
import type { LineMatch, SearchArea } from '../ports/files';
import { TimeLimit, withTimeLimit } from '../stopping';
import { type Place, SKIPPED_FOLDERS } from './paths';
import type { WorkArea } from './work-area';

const SEARCH_TIME_LIMIT_MS = 30_000;

export interface Found<Item> {
  items: Item[];
  /** Why the search ended early, if it did. */
  cutBy?: 'count' | 'time';
}

interface FileMatch extends LineMatch {
  file: string;
}

interface Query {
  places: Place[];
  /** Whether a file is wanted, given its path from the place that is being searched. */
  wants(file: string, relative: string): boolean;
  most: number;
  signal: AbortSignal;
}

/** Searches the disk with the area's unsaved and private text laid over it. */
export class AreaSearch {
  constructor(
    private readonly host: Host,
    private readonly area: WorkArea,
  ) {}

  files(query: Query): Promise<Found<string>> {
    return this.collect(query, async (where, wants, add, signal) => {
      const overlaid = new Set(this.area.overlaid());
      for (const file of await this.overlaidIn(where, wants)) {
        if (!(await this.host.ports.files.info(file))) add(file);
        else overlaid.delete(file);
      }
      await this.host.ports.search.files(where, (file) => overlaid.has(file) || !wants(file) || add(file), signal);
    });
  }

  text(query: Query & { pattern: string; names?: string }): Promise<Found<FileMatch>> {
    const { search, files } = this.host.ports;
    const { pattern, names } = query;
    return this.collect(query, async (where, wants, add, signal) => {
      const overlaid = new Set(this.area.overlaid());
      const searched = new Set<string>();
      const onDisk = (file: string, match: LineMatch): boolean => {
        searched.add(file);
        return overlaid.has(file) || !wants(file) || add({ file, ...match });
      };
      if (await files.info(where.path)) await search.text({ ...where, pattern, names }, onDisk, signal);

      let listed: Promise<void> | undefined;
      for (const file of await this.overlaidIn(where, wants)) {
        const matches = await search.bytes(pattern, (await this.area.read(file))?.bytes ?? Buffer.alloc(0), signal);
        if (matches.length && !searched.has(file) && (await files.info(file))) {
          // Only a listing can tell whether ignore files hide it.
          listed ??= search.files(where, (found) => Boolean(searched.add(found)), signal);
          await listed;
          if (!searched.has(file)) continue;
        }
        for (const match of matches) add({ file, ...match });
      }
    });
  }

  private async collect<Item>(
    query: Query,
    searchOne: (
      where: SearchArea,
      wants: (file: string) => boolean,
      add: (item: Item) => boolean,
      signal: AbortSignal,
    ) => Promise<void>,
  ): Promise<Found<Item>> {
    const found: Found<Item> = { items: [] };
    const add = (item: Item): boolean => {
      if (found.items.length < query.most) found.items.push(item);
      else found.cutBy = 'count';
      return !found.cutBy;
    };
    try {
      await withTimeLimit(SEARCH_TIME_LIMIT_MS, query.signal, async (signal) => {
        for (const place of query.places) {
          // A root inside another root is searched once, as itself.
          const isOwn = (file: string): boolean =>
            query.places.length < 2 || this.host.paths.rootOf(file) === place.root;
          const wants = (file: string): boolean => query.wants(file, relativeTo(place.file, file)) && isOwn(file);
          await searchOne(this.areaOf(place), wants, add, signal);
        }
      });
    } catch (error) {
      if (!(error instanceof TimeLimit)) throw error;
      found.cutBy = 'time';
    }
    return found;
  }

  /** What would be skipped is searched when the agent points into it. */
  private areaOf({ file, root }: Place): SearchArea {
    const relative = root ? relativeTo(root.path, file) : '';
    const steps = relative.split('/');
    const above = steps.map((_, index) => steps.slice(0, index + 1).join('/'));
    const hides = (glob: string): boolean =>
      relative !== '' && above.some((step) => minimatch(`${step}/`, glob, { dot: true }));
    const exclude = [
      ...SKIPPED_FOLDERS.map((name) => `**/${name}`),
      ...(root ? this.host.ports.search.excludes(root.path) : []),
    ];
    return {
      root: root?.path ?? path.parse(file).root,
      path: file,
      exclude: exclude.filter((glob) => !hides(glob)),
      useIgnoreFiles: !steps.some((step) => SKIPPED_FOLDERS.includes(step)),
    };
  }

  private async overlaidIn(where: SearchArea, wants: (file: string) => boolean): Promise<string[]> {
    const { paths } = this.host;
    const inPlace = this.area.overlaid().filter((file) => paths.inside(where.path, file) !== undefined && wants(file));
    const globs = inPlace.length ? where.exclude.map((glob) => new Minimatch(`${glob}{,/**}`, { dot: true })) : [];
    const found: string[] = [];
    for (const file of inPlace) {
      const excluded = globs.some((glob) => glob.match(relativeTo(where.root, file)));
      if (!excluded && (await this.area.info(file))?.kind === 'file') found.push(file);
    }
    return found;
  }
}

/** For a file that is known to be in the folder; far cheaper than `path.relative` over a whole tree. */
function relativeTo(folder: string, file: string): string {
  return file.slice(folder.length).replaceAll(path.sep, '/').replace(/^\//, '');
}
