import nativePath, { type PlatformPath } from 'node:path';
import type { Root } from '../ports/files';
import { Problem } from '../problem';

/** Searches and listings leave these out. */
export const SKIPPED_FOLDERS = ['node_modules', '.git'];

/** A path that an agent named, resolved. */
export interface Place {
  file: string;
  label: string;
  /** None if it is outside the workspace. */
  root?: Root;
}

/** Turns the paths that people and models write into real ones, and back. With several roots, a label starts with one's name. */
export class WorkspacePaths {
  constructor(
    readonly roots: readonly [Root, ...Root[]],
    private readonly realPath: (path: string) => Promise<string>,
    private readonly path: PlatformPath = nativePath,
  ) {}

  /** With `followLink` off, a link at the end of the path is itself the place. */
  async resolve(written: string, followLink = true): Promise<Place> {
    if (written.includes('\0')) throw new Problem('A path cannot hold a zero byte.');
    const absolute = this.absolute(written);
    const { dir, base } = this.path.parse(absolute);
    const file = followLink ? await this.realPath(absolute) : this.path.join(await this.realPath(dir), base);
    return { file, label: this.label(file), root: this.rootOf(file) };
  }

  /** With no link followed. */
  asWritten(written: string): Place {
    const file = this.absolute(written);
    return { file, label: this.label(file), root: this.rootOf(file) };
  }

  /** The innermost root that holds the file. */
  rootOf(file: string): Root | undefined {
    const holders = this.roots.filter((root) => this.inside(root.path, file) !== undefined);
    return holders.sort((left, right) => right.path.length - left.path.length)[0];
  }

  label(file: string): string {
    const root = this.rootOf(file);
    // Of two roots with one name, the name means the first.
    if (!root || this.roots.find(({ name }) => name === root.name) !== root) return file;
    const relative = this.inside(root.path, file);
    return (this.roots.length > 1 ? [root.name, relative].filter(Boolean).join('/') : relative) || '.';
  }

  /** The path from the folder to the file, with forward slashes; nothing if the file is not in it. */
  inside(folder: string, file: string): string | undefined {
    const steps = this.path.relative(folder, file).split(this.path.sep);
    return steps[0] === '..' || this.path.isAbsolute(steps.join(this.path.sep)) ? undefined : steps.join('/');
  }

  /** The folders between a file and its root, nearest first. */
  foldersAbove(file: string): string[] {
    const root = this.rootOf(file);
    const folders: string[] = [];
    for (
      let folder = this.path.dirname(file);
      root && this.inside(root.path, folder);
      folder = this.path.dirname(folder)
    ) {
      folders.push(folder);
    }
    return folders;
  }

  private absolute(written: string): string {
    const [first = '', ...rest] = written.split(this.path.sep === '/' ? '/' : /[\\/]/);
    const named = this.roots.length > 1 ? this.roots.find((root) => root.name === first) : undefined;
    return named ? this.path.resolve(named.path, ...rest) : this.path.resolve(this.roots[0].path, written);
  }
}
