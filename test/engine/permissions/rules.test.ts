import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SetupLoader } from '../../../src/adapters/config/setup/loader';
import { matchesText, pathMatcher } from '../../../src/engine/permissions/patterns';
import { controlsTools, holdsSecrets } from '../../../src/engine/permissions/sensitive';
import { call, calls } from '../../support/model-server';
import { makeProject, scratchFolder } from '../../support/project';
import { task, use } from '../team/driving';
import { bash, read, rule, startAsked, write } from './driving';

describe('patterns', () => {
  test.each([
    ['npm test *', 'npm test', true],
    ['npm test *', 'npm test -- a/b.ts', true],
    ['npm test *', 'npm tester', false],
    ['git * main', 'git push origin main', true],
    ['a*a', 'a', false],
    ['a.c', 'abc', false],
    [`${'*a'.repeat(500)}b`, 'a'.repeat(100_000), false],
  ])('text %#', (pattern, text, matches) => expect(matchesText(pattern, text)).toBe(matches));

  test.each([
    ['*.pem', 'a/b/c.pem', true],
    ['./*.pem', 'a/c.pem', false],
    ['secrets', 'a/secrets/.token', true],
    ['secrets/', 'secrets/a', true],
    ['secrets/**', 'secrets', true],
    ['src/*.ts', 'lib/src/a.ts', false],
    ['src\\gen\\**', 'src/gen/a.ts', true],
    ['~/notes/**', '/home/a (b)/notes/x', true],
    ['$HOME/notes', '/home/a (b)/notes/x', true],
    ['~/notes/**', '/home/other/notes/x', false],
    ['!a', 'b', false],
  ])('path %s on %s', (pattern, file, matches) =>
    expect(pathMatcher(pattern, '/home/a (b)', false).match(file)).toBe(matches),
  );

  test('a Windows home folder', () =>
    expect(pathMatcher('~\\notes', 'C:\\Users\\me', true).match('c:/users/me/notes/a.txt')).toBe(true));
});

const files = { 'a.txt': 'word\n', 'private/b.txt': 'word hidden\n', 'private/open.txt': 'word open\n' };

test('a denied path is closed to every tool, by any name, and the last match wins', async () => {
  const { texts, project, asked } = await startAsked({
    files,
    rules: ['deny read PRIVATE/**', 'allow read private/open.txt'],
  });
  fs.symlinkSync('private', project.at('link'));
  const refused = await texts(
    read('private/b.txt'),
    read('link/b.txt'),
    read('x/../private/b.txt'),
    call('grep', { pattern: 'word', path: 'private' }),
    call('edit', { file_path: 'private/b.txt', old_string: 'word', new_string: 'x' }),
    call('move', { file_path: 'private/b.txt', new_path: 'b.txt' }),
    call('delete', { file_path: 'private/b.txt' }),
    use('language', { action: 'symbols', file_path: 'private/b.txt' }),
  );
  for (const text of refused) expect(text).toMatch(/The rule deny read "PRIVATE\/\*\*" in .*config\.json.*do not try/);
  const [found, listed, open] = await texts(
    call('grep', { pattern: 'word' }),
    call('glob', { pattern: '*.txt' }),
    read('private/open.txt'),
  );
  expect(found).toBe('a.txt\n1:word\nprivate/open.txt\n1:word open');
  expect(listed).toBe('a.txt\nprivate/open.txt');
  expect(open).toContain('word open');
  expect(asked).toEqual([]);
  expect(project.read('private/b.txt')).toBe(files['private/b.txt']);
});

test.each(['edit', 'write'])('a rule for %s holds for every way to change the path', async (tool) => {
  const { texts, project } = await startAsked({ files, rules: [`deny ${tool} private`] });
  const [shown, ...refused] = await texts(
    read('private/b.txt'),
    write('private/new.txt'),
    call('edit', { file_path: 'private/b.txt', old_string: 'word', new_string: 'x' }),
    call('move', { file_path: 'a.txt', new_path: 'private/a.txt' }),
    call('delete', { file_path: 'private/b.txt' }),
  );
  expect(shown).toContain('word hidden');
  for (const text of refused) expect(text).toContain(`deny ${tool} "private"`);
  expect(fs.readdirSync(project.at('private'))).toEqual(['b.txt', 'open.txt']);
});

