import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { inSeatbelt } from '../../../src/adapters/node/sandbox';
import { call, calls } from '../../support/model-server';
import { hasSandbox, uniqueSleep } from '../../support/processes';
import { makeProject, scratchFolder } from '../../support/project';
import { ALL, setUp } from '../../support/tutti';
import { bash, startAsked } from '../permissions/driving';

const startConfined = ({ sandbox = {}, ...options } = {}) =>
  startAsked({ config: { sandbox: { enabled: true, ...sandbox } }, ...options });

describe.skipIf(!hasSandbox)('with bubblewrap (skipped where it cannot start)', () => {
  test('a command writes only in its work area, unasked, and that can be undone', async () => {
    const outside = scratchFolder();
    const { texts, asked, project, chat } = await startConfined({ files: { 'a.txt': 'old\n' } });
    project.commit();
    const config = project.read('.git/config');
    const [inside, , inGit] = await texts(
      bash('echo new > a.txt'),
      bash(`mkdir -p ${outside}; touch ${outside}/made`),
      bash('git config user.name Changed'),
    );
    expect(inside).toBe('Exit code 0.');
    expect(inGit).toMatch(/Read-only file system.*outside_sandbox/s);
    expect([asked, fs.readdirSync(outside), project.read('.git/config')]).toEqual([[], [], config]);
    expect(project.read('a.txt')).toBe('new\n');
    await chat.undo.revert(ALL);
    expect(project.read('a.txt')).toBe('old\n');
  });

  test.each(['.devcontainer/devcontainer.json', '.github/agents/a.md'])('%s cannot be changed', async (file) => {
    const { texts, project } = await startConfined({ files: { [file]: '{}' } });
    await texts(bash(`node -e "fs.writeFileSync(atob('${btoa(file)}'), 'changed')"`));
    expect(project.read(file)).toBe('{}');
  });

  test("a listed folder is writable, and Tutti's home cannot be read", async () => {
    const cache = makeProject();
    const { texts, home } = await startConfined({ sandbox: { writable: [cache.root] } });
    const [, config] = await texts(bash(`touch ${cache.at('made')}`), bash(`cat ${home}/config.json`));
    expect(cache.exists('made')).toBe(true);
    expect(config).toContain('No such file');
  });

  test.each([false, true])('with sandbox.network %s', async (network) => {
    let connections = 0;
    const server = net.createServer((socket) => socket.end(`${++connections}\n`)).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const { texts, asked } = await startConfined({
      sandbox: { network },
      files: { 'call.sh': `cat < /dev/tcp/127.0.0.1/${server.address().port}` },
    });
    expect((await texts(bash('bash call.sh')))[0]).toMatch(network ? /^1\n/ : /Connection refused/);
    expect([connections, asked]).toEqual([Number(network), []]);
  });

  test('to run outside needs approval, even under a rule for the command, unless it is harmless', async () => {
    const outside = makeProject();
    const { texts, asked, user } = await startConfined({
      rules: ['allow bash *'],
      files: { 'make.sh': `touch ${outside.at('made')}` },
    });
    const leaving = bash('bash make.sh', { outside_sandbox: true });
    await texts(bash('ls', { outside_sandbox: true }), leaving);
    expect(asked).toMatchObject([{ subject: 'bash make.sh', reason: 'It would run outside the sandbox.' }]);
    expect(outside.exists('made')).toBe(false);
    user.answer = () => [true];
    await texts(leaving);
    expect(outside.exists('made')).toBe(true);
  });

  test('rules that deny or ask still hold, and so does the guard on secrets', async () => {
    const { texts, subjects, project } = await startConfined({
      rules: ['deny bash touch *', 'ask bash mkdir *'],
      files: { '.env': 'A=1\n' },
    });
    expect((await texts(bash('true && touch a'), bash('mkdir b'), bash('cat .env')))[0]).toContain('deny bash');
    expect([subjects(), fs.readdirSync(project.root)]).toEqual([['mkdir b', 'cat .env'], ['.env']]);
  });

  test("a plan's commands and checks are confined to their copies, and nothing asks", async () => {
    const outside = makeProject();
    const tasks = [{ id: 'one', agent: 'coder', description: 'NODE', verify: 'bash check.sh' }];
    const { run, asked, project, eventsOf } = await startConfined({
      files: { 'check.sh': `touch ${outside.at('by-check')}; test -f made.txt` },
      script: {
        LEAD: [calls(call('parallel_tasks', { tasks, verify: 'bash check.sh' }))],
        NODE: [calls(bash(`touch made.txt ${outside.at('by-node')}`))],
      },
    });
    await run();
    expect(eventsOf('check.ended').map(({ exitCode }) => exitCode)).toEqual([0, 0]);
    expect([asked, fs.readdirSync(outside.root), project.exists('made.txt')]).toEqual([[], [], true]);
  });

  test('the first approval of a command offers it, and taking that confines the command that waits', async () => {
    const outside = makeProject();
    const { texts, asked, user, chat, project } = await startAsked({
      files: { 'make.sh': `touch made ${outside.at('made')}` },
    });
    await texts(bash('bash make.sh'));
    user.answer = () => void chat.configure({ sandbox: true });
    await texts(bash('bash make.sh'));
    expect(asked.map(({ offersSandbox }) => offersSandbox)).toEqual([true, false]);
    expect([project.exists('made'), outside.exists('made'), chat.offers().sandbox]).toEqual([true, false, 'on']);
  });

  test('a killed host leaves nothing, not even what left its session and environment', async () => {
    const { command, running } = uniqueSleep();
    const { startCli } = await setUp({ script: { LEAD: [calls(bash(`setsid env -i ${command} & ${command}`))] } });
    const { child } = startCli(['run', '--sandbox', 'LEAD']);
    await expect.poll(running, { timeout: 30_000 }).toBe(2);
    child.kill('SIGKILL');
    await expect.poll(running, { timeout: 10_000 }).toBe(0);
  });
});

