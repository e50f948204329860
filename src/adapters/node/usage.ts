import fs from 'node:fs';
import path from 'node:path';
import { MEGABYTE } from '../../protocol/settings';
import { type Home, namesIn } from './home';
import { isLocked } from './lock';
import { isAlive } from './system';

export const CHAT_FILES = { log: 'log.jsonl', summary: 'summary.json', lock: 'lock', blobs: 'blobs' } as const;

/** In a snapshot folder, each process has an index of its own. */
const OWN_INDEX = /^index-(\d+)-/;

interface StoredChatUsage {
  id: string;
  title: string;
  folder: string;
  updatedAt: number;
  logBytes: number;
  /** Its saved file versions and long outputs, which undo needs. */
  blobBytes: number;
}

interface StorageUsage {
  totalBytes: number;
  snapshotBytes: number;
  /** Of every workspace, oldest first. */
  chats: StoredChatUsage[];
}

async function sizeOf(entry: string): Promise<number> {
  // Whatever vanishes while it is being counted takes no room.
  const stat = await fs.promises.lstat(entry).catch(() => undefined);
  if (!stat?.isDirectory()) return stat?.size ?? 0;
  let total = 0;
  for (const name of await fs.promises.readdir(entry).catch(() => [])) total += await sizeOf(path.join(entry, name));
  return total;
}

function titleOf(folder: string): string {
  try {
    return String(JSON.parse(fs.readFileSync(path.join(folder, CHAT_FILES.summary), 'utf8')).summary.title);
  } catch {
    return path.basename(folder);
  }
}

export async function measureStorage(home: Home): Promise<StorageUsage> {
  const chats: StoredChatUsage[] = [];
  for (const workspace of namesIn(home.chats)) {
    for (const id of namesIn(path.join(home.chats, workspace))) {
      const folder = path.join(home.chats, workspace, id);
      const log = await fs.promises.stat(path.join(folder, CHAT_FILES.log)).catch(() => undefined);
      const blobBytes = await sizeOf(path.join(folder, CHAT_FILES.blobs));
      if (log)
        chats.push({ id, title: titleOf(folder), folder, updatedAt: log.mtimeMs, logBytes: log.size, blobBytes });
    }
  }
  const snapshotBytes = await sizeOf(home.snapshots);
  const totalBytes = chats.reduce((sum, chat) => sum + chat.logBytes + chat.blobBytes, snapshotBytes);
  return { totalBytes, snapshotBytes, chats: chats.sort((left, right) => left.updatedAt - right.updatedAt) };
}

/** Removes what dead processes left among the snapshots; with `whole`, every snapshot that is not in use. */
export async function tidySnapshots(home: Home, whole: boolean): Promise<void> {
  for (const key of namesIn(home.snapshots)) {
    const folder = path.join(home.snapshots, key);
    const indexes = namesIn(folder).filter((name) => OWN_INDEX.test(name));
    const dead = indexes.filter((name) => !isAlive(Number(OWN_INDEX.exec(name)?.[1])));
    const isIdle = dead.length === indexes.length;
    const packs = path.join('objects', 'pack');
    const halfWritten = namesIn(path.join(folder, packs)).filter((name) => isIdle && name.startsWith('tmp_'));
    const leftovers = whole && isIdle ? ['.'] : [...dead, ...halfWritten.map((name) => path.join(packs, name))];
    for (const name of leftovers) await fs.promises.rm(path.join(folder, name), { recursive: true, force: true });
  }
}

/** The chats stay, and can be read and continued; their changes can no longer be undone. Gives those that were in use. */
export async function removeUndoData(chats: StoredChatUsage[]): Promise<StoredChatUsage[]> {
  const inUse = chats.filter(({ folder }) => isLocked(path.join(folder, CHAT_FILES.lock)));
  for (const chat of chats) {
    if (!inUse.includes(chat))
      await fs.promises.rm(path.join(chat.folder, CHAT_FILES.blobs), { recursive: true, force: true });
  }
  return inUse;
}

export function megabytes(bytes: number): string {
  return `${(bytes / MEGABYTE).toFixed(1)} MB`;
}