test('a search leaves out what would ask, unless it names that and is allowed', async () => {
  const { texts, user, subjects } = await startAsked({
    files: { ...files, '.env': 'word=secret\n' },
    rules: ['ask read private'],
  });
  user.answer = () => [true];
  expect(await texts(call('grep', { pattern: 'word' }))).toEqual(['a.txt\n1:word']);
  expect((await texts(call('grep', { pattern: 'word', path: 'private' })))[0]).toContain('word hidden');
  expect(subjects()).toEqual(['private']);
});

test('the diff shows no lines of a file that may not be read', async () => {
  const { texts, user } = await startAsked();
  user.answer = () => [true];
  await texts(write('.env', 'KEY=1\n'), write('a.txt'));
  expect((await texts(call('diff')))[0]).toMatch(/--- \.env\n\(not shown\)\n--- a\.txt\n.*\+new/s);
});

test('a tool that is denied outright is not offered', async () => {
  const { texts, model } = await startAsked({
    files,
    rules: ['deny edit', 'deny bash', 'deny task', 'deny grep', 'deny glob', 'allow glob private'],
  });
  expect((await texts(write('x.txt')))[0]).toContain('You have no tool named "write"');
  const offered = model.requests[0].body.tools.map(({ name }) => name);
  expect(offered).toEqual(expect.arrayContaining(['read', 'glob']));
  for (const name of ['edit', 'write', 'move', 'delete', 'bash', 'task', 'parallel_tasks', 'grep'])
    expect(offered).not.toContain(name);
});

test('a tool without a path asks by its name', async () => {
  const { texts, asked } = await startAsked({ rules: ['ask todo'] });
  expect((await texts(call('todo', { items: [] })))[0]).toContain('The user refused');
  expect(asked).toMatchObject([{ kind: 'tool', rules: [{ tool: 'todo' }] }]);
});

test('a rule for a misspelt tool is an error, with its place and the right name', async () => {
  const { chats } = await startAsked({ rules: ['deny Bash', 'deny mcp__docs__find', 'deny WebFetch'] });
  expect(() => chats.host.ports.settings()).toThrow(
    /config\.json, line 1: "webfetch" is not a tool\. Write "web_fetch"\.$/,
  );
});

