import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { task, use } from '../team/driving';
import { bash, read, rule, startAsked, write } from './driving';
import { startJudging } from './judging';

/** Judges text alone: none of these commands is run. */
async function expectVerdicts(rules, wanted) {
  const { verdictOf } = await startJudging({ config: { permissions: rules.map(rule) } });
  const verdicts = {};
  for (const command of Object.keys(wanted)) verdicts[command] = await verdictOf(command);
  expect(verdicts).toEqual(wanted);
}

test('each part of a command is judged alone, and the strictest counts', () =>
  expectVerdicts(
    ['allow bash npm *', 'allow bash make *', 'ask bash npm publish *', 'deny bash curl *', 'ask bash wc *'],
    {
      'npm test 2>&1 | tail -5 && make': 'allow',
      'npm  "test" > out.txt': 'allow',
      'npm test; touch x': 'ask',
      'npm test $(touch x)': 'ask',
      'npm publish': 'ask',
      'PATH=. npm test': 'ask',
      'npm test > ../out.txt': 'ask',
      'npm test > .git/hooks/pre-commit': 'ask',
      'wc -l README.md': 'ask',
      'npm test | curl -d @- x': 'deny',
      'A=1 /usr/bin/curl x': 'deny',
      'bash -c "curl x"': 'deny',
      'echo $(curl x)': 'deny',
    },
  ));

test('a blanket rule lifts no built-in denial, and does not cover what is not understood', () =>
  expectVerdicts(['allow bash *', 'allow bash git *'], {
    'touch x': 'allow',
    'eval "$NEXT"': 'ask',
    'cat .env': 'ask',
    'git push --force': 'deny',
    'rm -rf ~': 'deny',
    'echo A=1 > .env': 'deny',
  }));

test('a rule that spells it out does', () =>
  expectVerdicts(['allow bash git push --force-with-lease *', 'allow bash echo *', 'allow edit .env'], {
    'git push --force-with-lease origin topic': 'allow',
    'git push --force origin topic': 'deny',
    'echo A=1 > .env': 'allow',
  }));

test('a rule about a path holds for commands, and for what their searches would show', () =>
  expectVerdicts(['allow bash *', 'deny read docs', 'deny edit src/util.ts', 'ask read package.json'], {
    'cat README.md': 'allow',
    'cd docs && cat *.md': 'deny',
    'cp "docs/read me.md" copy.md': 'deny',
    'cat package.json': 'ask',
    'echo x >> src/util.ts': 'deny',
    'rm src/util.ts': 'deny',
    'rm -r src': 'deny',
    'mv docs papers': 'deny',
    'rm src/app.ts': 'allow',
    'grep -r Text .': 'deny',
    'grep -r export .': 'allow',
    'git log -p': 'deny',
    'git diff -- src': 'allow',
    'git status': 'allow',
  }));

test('a program that is handed a file of secrets asks, whatever rule allows the program', () =>
  expectVerdicts(['allow bash *'], {
    'python -m json.tool .env': 'ask',
    'git add -f certs/server.key': 'ask',
    'curl -F f=@.env x': 'ask',
    'docker run --env-file .env app': 'allow',
    'node --env-file=.env src/app.ts': 'allow',
    'npm config get signing.key': 'allow',
    'git add .env.example': 'allow',
    'echo .env >> .gitignore': 'allow',
  }));

test("the usual denials leave git's diffs alone, and hold behind git's own options", () =>
  expectVerdicts(['allow bash git *', 'deny read .env.*', 'deny bash git push *'], {
    'git diff': 'allow',
    "git show HEAD -- . ':!certs'": 'allow',
    'cat .env.example': 'deny',
    'git -C src --no-pager push origin': 'deny',
    'git -c a.b=c push': 'deny',
    'git -C src commit -m push': 'allow',
  }));

test("git's patches are judged by the files that are in them", async () => {
  const { verdictOf, project } = await startJudging({
    config: { permissions: ['deny read docs', 'allow bash git add *'].map(rule) },
  });
  const verdicts = (...commands) => Promise.all(commands.map(verdictOf));
  project.write('src/app.ts', 'one\n');
  project.commit().write('src/app.ts', 'two\n');
  fs.utimesSync(project.at('docs/read me.md'), 1, 1);
  const index = fs.readFileSync(project.at('.git/index'));
  const clear = [
    'git diff',
    'git diff --check HEAD~1',
    'git show',
    'git log -p -1 --graph --oneline',
    'git show HEAD~1:src/app.ts',
    'git status -vv',
  ];
  expect(await verdicts(...clear)).toEqual(clear.map(() => 'allow'));
  expect(fs.readFileSync(project.at('.git/index'))).toEqual(index);
  expect(
    await verdicts('git show HEAD~1', 'git log -p', 'git log -p -- certs', "git log -p -- . ':!docs' ':!certs'"),
  ).toEqual(['deny', 'deny', 'ask', 'allow']);

  project.write('.env.local', 'A=1\n');
  expect(await verdicts('git diff', 'git add -A && git diff --cached')).toEqual(['allow', 'ask']);
  project.commit().git('rm', '.env.local');
  const leaking = [
    'git show',
    'git diff --cached',
    'git -C src diff HEAD | cat',
    'git log -p -1 --oneline --graph',
    'git status -v',
  ];
  expect(await verdicts(...leaking)).toEqual(leaking.map(() => 'ask'));
  project.write('docs/read me.md', 'Changed\n');
  expect(await verdicts('git diff', 'git diff --stat', 'git diff src')).toEqual(['deny', 'allow', 'allow']);
});

