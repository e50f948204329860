import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CleanedAway } from '../../engine/changes/cleaned';
import type { Blobs, ChatStore, Storage, StoredChat } from '../../engine/ports';
import { messageOf, Problem } from '../../engine/problem';
import { statOf, writeAtomically } from './disk';
import { folderKey, type Home, makePrivateFolder, namesIn } from './home';
import { lock, unlock } from './lock';
import { hasCode } from './programs';
import type { Quota } from './quota';
import { CHAT_FILES } from './usage';

/** A folder for each chat, under one for each workspace. */
export class DiskStorage implements Storage {
  private readonly folder: string;

  constructor(
    home: Home,
    root: string,
    private readonly quota: Quota,
  ) {
    this.folder = path.join(home.chats, folderKey(root));
  }

  list(): StoredChat[] {
    return namesIn(this.folder).flatMap((id) => {
      const log = statOf(path.join(this.folder, id, CHAT_FILES.log));
      return log?.size ? { id, updatedAt: log.mtimeMs, summary: this.summaryOf(id, log.size) } : [];
    });
  }

  open(chatId: string): ChatStore {
    if (!/^\w+$/.test(chatId)) throw new Problem(`"${chatId}" is not a chat's id.`);
    return new DiskChat(path.join(this.folder, chatId), this.quota);
  }

  async copyBlobs(fromChatId: string, toChatId: string): Promise<void> {
    const [from, to] = [this.open(fromChatId).blobs, this.open(toChatId).blobs];
    for (const id of namesIn(from.pathOf(''))) {
      this.quota.charge(statOf(from.pathOf(id))?.size ?? 0);
      await fs.promises.cp(from.pathOf(id), to.pathOf(id), { mode: fs.constants.COPYFILE_FICLONE });
    }
  }

  private summaryOf(id: string, logBytes: number): unknown {
    try {
      const saved = JSON.parse(fs.readFileSync(path.join(this.folder, id, CHAT_FILES.summary), 'utf8'));
      return saved.logBytes === logBytes ? saved.summary : undefined;
    } catch {
      return undefined;
    }
  }
}

class DiskChat implements ChatStore {
  readonly blobs: Blobs;
  private readonly logFile: string;
  /** The end of the last complete line that was read or written. */
  private offset = 0;
  private descriptor?: number;

  constructor(
    readonly folder: string,
    quota: Quota,
  ) {
    this.logFile = path.join(folder, CHAT_FILES.log);
    this.blobs = new DiskBlobs(path.join(folder, CHAT_FILES.blobs), quota);
  }

  readNew(): string[] {
    if ((statOf(this.logFile)?.size ?? 0) <= this.offset) return [];
    const bytes = fs.readFileSync(this.logFile).subarray(this.offset);
    const end = bytes.lastIndexOf('\n') + 1;
    this.offset += end;
    return bytes.toString('utf8', 0, end).split('\n').slice(0, -1);
  }

  lock(): boolean {
    makePrivateFolder(this.folder);
    return lock(path.join(this.folder, CHAT_FILES.lock));
  }

  unlock(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
    unlock(path.join(this.folder, CHAT_FILES.lock));
  }

  append(line: string): void {
    if (this.descriptor === undefined) {
      this.descriptor = fs.openSync(this.logFile, 'a', 0o600);
      // A writer that was killed may have left half a line.
      fs.truncateSync(this.logFile, this.offset);
    }
    const bytes = Buffer.from(`${line}\n`);
    try {
      fs.writeFileSync(this.descriptor, bytes);
    } catch (error) {
      fs.truncateSync(this.logFile, this.offset);
      throw new Problem(`The chat could not be saved, so the run has stopped: ${messageOf(error)}`, 'cleanUp');
    }
    this.offset += bytes.length;
  }

  saveSummary(summary: unknown): void {
    const bytes = Buffer.from(JSON.stringify({ logBytes: this.offset, summary }));
    if (this.offset) writeAtomically(path.join(this.folder, CHAT_FILES.summary), { bytes });
  }
}

class DiskBlobs implements Blobs {
  /** The same bytes are stored at several steps of one edit, and need hashing only once. */
  private readonly ids = new WeakMap<Buffer, string>();

  constructor(
    private readonly folder: string,
    private readonly quota: Quota,
  ) {}

  put(bytes: Buffer): string {
    const id = this.ids.get(bytes) ?? createHash('sha256').update(bytes).digest('hex').slice(0, 32);
    this.ids.set(bytes, id);
    if (fs.existsSync(this.pathOf(id))) return id;
    this.quota.charge(bytes.length);
    makePrivateFolder(this.folder);
    writeAtomically(this.pathOf(id), { bytes });
    return id;
  }

  get(id: string): Buffer {
    try {
      return fs.readFileSync(this.pathOf(id));
    } catch (error) {
      throw hasCode(error, 'ENOENT') ? new CleanedAway() : error;
    }
  }

  pathOf(id: string): string {
    return path.join(this.folder, id);
  }
}
