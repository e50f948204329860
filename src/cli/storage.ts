import type { Home } from '../adapters/node/home';
import { measureStorage, megabytes, removeUndoData, tidySnapshots } from '../adapters/node/usage';
import { count } from '../protocol/count';
import { print, printJson, printTable, tell } from './output';

const DAY_MS = 86_400_000;

interface StorageOptions {
  clean: boolean;
  olderThanDays?: number;
  yes: boolean;
  json: boolean;
}

/** `tutti storage` */
export async function storage(home: Home, quotaMb: number, options: StorageOptions): Promise<number> {
  if (options.clean) await tidySnapshots(home, true);
  if (options.olderThanDays !== undefined) {
    const before = Date.now() - options.olderThanDays * DAY_MS;
    const old = (await measureStorage(home)).chats.filter((chat) => chat.blobBytes && chat.updatedAt <= before);
    if (old.length) {
      tell('These chats stay, but their changes can no longer be shown or undone:', 'yellow');
      for (const { id, title, blobBytes } of old) tell(`  ${id}  ${megabytes(blobBytes)}  ${title}`);
    }
    if (old.length && !options.yes) {
      tell('Nothing was removed from them. Pass --yes to go ahead.', 'yellow');
      return 1;
    }
    for (const { id } of await removeUndoData(old)) tell(`${id} is at work, and was left alone.`, 'yellow');
  }

  const { totalBytes, snapshotBytes, chats } = await measureStorage(home);
  const undoBytes = chats.reduce((sum, chat) => sum + chat.blobBytes, 0);
  if (options.json)
    printJson({ folder: home.folder, quotaMb, totalBytes, snapshotBytes, undoBytes, chats: chats.length });
  else {
    print(`${home.folder}: ${megabytes(totalBytes)} of ${quotaMb} MB`);
    printTable([
      [`  ${count(chats.length, 'chat')}`, megabytes(totalBytes - snapshotBytes - undoBytes), ''],
      ['  undo data', megabytes(undoBytes), 'remove with --clean --older-than DAYS'],
      ['  snapshots', megabytes(snapshotBytes), 'remove with --clean; made again when needed'],
    ]);
  }
  return 0;
}
