import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { CleanedAway } from '../../engine/changes/cleaned';
import type { Blobs, ChatStore, MemoryScope, Storage, StoredChat } from '../../engine/ports/storage';
import { Problem } from '../../engine/problem';
import { Unsaved } from '../../engine/session/unsaved';
import { statOf, writeAtomically } from './disk';
import { folderKey, type Home, makePrivateFolder, namesIn } from './home';
import { isLocked, lock, unlock } from './lock';
import type { Quota } from './quota';
import { hasCode } from './system';
import { CHAT_FILES } from './usage';

const UPLOADS_KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** A folder for each chat, under one for each workspace. */
export class DiskStorage implements Storage {
  private readonly folder: string;

  constructor(
    private readonly home: Home,
    private readonly root: string,
    private readonly quota: Quota,
  ) {
    this.folder = path.join(home.chats, folderKey(root));
  }

  get uploads(): Storage['uploads'] {
    const folder = path.join(this.home.folder, 'uploads');
    const blobs = new DiskBlobs(folder, this.quota, (write) => write());
    return {
      get: (id) => blobs.get(id),
      put(bytes): string {
        for (const file of namesIn(folder).map((id) => blobs.pathOf(id)))
          if (Date.now() - (statOf(file)?.mtimeMs ?? 0) > UPLOADS_KEPT_MS) fs.rmSync(file, { force: true });
        const id = blobs.put(bytes);
        fs.utimesSync(blobs.pathOf(id), new Date(), new Date());
        return id;
      },
    };
  }

  list(): StoredChat[] {
    return namesIn(this.folder).flatMap((id) => {
      const log = statOf(path.join(this.folder, id, CHAT_FILES.log));
      return log?.size ? { id, updatedAt: log.mtimeMs, summary: this.summaryOf(id, log.size) } : [];
    });
  }

  open(chatId: string, onUnsaved: (problem: Error) => void = () => {}): ChatStore {
    if (!/^\w+$/.test(chatId)) throw new Problem(`"${chatId}" is not a chat's id.`);
    return new DiskChat(path.join(this.folder, chatId), this.quota, (write) => {
      try {
        return write();
      } catch (error) {
        const problem = new Unsaved(error);
        onUnsaved(problem);
        throw problem;
      }
    });
  }

  async remove(chatId: string): Promise<boolean> {
    const store = this.open(chatId);
    // Taking the lock needs room on the disk, and this is how room is made.
    if (store.isLocked()) return false;
    fs.rmSync(path.join(store.folder, CHAT_FILES.log), { force: true });
    await fs.promises.rm(store.folder, { recursive: true, force: true, maxRetries: 3 });
    return true;
  }

  memoryFolder(scope: MemoryScope): string {
    const { memory } = this.home;
    return scope === 'user' ? path.join(memory, 'user') : path.join(memory, 'projects', folderKey(this.root));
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

/** Makes a write, and throws `Unsaved` if it fails. */
type Saving = <Result>(write: () => Result) => Result;

class DiskChat implements ChatStore {
  readonly blobs: Blobs;
  readonly logFile: string;
  /** The end of the last complete line that was read or written. */
  private offset = 0;
  private descriptor?: number;

  constructor(
    readonly folder: string,
    quota: Quota,
    private readonly saving: Saving,
  ) {
    this.logFile = path.join(folder, CHAT_FILES.log);
    this.blobs = new DiskBlobs(path.join(folder, CHAT_FILES.blobs), quota, saving);
  }

  readNew(): string[] {
    const size = (statOf(this.logFile)?.size ?? 0) - this.offset;
    if (size <= 0) return [];
    // A window that follows a run elsewhere comes here at every event, so it reads only what is new.
    const descriptor = fs.openSync(this.logFile, 'r');
    let bytes = Buffer.allocUnsafe(size);
    try {
      bytes = bytes.subarray(0, fs.readSync(descriptor, bytes, 0, size, this.offset));
    } finally {
      fs.closeSync(descriptor);
    }
    const end = bytes.lastIndexOf('\n') + 1;
    this.offset += end;
    return bytes.toString('utf8', 0, end).split('\n').slice(0, -1);
  }

  lock(): boolean {
    if (this.offset && !statOf(this.logFile))
      throw new Problem('This chat has been deleted. Start a new one.', 'newChat');
    return this.saving(() => {
      makePrivateFolder(this.folder);
      return lock(path.join(this.folder, CHAT_FILES.lock));
    });
  }

  isLocked(): boolean {
    return isLocked(path.join(this.folder, CHAT_FILES.lock));
  }

  unlock(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
    unlock(path.join(this.folder, CHAT_FILES.lock));
  }

  append(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    this.saving(() => {
      if (this.descriptor === undefined) {
        this.descriptor = fs.openSync(this.logFile, 'a', 0o600);
        // A writer that was killed may have left half a line.
        fs.truncateSync(this.logFile, this.offset);
      }
      try {
        fs.writeFileSync(this.descriptor, bytes);
      } catch (error) {
        fs.truncateSync(this.logFile, this.offset);
        throw error;
      }
    });
    this.offset += bytes.length;
  }

  saveSummary(summary: unknown): void {
    const bytes = Buffer.from(JSON.stringify({ logBytes: this.offset, summary }));
    try {
      if (this.offset) writeAtomically(path.join(this.folder, CHAT_FILES.summary), { bytes });
    } catch {
      // It is made again from the log.
    }
  }
}

class DiskBlobs implements Blobs {
  /** The same bytes are stored at several steps of one edit, and need hashing only once. */
  private readonly ids = new WeakMap<Buffer, string>();

  constructor(
    private readonly folder: string,
    private readonly quota: Quota,
    private readonly saving: Saving,
  ) {}

  put(bytes: Buffer): string {
    const id = this.ids.get(bytes) ?? createHash('sha256').update(bytes).digest('hex').slice(0, 32);
    this.ids.set(bytes, id);
    if (fs.existsSync(this.pathOf(id))) return id;
    this.quota.charge(bytes.length);
    this.saving(() => {
      makePrivateFolder(this.folder);
      writeAtomically(this.pathOf(id), { bytes });
    });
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
