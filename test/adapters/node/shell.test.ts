import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { findShell, SystemShell } from '../../../src/adapters/node/shell';
import { endingOfTree } from '../../../src/adapters/node/supervisor';
import { call, calls } from '../../support/model-server';
import { uniqueSleep } from '../../support/processes';
import { scratchFolder } from '../../support/project';
import { setUp } from '../../support/tutti';

const PATIENT = { timeout: 20_000 };

function start(command, shell = new SystemShell(), env = {}) {
  const controller = new AbortController();
  let output = '';
  const onOutput = (text) => {
    output += text;
  };
  const exited = shell.run({ command, cwd: scratchFolder(), env, onOutput, signal: controller.signal });
  return { stop: () => controller.abort(), ended: exited.then((code) => ({ code, output })) };
}

/** A child, one that ignores TERM, an orphan, and one in a session of its own. */
function family(sleep) {
  const detach = `require('child_process').spawn('sleep', ['${sleep.slice(6)}'], { detached: true, stdio: 'ignore' }).unref()`;
  return `${sleep} & (trap '' TERM; ${sleep}) & (${sleep} &); node -e "${detach}"; wait`;
}

test.each([
  ['(echo failing; exit 3) 2>&1 | tail -30', 3],
  ['true && (exit 4) | cat | cat\n', 4],
  ['true | (exit 5)', 5],
  ['yes | head -1', 0],
  ['false | cat || true', 0],
  ['false | cat; echo on', 0],
  ['if false | cat; then echo a; fi | grep -q a', 0],
])('a command that ends in a pipeline fails with any part of it: %s', async (command, code) => {
  expect(await start(command).ended).toMatchObject({ code });
});

test('output and errors come in order, with the exit code', async () => {
  expect(await start('echo a; echo b >&2; echo 你好; exit 3').ended).toEqual({ code: 3, output: 'a\nb\n你好\n' });
});

test('a letter that arrives in two pieces is whole', async () => {
  expect((await start(String.raw`printf '\344\275'; sleep 0.05; printf '\240'`).ended).output).toBe('你');
});

test("a process of the user's, with the same command line, outlives a command and its end", async () => {
  const sleep = uniqueSleep();
  const theirs = spawn('sleep', [sleep.command.slice('sleep '.length)], { stdio: 'ignore' });
  const ended = once(theirs, 'exit');
  await start(`${sleep.command} &`).ended;
  theirs.kill('SIGUSR1');
  expect(await ended).toEqual([null, 'SIGUSR1']);
});

test('a command that waits for input, a pager, an editor or its own jobs ends by itself', async () => {
  const { code, output } = await start(
    'cat; read answer; cat /dev/tty 2>/dev/null; echo x | $PAGER; $EDITOR file; true & wait; echo end',
  ).ended;
  expect({ code, output }).toEqual({ code: 0, output: 'x\nend\n' });
});

test('what a finished command left in the background is ended', async () => {
  const sleep = uniqueSleep();
  expect((await start(`${sleep.command} & echo started`).ended).output).toBe('started\n');
  await expect.poll(sleep.running, PATIENT).toBe(0);
});

test('stopping ends the whole tree, and lets a program tidy up first', async () => {
  const sleep = uniqueSleep();
  const { stop, ended } = start(`trap 'echo tidied; exit 1' TERM; ${family(sleep.command)}`);
  await expect.poll(sleep.running, PATIENT).toBe(4);
  stop();
  expect((await ended).output).toContain('tidied');
  await expect.poll(sleep.running, PATIENT).toBe(0);
});

test.each(['SIGKILL', 'SIGTERM', 'SIGINT'])('no process survives a host that gets %s', async (signal) => {
  const sleep = uniqueSleep();
  const { startCli } = await setUp({ script: { RUN: [calls(call('bash', { command: family(sleep.command) }))] } });
  const { child, ended } = startCli(['run', '--yes', 'RUN']);
  await expect.poll(sleep.running, PATIENT).toBe(4);
  child.kill(signal);
  await ended;
  await expect.poll(sleep.running, PATIENT).toBe(0);
});

