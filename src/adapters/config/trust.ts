import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import type { Trust } from '../../engine/ports/setup';
import type { Shipped, Untrusted } from '../../protocol/trust';
import { type Home, makePrivateFolder, namesIn } from '../node/home';
import { topOfRepository } from '../node/repository';

type Listener = Parameters<Trust['subscribe']>[0];

function versionOf(file: string): number | undefined {
  return fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
}

/** Each approval is a file named by its id, so windows and terminals never overwrite each other's. */
export class StoredTrust implements Trust {
  /** The folder's name carries the format's version. */
  private readonly folder: string;
  private readonly skipped = new Map<string, { item: Untrusted; version: number | undefined }>();
  private readonly listeners = new Set<Listener>();

  constructor(
    home: Home,
    readonly isRestricted: () => boolean = () => false,
  ) {
    this.folder = path.join(home.folder, 'trusted-v1');
  }

  admits(shipped: Shipped): boolean {
    if (this.isRestricted()) return false;
    const { file, part, content } = shipped;
    const place = JSON.stringify([file, part]);
    const id = createHash('sha256').update(place).update(content).digest('hex');
    if (fs.existsSync(path.join(this.folder, id))) {
      this.skipped.delete(place);
      return true;
    }
    const isNews = this.skipped.get(place)?.item.id !== id;
    this.skipped.set(place, { item: { ...shipped, id }, version: versionOf(file) });
    // The caller is in the middle of loading, and a listener may want what it loads.
    if (isNews) queueMicrotask(() => this.announce('skipped'));
    return false;
  }

  waiting(): Untrusted[] {
    const present = [...this.skipped.values()].filter(({ item, version }) => versionOf(item.file) === version);
    return present.map(({ item }) => item);
  }

  approve(ids: readonly string[]): void {
    makePrivateFolder(this.folder);
    for (const [place, { item }] of this.skipped) {
      if (!ids.includes(item.id)) continue;
      fs.writeFileSync(path.join(this.folder, item.id), item.file);
      this.skipped.delete(place);
    }
    this.announce('decided');
  }

  revoke(root: string): number {
    // What was approved for a folder may be written above it.
    const top = path.join(topOfRepository(root) ?? root, path.sep);
    const records = namesIn(this.folder)
      .map((name) => path.join(this.folder, name))
      .filter((record) => fs.readFileSync(record, 'utf8').startsWith(top));
    for (const record of records) fs.rmSync(record, { force: true });
    this.announce('decided');
    return records.length;
  }

  subscribe(listener: Listener): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** For when the answers of `admits` may have changed for another reason, as when Restricted Mode ends. */
  announce(change: Parameters<Listener>[0]): void {
    for (const listener of [...this.listeners]) listener(change);
  }
}
