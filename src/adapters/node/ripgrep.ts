import { spawn } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import type { LineMatch, Search, SearchArea } from '../../engine/ports/files';
import { Problem } from '../../engine/problem';
import { childEnvironment } from './environment';
import { isInRepository } from './repository';

/** By itself ripgrep takes a thread for each core, up to 12. With only two, a tree of many ignore files took half as long again. */
const THREADS = Math.max(4, Math.min(os.availableParallelism(), 12));
const COMMON = ['--no-config', '--no-messages', '--null', `--threads=${THREADS}`];
const LINES = [
  '--with-filename',
  '--line-number',
  '--no-heading',
  '--crlf',
  '--max-columns=500',
  '--max-columns-preview',
];

/** With `--null`, a listing is `path\0` and a match is `path\0line:text\n`. */
const LISTED = /([^\0]*)\0/y;
const MATCHED = /([^\0]*)\0(\d+):([^\n]*)\n/y;

interface Invocation {
  args: string[];
  record: RegExp;
  visit(record: RegExpExecArray): boolean;
  cwd?: string;
  input?: Buffer;
  signal: AbortSignal;
}

export class Ripgrep implements Search {
  constructor(
    private readonly program: () => string | Promise<string>,
    readonly excludes: (root: string) => string[],
  ) {}

  files(area: SearchArea, visit: (file: string) => boolean, signal: AbortSignal): Promise<void> {
    const args = ['--files', ...areaArguments(area)];
    return this.run({ args, record: LISTED, visit: ([, file = '']) => visit(file), cwd: area.root, signal });
  }

  text(
    query: SearchArea & { pattern: string; names?: string },
    visit: (file: string, match: LineMatch) => boolean,
    signal: AbortSignal,
  ): Promise<void> {
    // As a file type, not as `--glob`, which would override ignore files.
    const names = query.names ? [`--type-add=wanted:${query.names}`, '--type=wanted'] : [];
    const args = [...LINES, ...names, `--regexp=${query.pattern}`, ...areaArguments(query)];
    return this.run({
      args,
      record: MATCHED,
      visit: (found) => visit(fileOf(found), matchOf(found)),
      cwd: query.root,
      signal,
    });
  }

  async bytes(pattern: string, input: Buffer, signal: AbortSignal): Promise<LineMatch[]> {
    const matches: LineMatch[] = [];
    const args = [...LINES, '--max-count=1000', `--regexp=${pattern}`, '-'];
    await this.run({ args, record: MATCHED, visit: (found) => matches.push(matchOf(found)) > 0, input, signal });
    return matches;
  }

  private async run({ args, record, visit, cwd, input, signal }: Invocation): Promise<void> {
    if (args.some((argument) => argument.includes('\0'))) throw new Problem('Write a zero byte in a pattern as \\x00.');
    const program = await this.program();
    signal.throwIfAborted();
    return new Promise((resolve, reject) => {
      const child = spawn(program, [...COMMON, ...args], { cwd, env: childEnvironment(), signal, windowsHide: true });
      let unread = '';
      let complaint = '';
      child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
        unread += chunk;
        let at = 0;
        while (!child.killed) {
          record.lastIndex = at;
          const found = record.exec(unread);
          if (!found) break;
          at += found[0].length;
          if (!visit(found)) child.kill();
        }
        unread = child.killed ? '' : unread.slice(at);
      });
      child.stderr.on('data', (chunk) => {
        complaint = (complaint + chunk).slice(0, 1000);
      });
      child.on('error', (error) => reject(signal.aborted ? signal.reason : error));
      child.on('close', (code) => {
        // Code 2 with nothing said is only a file that could not be read.
        if (code === 2 && complaint)
          reject(new Problem(`Mend the pattern and search again. ${complaint.replace(/^rg: /, '').trim()}`));
        else resolve();
      });
      child.stdin.on('error', () => {}).end(input);
    });
  }
}

function areaArguments(area: SearchArea): string[] {
  const anchored = (glob: string): string => (glob.startsWith('**') || glob.startsWith('/') ? glob : `/${glob}`);
  return [
    '--hidden',
    // In a repository, `--no-require-git` would also apply the ignore files of the folders above it.
    isInRepository(area.root) ? '--require-git' : '--no-require-git',
    ...(area.useIgnoreFiles ? [] : ['--no-ignore']),
    ...area.exclude.map((glob) => `--glob=!${anchored(glob)}`),
    '--',
    area.path,
  ];
}

/** A remark about a binary file is a line of its own, with no zero byte, ahead of the next path. */
function fileOf([, file = '']: RegExpExecArray): string {
  const start = file.lastIndexOf('\n') + 1;
  return start && path.isAbsolute(file.slice(start)) ? file.slice(start) : file;
}

function matchOf([, , line, text = '']: RegExpExecArray): LineMatch {
  return { line: Number(line), text: text.replace(/\r$/, '') };
}
