// Every long-lived program starts here, so that its whole process tree ends when it is told to, or when this host dies.
import { type ChildProcess, type IOType, type SpawnOptions, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import type { Duplex, Readable, Writable } from 'node:stream';
import spawnAnyKind from 'cross-spawn';
import { childEnvironment } from './environment';

export interface Program {
  file: string;
  args: readonly string[];
  cwd: string;
  /** Added to `childEnvironment()`. */
  env?: NodeJS.ProcessEnv;
  /** Without this, its input is closed. */
  takesInput?: boolean;
}

export interface Supervised {
  stdin: Writable | null;
  stdout: Readable;
  stderr: Readable;
  /** The exit code, or null after a signal, once the output is read and the tree is gone. 127 is "not found". */
  exited: Promise<number | null>;
  /** Asks the tree to end, and kills it a moment later. */
  end(): void;
}

/** How long output may still arrive after the program has gone, from a daemon that it started. */
const DRAIN_MS = 200;
/** By then the guard has done its work, unless the program killed it. */
const GUARD_MS = 2000;

/**
 * Leaves a guard behind, then becomes the program. The guard waits for descriptor 3 to close, which the kernel does
 * even if this host is killed. It finds what has left the process group by a variable that only this tree inherits.
 */
const POSIX_GUARD = `mark=$1; shift
( (
  trap '' HUP INT TERM
  marked() {
    if [ -d /proc/self ]; then grep -lsF "$mark=" /proc/[0-9]*/environ | cut -d/ -f3
    else ps -axEww -o pid=,command= | awk -v mark="$mark" 'index($0, mark "=1") { print $1 }'; fi
  }
  PATH=/usr/bin:/bin:$PATH
  read -r _ <&3
  kill -TERM 0 $(marked)
  for _ in 1 2 3; do [ -z "$(marked)" ] || sleep 0.04; done
  kill -KILL $(marked)
  kill -KILL $(marked) 0
) >/dev/null 2>&1 & )
export "$mark=1"
exec "$@" 3<&-`;

const isWindows = process.platform === 'win32';

export function supervise({ file, args, cwd, env, takesInput }: Program): Supervised {
  const stdio: IOType[] = [takesInput ? 'pipe' : 'ignore', 'pipe', 'pipe'];
  const options = { cwd, env: { ...childEnvironment(), ...env }, stdio, windowsHide: true };
  const { child, end, tidy } = (isWindows ? startOnWindows : startOnPosix)(file, args, options);
  const [stdout, stderr] = [child.stdout as Readable, child.stderr as Readable];

  let drain: NodeJS.Timeout | undefined;
  child.on('exit', () => {
    tidy();
    drain = setTimeout(() => {
      stdout.destroy();
      stderr.destroy();
    }, DRAIN_MS);
  });
  // A program that does not read its input says why by its exit code.
  child.stdin?.on('error', () => {});
  const exited = new Promise<number | null>((resolve, reject) => child.on('error', reject).on('close', resolve));
  return { stdin: child.stdin, stdout, stderr, end, exited: exited.finally(() => clearTimeout(drain)) };
}

type Options = Omit<SpawnOptions, 'stdio'> & { stdio: IOType[] };

interface Started {
  child: ChildProcess;
  end(): void;
  /** For when the program has exited. */
  tidy(): void;
}

function startOnPosix(file: string, args: readonly string[], options: Options): Started {
  const mark = `TUTTI_TREE_${randomBytes(8).toString('hex')}`;
  const child = spawn('/bin/sh', ['-c', POSIX_GUARD, 'tutti', mark, file, ...args], {
    ...options,
    stdio: [...options.stdio, 'pipe'],
    detached: true,
  });
  const lifeline = (child.stdio[3] as Duplex | undefined)?.on('error', () => {}).resume();
  let isOver = false;
  let lastResort: NodeJS.Timeout | undefined;
  const killGroup = (): void => {
    try {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    } catch {
      // Nothing was left in the group.
    }
  };
  child.on('close', () => {
    isOver = true;
    clearTimeout(lastResort);
  });
  return {
    child,
    end(): void {
      if (isOver || lastResort) return;
      lifeline?.end();
      lastResort = setTimeout(killGroup, GUARD_MS);
    },
    // After an ordinary exit, a daemon that left the group on purpose, such as a build server, lives on.
    tidy: () => lastResort ?? killGroup(),
  };
}

/**
 * A PowerShell script. Windows remembers each process's parent even after the parent has died, so the tree can still be
 * walked. A process that is older than its parent is the child of an earlier one with the same id.
 */
export function endingOfTree(pid: number, since: Date): string {
  return `$all = Get-CimInstance Win32_Process
    $seen = @{}
    function Stop-Tree($id, $since) {
      if ($seen[$id]) { return }
      $seen[$id] = $true
      Stop-Process -Id $id -Force -ErrorAction SilentlyContinue
      $all | Where-Object { $_.ParentProcessId -eq $id -and $_.CreationDate -ge $since } |
        ForEach-Object { Stop-Tree $_.ProcessId $_.CreationDate }
    }
    Stop-Tree ${pid} ([DateTime]'${since.toISOString()}')`;
}

function startOnWindows(file: string, args: readonly string[], options: Options): Started {
  // Programs such as npx are batch files there, which Node will not start by itself.
  const child = spawnAnyKind(file, [...args], options);
  const quiet = { env: childEnvironment(), windowsHide: true };
  const walk = endingOfTree(child.pid ?? 0, new Date(Date.now() - 1000));
  const onceOrphaned = `set /p _= & powershell -NoProfile -EncodedCommand ${Buffer.from(walk, 'utf16le').toString('base64')}`;
  const guard = child.pid
    ? spawn(onceOrphaned, { ...quiet, shell: true, detached: true, stdio: ['pipe', 'ignore', 'ignore'] })
    : undefined;
  return {
    child,
    end(): void {
      if (child.pid && child.exitCode === null)
        spawn('taskkill', ['/pid', String(child.pid), '/t', '/f'], { ...quiet, stdio: 'ignore' });
    },
    tidy: () => guard?.kill(),
  };
}
