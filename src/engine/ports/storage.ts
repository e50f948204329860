export interface Blobs {
  /** Stores the bytes under their hash and gives it. Throws a `Problem` past the quota. */
  put(bytes: Buffer): string;
  /** Throws a `Problem` if the bytes were cleaned away. */
  get(id: string): Buffer;
  /** Where the bytes are on disk, for an agent to read. */
  pathOf(id: string): string;
}

/** One chat on disk. Nothing is created until it is first locked. */
export interface ChatStore {
  folder: string;
  logFile: string;
  blobs: Blobs;
  /** The log's complete lines that this store has not yet read or written. */
  readNew(): string[];
  /** Makes this process the one writer, or gives false if another is. */
  lock(): boolean;
  unlock(): void;
  /** Whether any process, this one included, is the writer. */
  isLocked(): boolean;
  /** Returns once the line is with the operating system; throws `Unsaved`, leaving no part of it, if it cannot be. */
  append(line: string): void;
  saveSummary(summary: unknown): void;
}

export interface StoredChat {
  id: string;
  updatedAt: number;
  /** Missing unless it was saved for the log as that now stands. */
  summary?: unknown;
}

export type MemoryScope = 'project' | 'user';

/** The chats and the long-term memory of this workspace. */
export interface Storage {
  list(): StoredChat[];
  /** Pasted and dropped files, kept for a month so that a draft or a resent message can name them. */
  uploads: Pick<Blobs, 'put' | 'get'>;
  /** `onUnsaved` hears of each line or blob that the disk did not take, whoever then catches the error. */
  open(chatId: string, onUnsaved?: (problem: Error) => void): ChatStore;
  /** Deletes a chat with its blobs, or gives false if it has a writer. */
  remove(chatId: string): Promise<boolean>;
  /** It need not exist. */
  memoryFolder(scope: MemoryScope): string;
  copyBlobs(fromChatId: string, toChatId: string): Promise<void>;
}