describe('defaults', () => {
  const guarded = ['.env.local', '.git/hooks/pre-commit', '.vscode/tasks.json', '.tutti/config.json', '.mcp.json'];

  test('guarded files ask in Apply mode, and no blanket rule lifts that', async () => {
    const outside = `${scratchFolder()}/x.txt`;
    const { texts, subjects, project } = await startAsked({ rules: ['allow *', 'allow edit **/*.json'] });
    await texts(...[...guarded, outside, '.env.example'].map((name) => write(name)));
    expect(subjects()).toEqual([...guarded, outside]);
    expect(fs.readdirSync(project.root)).toEqual(['.env.example']);
  });

  test("Tutti's own home asks, whatever its name and whatever opens the folders outside", async () => {
    const { texts, home, subjects } = await startAsked({ rules: ['allow external_directory'] });
    await texts(write(`${home}/AGENTS.md`), write(`${scratchFolder()}/free.txt`));
    expect(subjects()).toEqual([`${home}/AGENTS.md`]);
  });

  test('a rule that names them does', async () => {
    const home = makeProject({ 'notes/a.txt': 'noted\n', 'other/b.txt': 'other\n', 'notes/id_rsa': 'key\n' });
    const { texts, subjects } = await startAsked({
      files: { '.env': 'A=1\n' },
      rules: ['allow read .env*', 'allow edit .vscode/**', 'allow external_directory ~/notes/**'],
      ports: () => ({ userHome: home.root }),
    });
    const reads = ['.env', ...['notes/a.txt', 'other/b.txt', 'notes/id_rsa'].map(home.at)].map(read);
    await texts(...reads, write('.vscode/tasks.json'));
    expect(subjects().sort()).toEqual([home.at('notes/id_rsa'), home.at('other/b.txt')]);
  });

  test('a link is judged by its name and by where it leads', async () => {
    const outside = makeProject({ 'x.txt': 'x\n' });
    const { texts, project, asked } = await startAsked({ files: { 'values.txt': 'A=1\n' } });
    fs.symlinkSync(outside.root, project.at('out'));
    fs.symlinkSync('values.txt', project.at('.env'));
    await texts(read('out/x.txt'));
    await texts(read('.env'));
    expect(asked.map(({ reason }) => reason)).toEqual([
      `${outside.at('x.txt')} is outside the workspace.`,
      '.env may hold secrets.',
    ]);
  });

  test('writing over a .env is denied even with --yes, until a rule of the user names it', async () => {
    const attempt = async (rules) => {
      const { texts, project } = await startAsked({ files: { '.env': 'A=1\n' }, rules, attended: false });
      return { text: (await texts(read('.env'), write('.env')))[1], env: project.read('.env') };
    };
    expect(await attempt(['allow *', 'ask edit'])).toEqual({ text: expect.stringContaining('built-in'), env: 'A=1\n' });
    expect(await attempt(['allow edit .env'])).toMatchObject({ env: 'new\n' });
  });

  test.each([
    ['can be read, and not changed', () => scratchFolder(), ['write']],
    ['asks if it is the home folder', (top) => top, ['read', 'write']],
  ])('the rest of the repository %s', async (_name, homeOf, kinds) => {
    const repository = makeProject({ 'shared.txt': 'shared\n', 'app/a.txt': 'a\n' }).commit();
    const { texts, asked } = await startAsked({
      ports: () => ({ roots: [{ name: 'app', path: repository.at('app') }], userHome: homeOf(repository.root) }),
    });
    await texts(read('../shared.txt'), write('../other.txt'));
    expect(asked.map(({ kind }) => kind)).toEqual(kinds);
  });
});

test.each([
  ...['.env.local.example', 'app/.env.production.sample', '.env.d.ts', 'credentials'].map((name) => [name, false]),
  ...['.env.example.local', '.envrc', '.git-credentials', '/home/a/.aws/credentials'].map((name) => [name, true]),
])('%s holds secrets: %s', (name, wanted) => expect(holdsSecrets(name)).toBe(wanted));

test.each([
  ...['.github/agents/a.agent.md', '.github/prompts/a.md', '.agents/skills/a/SKILL.md'].map((name) => [name, true]),
  ...['.github/CODEOWNERS', 'src/agents/a.ts', 'AGENTS.md'].map((name) => [name, false]),
])("%s can set an agent's rights: %s", (name, wanted) => expect(controlsTools(name)).toBe(wanted));

