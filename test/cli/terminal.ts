// The built command in a real terminal: a pseudo-terminal from `script`, read through a terminal emulator.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { Terminal } from '@xterm/headless';
import { expect, onTestFinished } from 'vitest';
import { CLI } from '../support/tutti';

/** The options of `script` differ from system to system. */
export const hasTerminal = process.platform === 'linux';

const quoted = (word) => `'${word.replaceAll("'", "'\\''")}'`;

export function startInTerminal({ project, home, env }, args = [], { env: extra = {}, columns = 100 } = {}) {
  const command = `stty cols ${columns} rows 30; exec ${[process.execPath, CLI, ...args].map(quoted).join(' ')}`;
  const child = spawn('script', ['--quiet', '--return', '--command', command, '/dev/null'], {
    cwd: project.root,
    env: { PATH: process.env.PATH, HOME: home, TERM: 'xterm-256color', ...env, ...extra },
  });
  onTestFinished(() => void child.kill());
  const emulator = new Terminal({ cols: columns, rows: 30, allowProposedApi: true });
  let raw = '';
  child.stdout.setEncoding('utf8').on('data', (data) => {
    raw += data;
    emulator.write(data);
  });

  /** All that the user could scroll through, with wrapped lines joined. */
  const text = () => {
    const { active } = emulator.buffer;
    const rows = Array.from({ length: active.length }, (_, index) => active.getLine(index));
    return rows
      .map((row) => (row.isWrapped ? '' : '\n') + row.translateToString(true))
      .join('')
      .trim();
  };
  const press = (keys) => void child.stdin.write(keys);
  return {
    text,
    raw: () => raw,
    press,
    enter: (line) => press(`${line}\r`),
    shows: (wanted) => expect.poll(text, { timeout: 40_000, interval: 20 }).toMatch(wanted),
    code: once(child, 'close').then(([code]) => new Promise((resolve) => emulator.write('', () => resolve(code)))),
  };
}
