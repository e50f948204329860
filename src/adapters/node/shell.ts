import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import type { Command, Shell, SyntaxNode } from '../../engine/ports/shell';
import { childEnvironment } from './environment';
import { confine } from './sandbox';
import { supervise } from './supervisor';

const NON_INTERACTIVE = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  GH_PAGER: 'cat',
  MANPAGER: 'cat',
  AWS_PAGER: '',
  EDITOR: 'true',
  VISUAL: 'true',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  // So that `git status` writes nothing, and `cd` goes where it says.
  GIT_OPTIONAL_LOCKS: '0',
  CDPATH: '',
  NO_COLOR: '1',
  NO_UPDATE_NOTIFIER: '1',
  npm_config_update_notifier: 'false',
  PYTHONUNBUFFERED: '1',
  PYTHONIOENCODING: 'utf-8',
};

const ENDS_IN_PIPELINE = /(?<!\|)\|(?!\|)((?!&&)[^|;\n])*$/;
/**
 * Makes `npm test | tail` fail when the tests do. `pipefail` would also change what a script does on the way, and would
 * count a program that `head` cut short (141).
 */
const FIRST_FAILURE_ON_EXIT =
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is Bash.
  'trap \'for c in $? "${PIPESTATUS[@]}"; do case $c in 0|141) ;; *) exit $c;; esac; done\' EXIT; ';

const SYSTEMS: Partial<Record<NodeJS.Platform, string>> = { win32: 'Windows', darwin: 'macOS', linux: 'Linux' };

/** Bash wherever there is one, since models write it best. Windows' own bash.exe is WSL's, which sees other paths. */
export function findShell(platform: NodeJS.Platform, searchPath: string, exists: (file: string) => boolean): string {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  const folders = searchPath.split(paths.delimiter).filter(paths.isAbsolute);
  const inFolders = (name: string): string[] => folders.map((folder) => paths.join(folder, name));
  if (platform !== 'win32') return inFolders('bash').find(exists) ?? '/bin/sh';
  const besideGit = inFolders('git.exe')
    .filter(exists)
    .map((git) => paths.join(git, '..', '..', 'bin', 'bash.exe'));
  return [...besideGit, ...inFolders('pwsh.exe')].find(exists) ?? 'powershell.exe';
}

/** Runs each command in a fresh shell, with no terminal and no input. */
export class SystemShell implements Shell {
  readonly dialect: Shell['dialect'];
  private readonly name: string;
  readonly hasSandbox = process.platform === 'linux' || process.platform === 'darwin';
  private described?: string;
  private sandboxStarts = false;

  /** `secrets` are Tutti's own files, which no confined command may read. */
  constructor(
    private readonly secrets: readonly string[] = [],
    readonly program = findShell(process.platform, process.env.PATH ?? '', fs.existsSync),
  ) {
    this.name = path.basename(program, '.exe');
    this.dialect = /^(pwsh|powershell)$/i.test(this.name) ? 'powershell' : 'bash';
  }

  get description(): string {
    this.described ??= `${this.nameAndVersion()} on ${SYSTEMS[process.platform] ?? process.platform}`;
    return this.described;
  }

  /** A failure is not remembered, so that installing what is missing helps at once. */
  async sandboxProblem(): Promise<string | undefined> {
    if (!this.hasSandbox) return 'It needs Linux or macOS.';
    if (this.sandboxStarts) return undefined;
    let complaint = '';
    const exitCode = await this.run({
      command: 'true',
      cwd: '/',
      confinement: { writable: [], readOnly: [], hidden: [], network: false },
      onOutput: (text) => {
        complaint += text;
      },
      signal: AbortSignal.timeout(10_000),
    });
    this.sandboxStarts = exitCode === 0;
    if (this.sandboxStarts) return undefined;
    return exitCode === 127 ? 'Install the package bubblewrap.' : `The system refused: ${complaint.trim()}`;
  }

  /** The parser is a bundle of its own, so that a launch does not pay for it. */
  parse(dialect: Shell['dialect'], text: string): Promise<SyntaxNode | undefined> {
    return (require('#syntax') as typeof import('./syntax')).parse(dialect, text);
  }

  async run({ command, cwd, env, confinement, input, onOutput, onError, signal }: Command): Promise<number | null> {
    signal.throwIfAborted();
    const free = { file: this.program, args: this.argumentsFor(command, !onError) };
    const launch = confinement
      ? confine(free, cwd, { ...confinement, hidden: [...confinement.hidden, ...this.secrets] })
      : free;
    const { stdin, stdout, stderr, exited, end } = supervise({
      takesInput: input !== undefined,
      ...launch,
      cwd,
      env: { ...NON_INTERACTIVE, ...env, PWD: cwd },
    });
    signal.addEventListener('abort', end);
    stdin?.end(input);
    stdout.setEncoding('utf8').on('data', onOutput);
    stderr.setEncoding('utf8').on('data', onError ?? onOutput);
    try {
      return await exited;
    } finally {
      signal.removeEventListener('abort', end);
    }
  }

  private argumentsFor(command: string, asOneStream: boolean): string[] {
    if (this.dialect === 'bash' && !asOneStream) return ['-c', command];
    if (this.dialect === 'bash') {
      const trap = this.name === 'bash' && ENDS_IN_PIPELINE.test(command.trimEnd()) ? FIRST_FAILURE_ON_EXIT : '';
      // One stream keeps errors in their place among the other output.
      return ['-c', `exec 2>&1; ${trap}${command}`];
    }
    // PowerShell would write in the legacy code page, and turn any program's failure into exit code 1.
    const inUtf8 = '[Console]::OutputEncoding = [Text.UTF8Encoding]::new()';
    const script = `${inUtf8}; ${command}\nif (-not $?) { exit [Math]::Max(1, [int]$LASTEXITCODE) }`;
    return ['-NoProfile', '-NonInteractive', '-Command', script];
  }

  /** PowerShell takes too long to start to be asked, and its name tells. */
  private nameAndVersion(): string {
    if (this.dialect === 'powershell') return this.name === 'pwsh' ? 'PowerShell 7' : 'Windows PowerShell 5.1';
    const { stdout } = spawnSync(this.program, ['--version'], { env: childEnvironment(), windowsHide: true });
    const [version] = /\d+\.\d+/.exec(String(stdout)) ?? [];
    return version ? `${this.name} ${version}` : this.name;
  }
}
