import fs from 'node:fs';
import path from 'node:path';
import { readEditorSettings } from '../adapters/config/editor-settings';
import { loadSettings } from '../adapters/config/settings';
import { StoredTrust } from '../adapters/config/trust';
import { DiskFiles } from '../adapters/node/disk';
import { Home } from '../adapters/node/home';
import { Network } from '../adapters/node/network';
import { type NodePorts, nodePorts } from '../adapters/node/node-ports';
import { Ripgrep } from '../adapters/node/ripgrep';
import type { Settings } from '../protocol/settings';
import { installedRipgrep } from './installed-ripgrep';
import { terminalMcp } from './mcp';

interface TerminalPorts {
  ports: NodePorts;
  home: Home;
}

/** The ports for one folder, with no editor. */
export function terminalPorts(folder: string, env: NodeJS.ProcessEnv, ripgrep = installedRipgrep): TerminalPorts {
  const root = fs.realpathSync.native(folder);
  const home = new Home(env.TUTTI_HOME || undefined);
  const trust = new StoredTrust(home);
  let loaded: Settings | undefined;
  const forget = (): void => {
    loaded = undefined;
  };
  trust.subscribe((change) => change === 'decided' && forget());
  const { encoding, excludes } = readEditorSettings(root);
  const ports: NodePorts = nodePorts({
    home,
    env,
    trust,
    mcp: terminalMcp(home, env),
    roots: [{ name: path.basename(root), path: root }],
    settings(): Settings {
      loaded ??= loadSettings(home, root, trust, ports.setup.current());
      return loaded;
    },
    files: new DiskFiles(() => encoding),
    search: new Ripgrep(ripgrep, () => excludes),
    network: new Network(false),
  });
  ports.setup.subscribe(forget);
  return { ports, home };
}
