import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runCommand } from '../../../src/engine/shell/command';
import { mismatchOf } from '../../../src/engine/shell/mismatches';
import { KEPT_CHARACTERS } from '../../../src/engine/shell/output';
import { gaveUpOnPerson } from '../../../src/engine/shell/prompts';
import { call, calls } from '../../support/model-server';
import { uniqueSleep } from '../../support/processes';
import { ALL, nextEvent, setUp, startChat } from '../../support/tutti';

const PATIENT = { timeout: 20_000 };
const background = (command) => call('bash', { command, background: true });
const job = (input) => call('use_tool', { name: 'job', input });
const once = (file) => `until [ -e ${file} ]; do sleep 0.05; done`;

test('a job outlives its request, and an agent reads each line once, waits for text and stops it', async () => {
  const sleep = uniqueSleep();
  const { act, chat, project } = await startChat({
    files: { 'serve.sh': `echo starting; ${once('go')}; echo listening; ${sleep.command}` },
  });
  const [started] = await act(background('bash serve.sh'));
  expect(started.text).toContain('The job "bash-serve-sh" is running.');
  expect(chat.offers().jobs).toMatchObject([{ name: 'bash-serve-sh', command: 'bash serve.sh' }]);

  project.write('go', '');
  const [waited] = await act(job({ action: 'wait', name: 'bash-serve-sh', until: 'listening' }));
  expect(`${started.text}\n${waited.text}`.match(/^(starting|listening)$/gm)).toEqual(['starting', 'listening']);
  await expect.poll(sleep.running, PATIENT).toBe(1);

  const [stopped, unknown] = await act(
    job({ action: 'stop', name: 'bash-serve-sh' }),
    job({ action: 'read', name: 'x' }),
  );
  expect(stopped).toMatchObject({ text: expect.stringContaining('It is stopped, as asked.'), failed: false });
  expect(unknown.text).toBe('There is no job "x". There are: bash-serve-sh.');
  expect(sleep.running()).toBe(0);
  expect(chat.offers().jobs).toEqual([]);
});

test("a job is named for its real program, and one reply's calls about it keep their order", async () => {
  const { act, project } = await startChat({ files: { 'tick.sh': `${once('go')}; echo tick` } });
  const [started] = await act(background('while true; do bash tick.sh; sleep 1; done'));
  expect(started.text).toContain('"bash-tick-sh"');
  const wait = (more) => job({ action: 'wait', name: 'bash-tick-sh', until: 'tick', ...more });
  expect((await act(wait({ timeout: 1 })))[0].text).toContain('has not yet printed that text');
  project.write('go', '');
  const [waited, stopped] = await act(wait({}), job({ action: 'stop', name: 'bash-tick-sh' }));
  expect([waited.text, stopped.text]).toEqual([
    expect.stringMatching(/^tick\n.*has printed that text/s),
    expect.stringContaining('It is stopped'),
  ]);
});

test('an agent hears of a job that ended while it rested, and is not run for it', async () => {
  const { act, chat, project, model } = await startChat();
  await act(background(`${once('go')}; exit 7`));
  const told = nextEvent(chat, 'inbox.posted');
  project.write('go', '');
  expect((await told).text).toContain('Exit code 7.');
  expect(model.requests).toHaveLength(2);
});

test("what a job changes while its agent works can be undone, and the user's later work is not put down to it", async () => {
  const { act, chat, project } = await startChat({ files: { 'mine.txt': 'before\n' } });
  const sleep = uniqueSleep();
  await act(
    background(`echo made > made.txt; sleep 1.2; echo ready; ${sleep.command}`),
    job({ action: 'wait', name: 'sleep', until: 'ready' }),
  );
  project.write('mine.txt', 'after\n');
  await chat.stop();
  expect(sleep.running()).toBe(0);
  await chat.undo.revert(ALL);
  expect([project.exists('made.txt'), project.read('mine.txt')]).toEqual([false, 'after\n']);
});

test("a child's jobs end with its task, and the lead's with tutti run", async () => {
  const [childs, leads] = [uniqueSleep(), uniqueSleep()];
  let seen = [];
  const { cli } = await setUp({
    script: {
      LEAD: [
        calls(background(leads.command), call('task', { agent: 'coder', description: 'CHILD' })),
        () => {
          seen = [leads.running(), childs.running()];
        },
      ],
      CHILD: [calls(background(childs.command))],
    },
  });
  expect((await cli(['run', '--yes', 'LEAD'])).code).toBe(0);
  expect([seen, leads.running()]).toEqual([[1, 0], 0]);
});

test('a time limit ends the tree, and the model learns what to do instead', async () => {
  const sleep = uniqueSleep();
  const { act } = await startChat();
  const [result] = await act(call('bash', { command: `${sleep.command} & ${sleep.command}`, timeout: 300 }));
  expect(result).toMatchObject({ text: expect.stringMatching(/time limit of 300 ms.*background/), failed: true });
  expect(sleep.running()).toBe(0);
});

