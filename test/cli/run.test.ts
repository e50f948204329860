import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { bash, read } from '../engine/changes/driving';
import { background, latch, task, todo, use } from '../engine/team/driving';
import { call, calls } from '../support/model-server';
import { CLI, setUp } from '../support/tutti';

test('run exits when the tree is done, with the answers on standard output and the steps on standard error', async () => {
  const resting = latch();
  const { cli } = await setUp({
    script: {
      LEAD: [calls(background('researcher', 'LOOK')), resting.opening({ text: 'Started.' }), { text: 'All done.' }],
      LOOK: [resting.before(calls(use('post', { channel: 'api', text: 'It is \x1b[2Jdeprecated' }))), { text: 'Hm.' }],
    },
  });
  const { code, stdout, stderr } = await cli(['run', 'LEAD']);
  expect({ code, stdout }).toEqual({ code: 0, stdout: 'Started.\nAll done.\n' });
  expect(stderr).toContain('researcher → #api: It is \ufffd[2Jdeprecated');
  expect(stderr).toMatch(/researcher completed .*\n +It changed no file and ran no command/);
  expect(stderr).not.toContain('\x1b');
});

test("a question that nobody can answer is shown, and so is the task of a plan's agent", async () => {
  const tasks = [{ id: 'look', description: 'LOOK', agent: 'researcher' }];
  const { cli } = await setUp({
    script: {
      LEAD: [
        calls(call('question', { question: 'Tabs?', choices: ['Yes', 'No'] })),
        calls(call('parallel_tasks', { tasks })),
      ],
      LOOK: [],
    },
  });
  const { stderr } = await cli(['run', 'LEAD']);
  expect(stderr).toMatch(/Nobody is here to answer.*Tabs\? \(Yes \/ No\).*researcher \[look\] completed/s);
});

test('a run ends by naming the changed files; changes and revert name the tasks that made them', async () => {
  const write = (file_path) => [calls(call('write', { file_path, content: 'new\n' }))];
  const tasks = [
    { id: 'code', description: 'CODE', agent: 'coder', verify: 'true' },
    { id: 'docs', description: 'DOCS', agent: 'coder', depends_on: ['code'] },
  ];
  const { cli } = await setUp({
    script: { LEAD: [calls(call('parallel_tasks', { tasks }))], DOCS: write('b.md'), CODE: write('a.js') },
  });
  const { stderr } = await cli(['run', '--yes', 'LEAD']);
  expect(stderr).toMatch(/`true` \(as its check, exit 0\).*Changed: a\.js, b\.md\. See tutti changes/s);
  const [, session] = /a\.js.*coder 1 \[code\] +(\w+)/.exec((await cli(['changes'])).stdout);
  expect((await cli(['revert', '--session', session])).stderr).toContain('The task "docs" built on "code".');
});

test('the answer of a specialist who is addressed by name is the output', async () => {
  const { cli, model } = await setUp({ script: { WHERE: [{ text: 'In a.js:1.' }] } });
  expect(await cli(['run', '@researcher WHERE is it?'])).toMatchObject({ code: 0, stdout: 'In a.js:1.\n' });
  expect(model.requests).toHaveLength(1);
});

const reads = (times) => Array(times).fill(calls(read('a')));

test.each([
  ['a failure', 1, {}, [{ status: 400, message: 'No such model' }], 'No such model'],
  ['the step limit', 3, { roles: { commander: { maxSteps: 1 } } }, reads(2), 'step limit'],
  ['a budget, even under --yes', 3, { budgets: { chat: { steps: 1 } } }, reads(2), 'Raise budgets.chat.steps'],
  ['a loop', 3, {}, reads(6), 'repeating itself'],
  ['a blocked item', 4, {}, [calls(todo({ 'Get the password': 'blocked' }))], '[!] Get the password'],
])('%s ends it with code %i', async (_ending, wanted, config, turns, said) => {
  const { cli } = await setUp({ files: { a: 'a' }, config, script: { LEAD: turns } });
  expect(await cli(['run', '--yes', 'LEAD'])).toMatchObject({ code: wanted, stderr: expect.stringContaining(said) });
});

test('what a child is refused for want of a terminal is explained', async () => {
  const { cli, project } = await setUp({
    script: { LEAD: [calls(task('coder', 'MAKE'))], MAKE: [calls(bash('touch made'))] },
  });
  expect((await cli(['run', 'LEAD'])).stderr).toContain('pass --yes');
  expect(project.exists('made')).toBe(false);
});

test.skipIf(process.platform === 'win32')('SIGINT stops the whole tree, with code 130', async () => {
  const started = latch();
  const { startCli, cli } = await setUp({
    script: { LEAD: [calls(background('coder', 'SLOW'))], SLOW: [started.opening({ fault: 'stall' })] },
  });
  const { child, ended } = startCli(['run', 'LEAD']);
  await started.opened;
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 130 });
  expect(JSON.parse((await cli(['sessions', '--json'])).stdout)[1]).toMatchObject({ status: 'cancelled' });
});

test('piped text follows the prompt, or is the prompt', async () => {
  const { cli, model } = await setUp();
  await cli(['run', 'Explain:'], { input: '\ufeffline one\r\nline two\r\n' });
  await cli(['run'], { input: 'Only this\n' });
  await cli(['run', 'Review', '-'], { input: 'a diff' });
  const requests = model.requests.map(({ newText }) => newText.split('</tutti>\n').at(-1));
  expect(requests).toEqual(['Explain:\n\nline one\nline two', 'Only this', 'Review\n\na diff']);

  expect(await cli(['run'])).toMatchObject({ code: 2, stderr: expect.stringContaining('Say what to do') });
  expect(await cli(['run', 'x'], { input: 'a\0b' })).toMatchObject({ code: 2 });
  expect((await cli(['run', 'x'], { input: 'a'.repeat(1_000_001) })).stderr).toContain('Put the text in a file');
  expect(model.requests).toHaveLength(3);
});

test('an input that is left open does not hold it up', async () => {
  const { project, env, home } = await setUp();
  const child = spawn(process.execPath, [CLI, 'run', 'Hello'], { cwd: project.root, env: { HOME: home, ...env } });
  expect(await once(child, 'exit')).toEqual([0, null]);
});

test('piped lines are a chat, each after the last is done', async () => {
  const { cli, requestsOf } = await setUp({ script: { FIRST: [{ text: 'One.' }, { text: 'Two.' }] } });
  const { code, stdout, stderr } = await cli([], { input: 'FIRST\r\n\n/nothing\nSECOND\n/Sessions\n/quit\nNEVER\n' });
  expect(stdout).toMatch(/^One\.\nTwo\.\nID .*\nchat\S+ +commander +completed/);
  expect(stderr).toContain('There is no command /nothing');
  expect(requestsOf('FIRST')).toHaveLength(2);
  expect(code).toBe(1);
});

test('--help gives every exit code, and needs no key or home', () => {
  const { status, stdout } = spawnSync(process.execPath, [CLI, '--help'], { env: {}, encoding: 'utf8' });
  expect(status).toBe(0);
  for (const code of [0, 1, 2, 3, 4, 130, 143]) expect(stdout).toMatch(new RegExp(`^ +${code} +\\w`, 'm'));
});