test('the model is told the shell and its version, and a command sees no key', async () => {
  const { cli, requestsOf } = await setUp({ script: { RUN: [calls(call('bash', { command: 'env' }))] } });
  await cli(['run', '--yes', 'RUN'], { env: { OPENAI_API_KEY: 'other-dummy-key', MY_TOOL_HOME: '/opt/tool' } });
  const [first, second] = requestsOf('RUN');
  expect(first.system).toMatch(/Shell: bash \d+\.\d+ on /);
  expect(second.results[0].text).toContain('MY_TOOL_HOME=/opt/tool');
  expect(second.results[0].text).not.toContain('dummy-key');
});

test.each([
  [['C:\\Windows\\System32\\bash.exe', 'C:\\Git\\cmd\\git.exe', 'C:\\Git\\bin\\bash.exe'], 'C:\\Git\\bin\\bash.exe'],
  [['C:\\Windows\\System32\\bash.exe', 'C:\\PowerShell\\pwsh.exe'], 'C:\\PowerShell\\pwsh.exe'],
  [['C:\\Windows\\System32\\bash.exe', 'pwsh.exe'], 'powershell.exe'],
])('on Windows with %j the shell is %s', (files, shell) => {
  const searchPath = '.;C:\\Windows\\System32;C:\\Git\\cmd;C:\\PowerShell';
  expect(findShell('win32', searchPath, (file) => files.includes(file))).toBe(shell);
});

test('on Linux, reached from Windows or not, the shell is never PowerShell', () => {
  const searchPath = '/mnt/c/PowerShell:/usr/bin';
  const files = ['/mnt/c/PowerShell/pwsh.exe', '/usr/bin/pwsh', '/usr/bin/bash'];
  expect(findShell('linux', searchPath, (file) => files.includes(file))).toBe('/usr/bin/bash');
  expect(findShell('linux', searchPath, (file) => files.slice(0, 2).includes(file))).toBe('/bin/sh');
});

// `.ci/run` installs PowerShell.
const hasPowerShell = spawnSync('pwsh', ['-Version']).status === 0;

test.runIf(hasPowerShell)("Windows' walk ends a tree with its orphans, and spares an older process", async () => {
  // Id, parent and minute of birth, in a made-up table. The root, 1, has already gone.
  const table = [
    [2, 1, 11],
    [3, 2, 12],
    [4, 1, 5],
    [5, 4, 13],
    [6, 2, 10],
    [7, 9, 12],
  ];
  const rows = table.map(
    ([id, parent, minute]) =>
      `@{ ProcessId = 900000${id}; ParentProcessId = 900000${parent}; ` +
      `CreationDate = [DateTime]'${new Date(minute * 60_000).toISOString()}' }`,
  );
  const system = `function Get-CimInstance { ${rows.join('; ')} }; function Stop-Process($Id) { "$Id" }`;
  const walk = endingOfTree(9_000_001, new Date(10 * 60_000));
  const { output } = await start(`${system}; ${walk}`, new SystemShell([], 'pwsh')).ended;
  expect(output.trim().split(/\s+/)).toEqual(['9000001', '9000002', '9000003']);
});

test.runIf(hasPowerShell)(
  "PowerShell gives UTF-8 under a legacy code page, and a program's own exit code",
  async () => {
    const inPowerShell = (command) =>
      start(command, new SystemShell([], 'pwsh'), { LC_ALL: '', LANG: 'en_US.ISO-8859-1' }).ended;
    const results = await Promise.all(
      ['Write-Output "привет" # a comment', 'node -e "process.exit(3)"', 'Get-Item no-such-file'].map(inPowerShell),
    );
    expect(results).toMatchObject([{ code: 0, output: 'привет\n' }, { code: 3 }, { code: 1 }]);
  },
);