test('a command that gives up for want of a person is not to be retried, and is offered to the user', async () => {
  const { act, chat, project } = await startChat({
    files: { 'ask.sh': 'printf "Drop the table? [y/N] "; read answer || exit 1', 'notes.txt': 'stdin is not a tty\n' },
  });
  const wanting = [
    'bash ask.sh',
    'stty -echo',
    'echo url=https://example.invalid | git -c credential.helper= -c core.askPass= credential fill',
  ];
  const others = ['cat notes.txt; false', 'bash ask.sh || true', 'echo y | bash ask.sh && exit 2'];
  const results = await act(...[...wanting, ...others].map((command) => call('bash', { command })));
  expect(results.map(({ text }) => text.includes('do not run it again'))).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
  ]);
  expect([...chat.log.state.takeovers.values()]).toEqual(wanting.map((command) => ({ command, cwd: project.root })));
});

test('silence at a prompt ends a command early, and other silence does not', async () => {
  const sleep = uniqueSleep();
  const { act, chat, project } = await startChat();
  // These are silent for longer than the one that is stuck.
  const working = [
    'printf Compiling...',
    'printf "Use the cache? [Y/n] "',
    'yes | printf "Sure? (y/n) "',
    'printf "Password: "; echo ok',
  ];
  const asked = { cwd: project.root, sessionId: chat.id, signal: new AbortController().signal };
  const { area } = chat.lead.seat(asked.signal);
  const builds = working.map((start) =>
    runCommand(area, { ...asked, command: `${start}; ${once('go')}`, timeoutMs: 12_000 }, () => {}),
  );
  const [stuck] = await act(call('bash', { command: `printf 'Password for db: '; ${sleep.command}`, timeout: 18_000 }));
  project.write('go', '');
  expect(stuck.text).toMatch(/Ended while it waited at a prompt\. It needs a person/);
  expect(sleep.running()).toBe(0);
  expect(await Promise.all(builds)).toMatchObject(working.map(() => ({ exitCode: 0, needsPerson: false })));
});

test.each([
  ['sudo: a terminal is required to read the password\nsudo: a password is required', true],
  ['the input device is not a TTY', true],
  ['Do you want to continue? [Y/n] Abort.', true],
  ['Overwrite (y/n)? ', true],
  ['Press ^C at any time to quit.\npackage name: (shop) ', true],
  ['  File "getpass.py", line 148, in _raw_input\n    raise EOFError\nEOFError\n', true],
  ['Vim: Warning: Output is not to a terminal\nVim: Finished.\n', true],
  ['These tests failed:\n', false],
  ['? Select a framework: › - Use arrow-keys. Return to submit.\n❯ Vanilla', true],
  ["gpg: cannot open '/dev/tty': No such device or address", true],
  ['Name: Traceback (most recent call last):\nEOFError: EOF when reading a line', true],
  ['Error: Prisma Migrate has detected that the environment is non-interactive, which is not supported.', true],
  ['stdin: is not a tty\ncc -c a.c\na.c:1: error: expected ;\nmake: *** [a.o] Error 1', false],
  ['FAIL login\n  expected password: "a"\n1 failed', false],
  ['FAIL rejects a wrong password:\n1 failed', false],
  ['ValidationError: a password is required', false],
  ['error: no terminal.ts in src', false],
])('whether a command that failed with %j wanted a person: %s', (output, wanted) => {
  expect(gaveUpOnPerson('make', output)).toBe(wanted);
});

test('long output keeps its head and tail, with a bounded whole on disk', async () => {
  const { act } = await startChat();
  const [result] = await act(
    call('bash', { command: 'echo first; yes 0123456789012345678 | head -c 60000000; echo last' }),
  );
  expect(result.text).toMatch(/^first\n.*last\nExit code 0\.$/s);
  expect(result.text.length).toBeLessThan(30_000);
  const whole = fs.readFileSync(/ are in (\S+):/.exec(result.text)[1], 'utf8');
  expect(whole).toContain('[Output past the limit was dropped here.]');
  expect(whole.length).toBeLessThan(2.1 * KEPT_CHARACTERS);
});

test('colours and the earlier states of a progress bar cost no tokens', async () => {
  const { act } = await startChat();
  const [result] = await act(call('bash', { command: String.raw`printf '1%%\r50%%\r\033[32m100%%\033[0m\r\nok\r\n'` }));
  expect(result.text).toBe('100%\nok\nExit code 0.');
});

test.each([
  ['bash 5.2 on Windows', 'dir 2> NUL', '/dev/null'],
  ['bash 5.2 on Windows', 'ls > null.txt 2>/dev/null', undefined],
  ['bash 5.2 on Linux', 'export A=1 && ls > nul', undefined],
  ['Windows PowerShell 5.1 on Windows', 'npm ci && npm test', 'if ($?)'],
  ['Windows PowerShell 5.1 on Windows', 'node -e "a && b"', undefined],
  ['PowerShell 7 on Windows', 'npm ci && npm test', undefined],
  ['PowerShell 7 on Windows', 'CI=1 npm test', '$env:'],
  ['PowerShell 7 on Windows', "$env:CI='1'; npm test 2>/dev/null", '$null'],
])('in %s, `%s` gets the advice %s', (description, command, advice) => {
  expect(mismatchOf(command, { description })).toEqual(advice && expect.stringContaining(advice));
});