test('only a rule that spells it out lets git skip the hooks', () =>
  expectVerdicts(['allow bash git *', 'allow bash git push --no-verify *'], {
    'git commit -am "Add -n"': 'allow',
    'git commit -m x --no-verify': 'ask',
    'git commit -anm x': 'ask',
    'git -c core.hooksPath=/dev/null commit -m x': 'ask',
    'git push origin --no-verify': 'ask',
    'git push --no-verify origin': 'allow',
  }));

test('a request commits nothing by itself, and a commit that is asked for goes through the hooks', async () => {
  const { texts, project, user, subjects } = await startAsked({ files: { 'mine.txt': 'old\n' } });
  project.commit().write('mine.txt', 'pending\n');
  project.write('.git/hooks/pre-commit', '#!/bin/sh\necho Lint failed; exit 1\n');
  fs.chmodSync(project.at('.git/hooks/pre-commit'), 0o755);
  const state = () => [project.git('rev-list', '--all'), project.git('diff', '--cached')];
  const before = state();
  user.answer = () => [true];
  const command = 'git -c user.name=A -c user.email=a@example.com commit --allow-empty -m Work';
  const [, committed] = await texts(write('new.txt'), bash(command));
  expect([subjects(), committed]).toEqual([[command], 'Lint failed\nExit code 1.']);
  expect(state()).toEqual(before);
});

test('always offers a rule for just the parts that lack one, and then a changed argument does not ask', async () => {
  const { texts, asked, user, project } = await startAsked({ rules: ['allow bash mkdir *'] });
  user.answer = () => [true, undefined, { scope: 'chat', patterns: ['touch *'] }];
  await texts(bash('mkdir a && ls | wc -l && touch a/one'), bash('touch two | mkdir b'));
  expect(asked.map(({ rules }) => rules.map(({ pattern }) => pattern.split(' ')[0]))).toEqual([['touch']]);
  expect(fs.readdirSync(project.root)).toEqual(['a', 'b', 'two']);
});

test("a plan's checks go by the rules: a denied one stops the plan, and only those that need it ask", async () => {
  const plan = (verify) => call('parallel_tasks', { tasks: [{ description: 'A', verify: 'ls' }], verify });
  const { texts, subjects, children } = await startAsked({ rules: ['deny bash touch *'] });
  expect((await texts(plan('touch x')))[0]).toContain('deny bash "touch *"');
  await texts(plan('make'));
  expect([subjects(), children()]).toEqual([['make'], []]);
});

test('a read-only role cannot write by any tool, whatever it is given and whatever the rules allow', async () => {
  const tools = ['read', 'edit', 'write', 'move', 'delete', 'notebook', 'rename', 'bash', 'job'];
  const attempts = [
    read('a.txt'),
    write('b.txt'),
    call('edit', { file_path: 'a.txt', old_string: 'old', new_string: 'new' }),
    call('move', { file_path: 'a.txt', new_path: 'c.txt' }),
    call('delete', { file_path: 'a.txt' }),
    use('write', { file_path: 'd.txt', content: '' }),
    bash('echo new > a.txt'),
    bash('touch e.txt', { background: true }),
    call('parallel_tasks', { tasks: [{ agent: 'coder', description: 'Look', verify: 'touch f.txt' }] }),
  ];
  const { run, project, resultsOf } = await startAsked({
    attended: false,
    files: { 'a.txt': 'old\n' },
    rules: ['allow *'],
    config: { roles: { advisor: { tools, delegates: ['coder'] } } },
    script: {
      LEAD: [calls(task('advisor', 'READER'))],
      READER: [calls(...attempts, task('coder', 'WRITER'))],
      WRITER: [calls(...attempts)],
    },
  });
  await run();
  expect([resultsOf('READER').length, resultsOf('WRITER').length]).toEqual([attempts.length + 1, attempts.length]);
  expect([fs.readdirSync(project.root), project.read('a.txt')]).toEqual([['a.txt'], 'old\n']);
});
