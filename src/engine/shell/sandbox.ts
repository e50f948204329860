import path from 'node:path';
import type { SandboxState } from '../../protocol/shell';
import { CONTROL_NAMES } from '../permissions/sensitive';
import type { Ports } from '../ports';
import type { Confinement } from '../ports/shell';
import type { ChatLog } from '../session/log';

const CREDENTIALS = [
  ...['.ssh', '.gnupg', '.aws', '.azure', '.kube', '.docker', '.config/gcloud', '.config/gh', 'Library/Keychains'],
  ...['.netrc', '.npmrc', '.pypirc', '.git-credentials', '.claude/.credentials.json', '.local/share/keyrings'],
].map((name) => `~/${name}`);

export const CONFINED_HINT =
  'It ran in the sandbox, which keeps it from the network and from writing to .git or outside the workspace. ' +
  'If that is why it failed, run it again with outside_sandbox.';

/** What a confined command may do, given the folders that stand for the workspace in its work area. */
export function confinementOf({ settings }: Pick<Ports, 'settings'>, folders: readonly string[]): Confinement {
  const { network, writable } = settings().sandbox;
  return {
    writable: [...folders, ...writable],
    readOnly: folders.flatMap((folder) => CONTROL_NAMES.map((name) => path.join(folder, name))),
    hidden: CREDENTIALS,
    network,
  };
}

/** A chat's switch for the sandbox. */
export class Sandbox {
  private problem?: string;

  /** `chosen` gives what the user chose for this chat, if they did. */
  constructor(
    private readonly ports: Ports,
    private readonly log: ChatLog,
    private readonly chosen: () => boolean | undefined,
  ) {}

  get state(): SandboxState {
    if (!(this.chosen() ?? this.ports.settings().sandbox.enabled))
      return this.ports.shell.hasSandbox ? 'off' : 'unsupported';
    return this.problem ? 'broken' : 'on';
  }

  /** The chat's first approval of a command offers it. */
  isWorthOffering(): boolean {
    return this.state === 'off' && !this.log.state.hasAskedForCommand;
  }

  /** Whether a command can be confined now. If the user asked for that and it cannot, they are told, once. */
  async works(): Promise<boolean> {
    if (this.state === 'off' || this.state === 'unsupported') return false;
    const problem = await this.ports.shell.sandboxProblem();
    const isNews = problem && problem !== this.problem;
    this.problem = problem;
    if (isNews) {
      const message = `The sandbox cannot start, so commands need approval and are not confined. ${problem}`;
      this.log.append({ type: 'notice', sessionId: this.log.state.id, level: 'warning', message });
    }
    return !problem;
  }
}
