import os from 'node:os';
import type { Ports } from '../../engine/ports';
import { StoredRules } from '../config/saved-rules';
import { SetupLoader, userFolders } from '../config/setup/loader';
import { type McpHostParts, mcpPort } from '../mcp/mcp';
import { AnthropicProvider } from '../providers/anthropic';
import { DiskCopies } from './copies/copies';
import type { Home } from './home';
import { Quota } from './quota';
import { repositories } from './repository';
import { SystemShell } from './shell';
import { GitSnapshots } from './snapshots';
import { DiskStorage } from './storage';
import { web } from './web';

/** What differs between the editor and the terminal. */
export interface HostParts extends Pick<Ports, 'roots' | 'settings' | 'files' | 'search' | 'trust' | 'language'> {
  home: Home;
  mcp: McpHostParts;
  /** Says where the user's own folders are. */
  env: NodeJS.ProcessEnv;
  /** Gives the Anthropic key, or throws a `Problem` that says how to supply one in this host. */
  anthropicKey(): Promise<string>;
  anthropicUrl: string | undefined;
}

export interface NodePorts extends Ports {
  quota: Quota;
  dispose(): void;
}

export function nodePorts({ home, env, anthropicKey, anthropicUrl, ...own }: HostParts): NodePorts {
  const quota = new Quota(home, () => own.settings().storageQuotaMb);
  const snapshots = new GitSnapshots(
    own.roots.map(({ path }) => path),
    { home, quota, maxFileMb: () => own.settings().maxFileMb },
  );
  const copies = new DiskCopies(
    own.roots.map(({ path }) => path),
    home,
    () => own.settings().maxFileMb,
  );
  const setup = new SetupLoader(own.roots, userFolders(home.folder, env), own.trust);
  return {
    ...own,
    setup,
    providers: { anthropic: new AnthropicProvider(anthropicKey, anthropicUrl) },
    shell: new SystemShell([home.folder]),
    git: repositories,
    savedRules: new StoredRules(home, own.roots[0].path),
    userHome: userFolders(home.folder, env).home ?? os.homedir(),
    storage: new DiskStorage(home, own.roots[0].path, quota),
    snapshots,
    copies,
    web,
    mcp: mcpPort(home, own.mcp),
    quota,
    dispose(): void {
      setup.dispose();
      snapshots.dispose();
      copies.dispose();
    },
  };
}
