import type { Attachment } from '../protocol/chips';
import type { Delta, Failure } from '../protocol/events';
import type { Diagnostic, LineRange, Position, SourceLine } from '../protocol/language';
import type { McpContent, McpInput, McpOffer, McpResult, McpTarget, McpTool } from '../protocol/mcp';
import type { Effort, ModelSettings } from '../protocol/models';
import type { Rule } from '../protocol/permissions';
import type { Block, Reply, ToolSpec, Usage } from '../protocol/replies';
import type { Settings } from '../protocol/settings';
import type { Setup } from '../protocol/setup';
import type { Shipped, Untrusted } from '../protocol/trust';

/** What a host supplies. Every path here is absolute and in the platform's own form. */
export interface Ports {
  /** The workspace's folders, links resolved. Chats are filed under the first. */
  roots: readonly [Root, ...Root[]];
  /** The present settings. Throws a `Problem` if they cannot be read. */
  settings(): Settings;
  /** By the first half of `provider/id`. */
  providers(): ReadonlyMap<string, Provider>;
  files: Files;
  search: Search;
  shell: Shell;
  snapshots: Snapshots;
  copies: Copies;
  git: Git;
  storage: Storage;
  web: Web;
  mcp: Mcp;
  trust: Trust;
  savedRules: SavedRules;
  /** Where Tutti keeps the user's settings, rules and chats. */
  tuttiHome: string;
  /** What `~` stands for. */
  userHome: string;
  setup: SetupFiles;
  /** Only in an editor. */
  language?: Language;
  workbench?: Workbench;
}

export interface Root {
  name: string;
  path: string;
}

export type UserPart =
  | { type: 'text'; text: string }
  /** What went with the user's message. */
  | { type: 'attached'; text: string; attachment?: Attachment }
  | { type: 'result'; callId: string; text: string; failed: boolean; attachment?: Attachment };

/** A message never changes once made, so a provider may cache its wire form by identity. */
export type Message = { role: 'user'; parts: UserPart[] } | { role: 'assistant'; blocks: Block[] };

export interface ModelRequest {
  /** Without the provider's name. */
  model: string;
  system: string;
  tools: ToolSpec[];
  messages: readonly Message[];
  maxOutputTokens: number;
  contextWindow: number;
  /** Missing for a model that has no levels, or should not think. */
  effort?: Effort;
  /** Whether the model can look at images. */
  images: boolean;
  /** The bytes of an attachment. */
  blob(id: string): Buffer;
}

export interface WebFindings {
  text: string;
  usage: Usage;
  /** In US dollars, on top of the tokens. */
  fee: number;
}

export interface ModelListing extends ModelSettings {
  id: string;
}

export interface Provider {
  readonly label: string;
  /** The variable that holds a key for it, if one does. */
  readonly keyInEnvironment?: string;
  /** It may lead a chat while the user has connected no provider. */
  readonly isPresumed?: boolean;
  /** Its models can be listed with no key, and without leaving the machine. */
  readonly isAtHand?: boolean;
  /** Why no request can be sent, such as a missing key. */
  obstacle(): Failure | undefined;
  /** Whether this model runs on the user's own machines. */
  isLocal(model: string): boolean;
  models(signal: AbortSignal): Promise<ModelListing[]>;
  /** Only where the provider knows more of a model than Tutti's table can. */
  describe?(model: string, signal: AbortSignal): Promise<ModelSettings>;
  /**
   * One attempt. Resolves only with a reply that the server ended; otherwise throws a `ModelProblem`. A delta without
   * text is a sign of life.
   */
  stream(request: ModelRequest, onDelta: (delta: Delta) => void, signal: AbortSignal): Promise<Reply>;
  /** Only where the provider has a search of its own. */
  searchWeb?(model: string, query: string, signal: AbortSignal): Promise<WebFindings>;
}

export interface FileContent {
  bytes: Buffer;
  /** Permission bits; none means the system's default. */
  mode?: number;
  /** A symbolic link, whose target is `bytes`. */
  link?: boolean;
}

export interface FileInfo {
  kind: 'file' | 'folder' | 'link' | 'special';
  size: number;
}

