// VS Code in a browser, for the launcher and the editor tests.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { createHash, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { endProcessTree } from './process-tree';
import { apartFromOtherEditors, extensions, userData } from './profile';
import { onPath } from './programs';

const VERSION = '4.114.0';

export const CACHE = path.join(process.env.XDG_CACHE_HOME || path.join(os.homedir(), '.cache'), 'tutti');
export const GET_CODE_SERVER = `Install code-server ${VERSION} or later, or micromamba, which then fetches it.`;

type Command = [program: string, ...args: string[]];

interface CodeServer {
  url: string;
  password: string;
  ended: Promise<unknown>;
  stop(): Promise<void>;
}

/** The one on the path, or else conda-forge's in Tutti's cache, which micromamba fetches the first time. */
export function findCodeServer(): Command | undefined {
  const installed = onPath('code-server');
  if (installed) return [installed];

  const prefix = path.join(CACHE, `code-server-${VERSION}`);
  // Not its bin/code-server, which splits arguments at spaces and takes any Node from the path.
  const cached: Command = [path.join(prefix, 'bin/node'), path.join(prefix, 'share/code-server/out/node/entry.js')];
  const isThere = (): boolean => cached.every((file) => fs.existsSync(file));
  const micromamba = onPath('micromamba');
  if (!isThere() && micromamba) {
    console.error(`Fetching code-server ${VERSION} from conda-forge into ${prefix} (430 MB, once)…`);
    const args = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
    const { status } = spawnSync(micromamba, [...args, `code-server=${VERSION}`], { stdio: 'inherit' });
    if (status !== 0) fs.rmSync(prefix, { recursive: true, force: true });
  }
  return isThere() ? cached : undefined;
}

/** Gives the profile a new password, and returns it with the arguments that select the profile. */
function configure(profile: string, extensionsOf = profile): { password: string; args: string[] } {
  const password = randomBytes(12).toString('hex');
  const config = path.join(profile, 'code-server.yaml');
  fs.mkdirSync(profile, { recursive: true });
  // Given the password itself, code-server would run Argon2 on every request. A random one needs no slow hash.
  const hashed = createHash('sha256').update(password).digest('hex');
  fs.writeFileSync(config, `auth: password\nhashed-password: "${hashed}"\n`, { mode: 0o600 });
  return {
    password,
    args: ['--config', config, '--user-data-dir', userData(profile), '--extensions-dir', extensions(extensionsOf)],
  };
}

/** code-server lets these variables override its configuration. */
function environment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const overrides = { PASSWORD: undefined, HASHED_PASSWORD: undefined, PORT: undefined, LOG_LEVEL: undefined };
  return { ...apartFromOtherEditors(env), ...overrides, EXTENSIONS_GALLERY: '{}' };
}

export function installInCodeServer([program, ...first]: Command, vsix: string, profile: string): void {
  const args = [...first, ...configure(profile).args, '--install-extension', vsix, '--force'];
  execFileSync(program, args, { env: environment(process.env), stdio: 'pipe' });
}

interface StartOptions {
  profile: string;
  env: NodeJS.ProcessEnv;
  /** Open every folder without asking whether it is trusted. */
  trustAll: boolean;
  /** Another profile, whose extensions are used. */
  extensionsOf?: string;
}

/** Starts it on loopback, behind a new password. */
export async function startCodeServer([program, ...first]: Command, options: StartOptions): Promise<CodeServer> {
  const { password, args } = configure(options.profile, options.extensionsOf);
  args.push('--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check', '--disable-proxy');
  if (options.trustAll) args.push('--disable-workspace-trust');
  const child = spawn(program, [...first, ...args], {
    env: environment(options.env),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const ended = new Promise((resolve) => child.on('exit', resolve).on('error', resolve));

  const url = await new Promise<string>((resolve, reject) => {
    let output = '';
    const read = (chunk: Buffer): void => {
      output = (output + chunk).slice(-4000);
      const address = /HTTP server listening on (http:\S+)\s/.exec(output)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    ended.then((reason) => reject(new Error(`code-server did not start (${reason}).\n${output}`)));
  });

  const stop = async (): Promise<void> => {
    if (child.pid && child.exitCode === null && child.signalCode === null) await endProcessTree(child.pid);
  };
  return { url, password, ended, stop };
}
