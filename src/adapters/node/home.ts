import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from './disk';
import { homeFolder } from './home-folder';
import { hasCode } from './system';
import { warningIfTemporary } from './temporary';

/** Where Tutti keeps its things. Only the user can read what it makes here, since chats hold their code. */
export class Home {
  readonly folder: string;

  constructor(private readonly chosen: string | undefined = process.env.TUTTI_HOME) {
    const absolute = homeFolder(chosen);
    // Paths in it are compared with resolved ones.
    makePrivateFolder(absolute);
    this.folder = fs.realpathSync.native(absolute);
  }

  /** If the folder will not last. One that the user chose is taken to be what they want. */
  warning(): string | undefined {
    return this.chosen ? undefined : warningIfTemporary(this.folder);
  }

  get configFile(): string {
    return path.join(this.folder, 'config.json');
  }

  get chats(): string {
    return path.join(this.folder, 'chats');
  }

  get memory(): string {
    return path.join(this.folder, 'memory');
  }

  /** The folder's name carries the format's version. Snapshots are a cache, and are made again when missing. */
  get snapshots(): string {
    return path.join(this.folder, 'snapshots-v1');
  }
}

export function makePrivateFolder(folder: string): void {
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
}

/** Nobody reads it half written, and only the user reads it at all. */
export function writePrivateFile(file: string, text: string): void {
  makePrivateFolder(path.dirname(file));
  writeAtomically(file, { bytes: Buffer.from(text), mode: 0o600 });
}

/** A name for a workspace folder that people can recognise and that no other folder has. */
export function folderKey(root: string): string {
  const hash = createHash('sha256').update(root).digest('hex').slice(0, 12);
  const name = path.basename(root).replace(/[^\w.-]/g, '_');
  return `${name.slice(0, 40)}-${hash}`;
}

/** The names in a folder, or none if it does not exist. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return [];
    throw error;
  }
}
