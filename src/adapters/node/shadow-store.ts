import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { newId } from '../../protocol/ids';
import { statOf, writeAtomically } from './disk';
import { type GitOptions, git } from './git';
import { folderKey, type Home, makePrivateFolder } from './home';

/** The workspace's own attributes must not convert a single byte. */
const ATTRIBUTES = '* -text -eol -filter -ident -working-tree-encoding\n';

/** The git directory of one folder's snapshots. Processes share its objects, and each has an index of its own. */
export class ShadowStore {
  /** Permissions that git would not give back, by file name: it knows only 644 and 755. */
  private modes = new Map<string, number>();
  private modesChanged = false;
  private readonly gitDir: string;
  private readonly index: string;

  constructor(
    private readonly folder: string,
    private readonly home: Home,
  ) {
    this.gitDir = path.join(home.snapshots, folderKey(folder));
    this.index = path.join(this.gitDir, `index-${process.pid}-${newId('of')}`);
  }

  isOpen(): boolean {
    return fs.existsSync(this.index);
  }

  gitOptions(signal?: AbortSignal): GitOptions {
    // git needs a work tree even to say that all of it is gone.
    const tree = statOf(this.folder)?.isDirectory() ? this.folder : path.join(this.gitDir, 'nothing');
    const env = {
      GIT_DIR: this.gitDir,
      GIT_WORK_TREE: tree,
      GIT_INDEX_FILE: this.index,
      GIT_CONFIG_GLOBAL: process.platform === 'win32' ? 'NUL' : os.devNull,
      GIT_CONFIG_NOSYSTEM: '1',
    };
    return { cwd: tree, env, signal };
  }

  /** Starts this process's index from the latest of any process. While it exists, a clean-up leaves the store alone. */
  async open(signal?: AbortSignal): Promise<void> {
    if (!fs.existsSync(this.gitDir)) await this.create(signal);
    const [latest, modes] = [path.join(this.gitDir, 'index'), path.join(this.gitDir, 'modes.json')];
    this.modes = new Map(fs.existsSync(modes) ? JSON.parse(fs.readFileSync(modes, 'utf8')) : []);
    if (fs.existsSync(latest)) copyIndex(latest, this.index);
    else await git(['read-tree', '--empty'], this.gitOptions(signal));
  }

  modeOf(name: string, gitMode: string): number {
    return this.modes.get(name) ?? (gitMode === '100755' ? 0o755 : 0o644);
  }

  noteMode(name: string, mode: number | undefined): void {
    const unusual = mode === 0o644 || mode === 0o755 ? undefined : mode;
    this.modesChanged ||= unusual !== this.modes.get(name);
    if (unusual === undefined) this.modes.delete(name);
    else this.modes.set(name, unusual);
  }

  /** Lets the next process start from here. */
  publish(): void {
    if (this.modesChanged) {
      writeAtomically(path.join(this.gitDir, 'modes.json'), { bytes: Buffer.from(JSON.stringify([...this.modes])) });
    }
    this.modesChanged = false;
    copyIndex(this.index, `${this.index}.next`);
    fs.renameSync(`${this.index}.next`, path.join(this.gitDir, 'index'));
  }

  close(): void {
    fs.rmSync(this.index, { force: true });
  }

  /** Made aside and then renamed, since another process may be doing the same. */
  private async create(signal?: AbortSignal): Promise<void> {
    const draft = `${this.gitDir}.${newId('draft')}`;
    try {
      for (const name of ['info', 'nothing']) makePrivateFolder(path.join(draft, name));
      await git(['init', '--quiet', '--bare', '--template='], { cwd: draft, signal });
      const home = path.relative(this.folder, this.home.folder).replaceAll(path.sep, '/');
      const ownFolder = home.startsWith('../') || path.isAbsolute(home) ? '' : `/${home.replace(/[*?[]/g, '\\$&')}/\n`;
      fs.writeFileSync(path.join(draft, 'info', 'exclude'), `node_modules/\n.tutti_*.tmp\n.[gG][iI][tT]\n${ownFolder}`);
      fs.writeFileSync(path.join(draft, 'info', 'attributes'), ATTRIBUTES);
      fs.renameSync(draft, this.gitDir);
    } catch (error) {
      fs.rmSync(draft, { recursive: true, force: true });
      if (!fs.existsSync(this.gitDir)) throw error;
    }
  }
}

/** git trusts only file times that are older than the index's own, so the copy must not look newer. */
function copyIndex(from: string, to: string): void {
  const { atime, mtime } = fs.statSync(from);
  fs.copyFileSync(from, to);
  fs.utimesSync(to, atime, mtime);
}
