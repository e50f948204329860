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
    'git show HEAD': 'allow',
    'cat .env.example': 'deny',
    'git -C src --no-pager push origin': 'deny',
    'git -c a.b=c push': 'deny',
    'git -C src commit -m push': 'allow',
  }));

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