export interface FolderEntry {
  name: string;
  isFolder: boolean;
}

/** Files as the user sees them: where an editor holds unsaved text, that text is the file. No link is followed. */
export interface Files {
  /** Resolves links, in the part of the path that exists and in links that lead nowhere. */
  realPath(path: string): Promise<string>;
  info(path: string): Promise<FileInfo | null>;
  read(file: string): Promise<FileContent | null>;
  list(folder: string): Promise<FolderEntry[]>;
  /**
   * Atomically puts `next` in place, making parent folders, or deletes the file. If the file does not hold the
   * `expected` bytes it changes nothing and gives false.
   */
  replace(file: string, expected: FileContent | null, next: FileContent | null): Promise<boolean>;
  /** Removes what a `replace` in this folder left behind when its process was killed. */
  removeLeftovers(folder: string): Promise<void>;
  /** Gives false if the folder is not empty. */
  removeEmptyFolder(folder: string): Promise<boolean>;
  /** The encoding that the user configured for this file, by its VS Code name. */
  encodingOf(file: string): string;
  /** Files with unsaved text. */
  unsaved(): string[];
  /** Gives false if the text could not be saved without loss. */
  save(file: string): Promise<boolean>;
  /** Tells of each file that the user saves, with the bytes now on disk. Gives a function that ends this. */
  onSaved(listener: (file: string, bytes: Buffer) => void): () => void;
}

export interface SearchArea {
  /** Where `exclude` is anchored. */
  root: string;
  /** The folder or file to search. */
  path: string;
  exclude: string[];
  useIgnoreFiles: boolean;
}

export interface LineMatch {
  line: number;
  text: string;
}

/** Searches the disk. A visitor gives false to end the search; a signal ends it with its reason. */
export interface Search {
  /** The user's `files.exclude` and `search.exclude` globs for this root. */
  excludes(root: string): string[];
  files(area: SearchArea, visit: (file: string) => boolean, signal: AbortSignal): Promise<void>;
  /** `names` is a glob of file names that may narrow the search. A bad pattern throws a `Problem`. */
  text(
    query: SearchArea & { pattern: string; names?: string },
    visit: (file: string, match: LineMatch) => boolean,
    signal: AbortSignal,
  ): Promise<void>;
  /** The same search in bytes that are not on disk. */
  bytes(pattern: string, bytes: Buffer, signal: AbortSignal): Promise<LineMatch[]>;
}

/** What a command in the sandbox can do besides reading. `~` is the user's home; the longest path decides. */
export interface Confinement {
  writable: readonly string[];
  readOnly: readonly string[];
  hidden: readonly string[];
  network: boolean;
}

export interface Command {
  confinement?: Confinement;
  command: string;
  cwd: string;
  /** Variables to set, on top of the host's own. */
  env?: Record<string, string>;
  /** Without this, its input is closed. */
  input?: string;
  onOutput(text: string): void;
  /** Without this, errors are part of the output. */
  onError?(text: string): void;
  signal: AbortSignal;
}

/** A node of a command's syntax tree. `start` and `end` are indices into its text. */
export interface SyntaxNode {
  type: string;
  /** Its role in its parent. */
  field?: string;
  start: number;
  end: number;
  children: SyntaxNode[];
  /** Set on the root only. */
  hasError?: boolean;
}

export interface Shell {
  /** The system and shell, for the model. */
  readonly description: string;
  readonly dialect: 'bash' | 'powershell';
  /** Whether this kind of system has a sandbox, installed or not. */
  readonly hasSandbox: boolean;
  /** Tries the sandbox out, and gives the cause and the next step if it does not start. */
  sandboxProblem(): Promise<string | undefined>;
  /** Runs nothing. Gives nothing for a text that is too large or too deeply nested. */
  parse(dialect: Shell['dialect'], text: string): Promise<SyntaxNode | undefined>;
  /** Gives the exit code, or null if a signal ended it. Either way no process that it started is left. */
  run(command: Command): Promise<number | null>;
}

export interface DiskChange {
  file: string;
  before: FileContent | null;
  after: FileContent | null;
}

