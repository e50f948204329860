import type { Settings } from '../protocol/settings';
import type { Language, Workbench } from './ports/editor';
import type { Files, Root, Search } from './ports/files';
import type { Git } from './ports/git';
import type { Mcp } from './ports/mcp';
import type { Provider } from './ports/models';
import type { SavedRules, SetupFiles, Trust } from './ports/setup';
import type { Shell } from './ports/shell';
import type { Copies, Snapshots } from './ports/snapshots';
import type { Storage } from './ports/storage';
import type { Web } from './ports/web';

/** What a host supplies. Each port is described in `ports/`. Every path is absolute and in the platform's own form. */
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
