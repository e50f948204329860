import { Finder } from './attach/finder';
import { CommandWatch } from './changes/command-watch';
import { UnawaitedHooks } from './hooks/unawaited';
import { McpServers } from './mcp/servers';
import { Models } from './models/models';
import type { Ports } from './ports';
import { Degraded } from './team/degraded';
import { Gate } from './team/gate';
import { Writers } from './team/writers';
import { Turns } from './turns';
import { WorkspacePaths } from './work-area/paths';

/** With nobody to ask, whatever would ask is approved, or is refused. */
export type Unattended = 'approve' | 'refuse';

/** What the chats of one window or terminal share. */
export class Host {
  readonly paths: WorkspacePaths;
  readonly commands: CommandWatch;
  readonly models: Models;
  readonly finder: Finder;
  readonly mcp: McpServers;
  readonly writers = new Writers();
  readonly unawaitedHooks = new UnawaitedHooks();
  /** Writes take turns by file, calls that go on with a plan by its id, and checks all together if their plan asks for it. */
  readonly turns = { files: new Turns(), plans: new Turns(), checks: new Turns() };
  readonly gate = new Gate(() => this.ports.settings().concurrency);
  readonly degraded = new Degraded();

  constructor(
    readonly ports: Ports,
    readonly unattended?: Unattended,
  ) {
    this.paths = new WorkspacePaths(ports.roots, (path) => ports.files.realPath(path));
    this.finder = new Finder(ports, this.paths);
    this.models = new Models(ports);
    this.mcp = new McpServers(ports);
    this.commands = new CommandWatch(ports, this.paths);
  }

  /** The git branch that each root is on, by the root's path. */
  async branches(): Promise<Map<string, string | undefined>> {
    const { roots, git } = this.ports;
    return new Map(await Promise.all(roots.map(async ({ path }) => [path, await git.branchOf(path)] as const)));
  }
}