export interface Scan {
  changes: DiskChange[];
  /** Sentences for the user about what a limit kept out of this scan. */
  gaps: string[];
}

/** Finds what changed on disk by comparing it with a copy of its own. Calls must not overlap. */
export interface Snapshots {
  /** Brings the copy up to date. */
  take(signal: AbortSignal): Promise<void>;
  /** Gives what changed since the last call of either method, and brings the copy up to date. */
  compare(): Promise<Scan>;
}

/** A folder, and the one that stands for it. */
export interface Mirrored {
  from: string;
  to: string;
}

/** The workspace's files in another place, for commands. Its methods take and give the user's paths, and must not overlap. */
export interface Copy {
  /** Together they hold every root. */
  mirrored: readonly Mirrored[];
  userHome: string;
  /** The host's variables that name the workspace, as they must be here. */
  environment: Record<string, string>;
  /** What git ignores and was too large to bring along. */
  leftOut: readonly string[];
  /** Makes it hold what the disk now does, with these files in place of the disk's. */
  update(overlay: ReadonlyMap<string, FileContent | null>, signal: AbortSignal): Promise<void>;
  /** What has changed in it since the last call of either method. */
  changes(): Promise<Scan>;
  /** Whether git ignored this in the copy, as of the last `changes`. */
  isIgnored(file: string): boolean;
  ensureFolder(folder: string): void;
  /** Installed dependencies are links to the user's, until `ownDependencies` copies them. */
  sharesDependencies(): boolean;
  ownDependencies(signal: AbortSignal): Promise<void>;
  /** Gives it back, to be filled again or removed soon. */
  release(): void;
  discard(): Promise<void>;
}

export interface Copies {
  /** Never links a file that git does not ignore. */
  fill(signal: AbortSignal): Promise<Copy>;
}

/** `commits` are those that only the target branches hold. */
export type WorkKind = 'unstaged' | 'uncommitted' | 'untracked' | 'ignored' | 'stashes' | 'commits';

/** Reads the user's repositories, and never writes to them. Outside a repository there is nothing to give. */
export interface Git {
  /** The top folder of the repository that holds this one. */
  topOf(root: string): string | undefined;
  branchOf(root: string): Promise<string | undefined>;
  /** Each time that a checkout, pull, merge, rebase or reset moved HEAD since then, oldest first. */
  movesSince(root: string, time: number): Promise<{ from: string; to: string }[]>;
  /** The files' bytes in that commit, or with an empty name as they are staged; null for those that it lacks. */
  contentsAt(root: string, commit: string, files: string[]): Promise<(Buffer | null)[]>;
  /** The files under this folder that differ from HEAD or are new, without those that git ignores. */
  uncommitted(root: string, onlyStaged?: boolean): Promise<string[] | undefined>;
  /** Whether the repository at this folder has settings by which a git command that only reads starts a program. */
  startsPrograms(folder: string): boolean;
  /** Names the work of this kind that git holds for a folder: files, stashes or commits. `targets` narrow it. */
  workAt(folder: string, kind: WorkKind, targets: readonly string[]): Promise<string[]>;
  /** When HEAD's commit was made, to the second. */
  committedAt(root: string): Promise<number | undefined>;
}

/** The editor's language servers. They see the workspace, with its unsaved text, and no private copy. */
export interface Language {
  /**
   * The errors and warnings of the `awaited` files, of the `ifQuick` ones whose server can be asked outright, and of
   * the files that the editor has open. A file is missing unless its server answered in time. Never throws.
   */
  diagnose(awaited: readonly string[], waitMs: number, ifQuick?: readonly string[]): Promise<Map<string, Diagnostic[]>>;
  locate(what: 'definition' | 'references', position: Position): Promise<SourceLine[]>;
  hover(position: Position): Promise<string>;
  /** For these two, a line's text is the symbol's kind and name. */
  outline(file: string): Promise<SourceLine[]>;
  findSymbol(query: string): Promise<SourceLine[]>;
  /** Changes nothing: gives each file's text as the server saw it, and as it would be. */
  rename(position: Position, name: string): Promise<{ file: string; before: string; after: string }[]>;
  /** False where the user surely does not format on save. */
  mayFormat(file: string): boolean;
  /** The text with those lines formatted, if the user formats such a file on save. Never throws. */
  format(file: string, text: string, ranges: LineRange[]): Promise<string | undefined>;
}