test.runIf(process.platform === 'linux')('a sandbox that cannot start says why, and commands ask', async () => {
  const programs = makeProject({ bwrap: '#!/bin/sh\necho "No permission to make a namespace" >&2\nexit 1\n' });
  fs.chmodSync(programs.at('bwrap'), 0o755);
  const { cli, project, requestsOf } = await setUp({ script: { LEAD: [calls(bash('touch made'))] } });
  const { stderr } = await cli(['run', '--sandbox', 'LEAD'], { env: { PATH: `${programs.root}:${process.env.PATH}` } });
  expect(stderr).toMatch(/The sandbox cannot start, so commands need approval.*No permission to make a namespace/);
  expect(requestsOf('LEAD')[1].results[0].text).toContain('No user is here to approve it');
  expect(project.exists('made')).toBe(false);
});

test.each([false, true])('the macOS profile, with network %s, takes paths only as parameters', (network) => {
  const work = '/Users/me/a "b") (allow default';
  const confinement = { writable: [work], readOnly: [`${work}/.git`], hidden: ['/Users/me/.ssh'], network };
  const { file, args } = inSeatbelt({ file: 'bash', args: ['-c', 'make'] }, confinement);
  const lines = args[1].split('\n');
  const lineOf = (action, place) => {
    const names = args.filter((word) => word.replace(/^P\d+=/, '') === place).map((word) => word.split('=')[0]);
    return Math.max(...names.map((name) => lines.indexOf(`(${action} (subpath (param "${name}")))`)));
  };
  expect([file, ...args.slice(-3)]).toEqual(['/usr/bin/sandbox-exec', 'bash', '-c', 'make']);
  expect(args[1]).not.toContain('/Users');
  expect(lines[0]).toContain('(deny file-write*)');
  expect(lineOf('allow file-read* file-write*', work)).toBeGreaterThan(0);
  expect(lineOf('deny file-write*', `${work}/.git`)).toBeGreaterThan(lineOf('allow file-read* file-write*', work));
  expect(lineOf('deny file-read-data file-write*', '/Users/me/.ssh')).toBeGreaterThan(0);
  expect(lines.filter((line) => line.includes('network*')).map((line) => line.slice(1, 5))).toEqual(
    network ? ['deny', 'allo'] : ['deny'],
  );
});