describe('several folders', () => {
  const denying = (...deny) => JSON.stringify({ permissions: { deny } });
  const open = (project, names, rules = []) => {
    const roots = names.map((name) => ({ name: name.split('/').at(-1), path: project.at(name) }));
    return startAsked({ rules, ports: ({ trust }) => ({ roots, setup: new SetupLoader(roots, {}, trust) }) });
  };

  test("the rules at a repository's top hold when a package of it is open", async () => {
    const repository = makeProject({
      '.claude/settings.json': denying('Read(./secrets/**)', 'Edit(packages/app/made/**)'),
      '.tutti/config.json': JSON.stringify({ permissions: [rule('deny read data/**'), rule('allow edit')] }),
      ...{ 'secrets/a.txt': 'x', 'data/a.txt': 'x', 'open.txt': 'shown', 'packages/app/a.txt': 'x' },
    }).commit();
    const { texts, asked } = await open(repository, ['packages/app']);
    const reads = ['secrets/a.txt', 'data/a.txt', 'open.txt'].map((name) => read(`../../${name}`));
    expect(await texts(...reads, write('made/a.txt'))).toEqual(
      ['deny read "secrets/**"', 'deny read "data/**"', 'shown', 'deny edit'].map((text) =>
        expect.stringContaining(text),
      ),
    );
    expect(asked).toEqual([]);
  });

  test('what one root allows does not hold in another', async () => {
    const both = makeProject({
      'two/.claude/settings.json': JSON.stringify({ permissions: { allow: ['Bash(touch:*)', 'Read(.env)'] } }),
      ...{ 'one/.env': 'A=1', 'two/.env': 'B=2' },
    });
    const roots = ['one', 'two'].map((name) => ({ name, path: both.at(name) }));
    const trusting = { admits: () => true, subscribe: () => () => {} };
    const { texts, subjects } = await startAsked({
      ports: () => ({ roots, setup: new SetupLoader(roots, {}, trusting) }),
    });
    await texts(
      bash('touch a', { cwd: 'two' }),
      read('two/.env'),
      bash('touch b'),
      bash('cd ../one && touch c', { cwd: 'two' }),
      read('one/.env'),
    );
    expect(subjects()).toEqual(['touch b', 'cd ../one && touch c', 'one/.env']);
  });

  test('a rule holds in every root unless it names one, and a second root has rules of its own', async () => {
    const both = makeProject({
      'two/.tutti/config.json': JSON.stringify({ permissions: [rule('deny read own/**')] }),
      ...{ 'one/a.txt': 'word', 'two/a.txt': 'word', 'two/data/b.txt': 'word', 'two/own/c.txt': 'word' },
    });
    const { texts } = await open(both, ['one', 'two'], ['deny read data/**', 'deny read one/a.txt']);
    const reads = ['one/a.txt', 'two/data/b.txt', 'two/own/c.txt'].map(read);
    expect(await texts(...reads, call('grep', { pattern: 'word' }))).toEqual([
      ...Array(3).fill(expect.stringContaining('deny read')),
      'two/a.txt\n1:word',
    ]);
  });
});

describe('the tree', () => {
  test('a task rule is about the role that is called', async () => {
    const { texts, asked, children, model } = await startAsked({ rules: ['deny task coder', 'ask task adv*'] });
    const [coder, advisor] = await texts(task('coder', 'A'), task('advisor', 'B'));
    expect(coder).toContain('deny task "coder"');
    expect(advisor).toContain('The user refused');
    expect(asked).toMatchObject([{ kind: 'task', subject: 'advisor' }]);
    expect(children()).toEqual([]);
    expect(JSON.stringify(model.requests[0].body.system)).toMatch(/^(?!.*- coder).*- advisor/);
  });

  test("a grandchild has the narrowest of its line's rules, and its request reaches the user", async () => {
    const roles = {
      commander: { permissions: [rule('deny edit lead.txt')] },
      coder: { delegates: ['worker'], permissions: [rule('allow edit lead.txt'), rule('ask edit mid.txt')] },
      worker: { permissions: [rule('allow edit'), rule('deny edit own.txt')] },
    };
    const { run, resultsOf, asked, user, chat, project } = await startAsked({
      config: { roles },
      script: {
        LEAD: [calls(task('coder', 'MIDDLE')), calls(write('own.txt'))],
        MIDDLE: [calls(task('worker', 'LAST'))],
        LAST: [calls(write('lead.txt'), write('own.txt'), write('mid.txt'))],
      },
    });
    user.answer = () => [true];
    await run();
    expect(resultsOf('LAST').slice(0, 2).join()).toMatch(/deny edit "lead.txt".*deny edit "own.txt"/);
    expect(asked.map(({ sessionId, subject }) => [chat.log.state.session(sessionId).agent, subject])).toEqual([
      ['worker', 'mid.txt'],
    ]);
    expect(fs.readdirSync(project.root)).toEqual(['mid.txt', 'own.txt']);
  });
});