export interface TerminalCommand {
  command: string;
  output: string;
  isRunning: boolean;
  exitCode?: number;
}

/** What the user has before them in the editor. */
export interface Workbench {
  problems(): Omit<Diagnostic, 'text'>[];
  lastCommand(): TerminalCommand | undefined;
}

export type WebPage = { redirect: string } | { status: number; text: string; cut: boolean };

export interface Web {
  /**
   * One GET, following no redirect, with HTML turned into Markdown. `guard` sees every address that the host's name
   * has, and throws to refuse; the connection goes only to those that it saw.
   */
  get(url: URL, guard: (addresses: string[]) => void, signal: AbortSignal): Promise<WebPage>;
}

/** What a repository ships counts only once the user has approved that exact content. */
export interface Trust {
  /** The editor's Restricted Mode, in which nothing is admitted, changed, run or fetched. */
  isRestricted(): boolean;
  /** Whether the user approved this. If not, the caller skips it, and it waits for them. */
  admits(shipped: Shipped): boolean;
  waiting(): Untrusted[];
  approve(ids: readonly string[]): void;
  /** Takes back all that was approved under this folder, and gives how much that was. */
  revoke(root: string): number;
  /** After `decided`, whatever called `admits` must load again. Gives a function that ends this. */
  subscribe(listener: (change: 'skipped' | 'decided') => void): () => void;
}

/** What the user allowed for this project with "always". */
export interface SavedRules {
  list(): Rule[];
  add(rule: Rule): void;
  remove(rule: Rule): void;
}

/** The rules, agents, skills and the like that the project and the user have, for Tutti or another tool. */
export interface SetupFiles {
  /** The same object until a `refresh` finds a change. Never throws: what is wrong is in its `problems`. */
  current(): Setup;
  /** Looks at the disk again. */
  refresh(): void;
  /** What a folder inside a root has for its own files. */
  inFolder(folder: string, root: string): Setup;
  /** Tells when `current` has changed. Gives a function that ends this. */
  subscribe(listener: () => void): () => void;
}

/** A request that fails throws a `Problem`, whose words follow the server's name. A signal cancels it at the server. */
export interface McpConnection {
  offer(signal: AbortSignal): Promise<McpOffer>;
  call(tool: string, input: object, onProgress: (text: string) => void, signal: AbortSignal): Promise<McpResult>;
  /** One resource, or without an address the list of them all. */
  resource(uri: string | undefined, signal: AbortSignal): Promise<McpContent[]>;
  prompt(name: string, values: Record<string, string>, signal: AbortSignal): Promise<McpContent[]>;
  /** Resolves once no process of the server is left. */
  close(): Promise<void>;
}

export interface McpClientParts {
  roots: readonly Root[];
  /** How long the server may be silent during a request. */
  timeoutMs: number;
  /** What it offers has changed. */
  onChanged(): void;
  onClosed(): void;
  /** A token that must be kept out of whatever the server says. */
  onSecret(secret: string): void;
}

export interface Secrets {
  get(key: string): Promise<string | undefined>;
  /** Without a value, forgets it. */
  set(key: string, value: string | undefined): Promise<void>;
}

export interface Mcp {
  /** Throws a `NeedsUser` if the user must sign in first. */
  connect(target: McpTarget, parts: McpClientParts, signal: AbortSignal): Promise<McpConnection>;
  signOut(url: string): Promise<void>;
  /** One of this host's environment variables. */
  variable(name: string): { value: string; isModelKey: boolean } | undefined;
  readonly userHome: string;
  readonly secrets: Secrets;
  /** Asks the user in a way that leaves no trace in a chat. Gives nothing if they decline. */
  ask(server: string, input: McpInput, signal: AbortSignal): Promise<string | undefined>;
  remembered(key: string): unknown;
  remember(key: string, offer: McpOffer): void;
  /** The tools that other extensions give the editor. */
  editor?: { tools(): McpTool[]; call: McpConnection['call'] };
}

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
