import { expect, test } from 'vitest';
import { BUILT_IN_ROLES } from '../../../src/engine/roles/built-in';
import { ROLE_TOOLS } from '../../../src/engine/tools/catalogue';
import { RoleSettings } from '../../../src/protocol/settings';
import { call, calls } from '../../support/model-server';
import { bash, edit, read, treeOf, write } from '../changes/driving';
import { startTeam, task, todo, use } from './driving';

const READERS = ['researcher', 'librarian', 'advisor', 'analyst', 'critic', 'viewer'];
const files = { f: 'old\n' };
const failures = ({ results }) => results.map(({ failed }) => failed);

test.each(BUILT_IN_ROLES)('the file of the $name is whole, and names only real tools', ({ name: _, ...fields }) => {
  const required = { mode: true, summary: true, rights: true, tools: true, category: true, maxSteps: true } as const;
  const { tools } = RoleSettings.required(required).parse(fields);
  expect([...ROLE_TOOLS, 'mcp__*']).toEqual(expect.arrayContaining(tools));
});

test.each(READERS)('the %s changes nothing, even through tools that it was never offered', async (role) => {
  const attempts = [
    edit('f', 'old', 'new'),
    write('g', 'new'),
    bash('touch h'),
    use('delete', { file_path: 'f' }),
    use('use_tool', { name: 'write', input: { file_path: 'g', content: 'new' } }),
    task('coder', 'Write it for me'),
    todo({ Mine: 'done' }),
  ];
  const { run, project, requestsOf, children } = await startTeam(
    { LEAD: [calls(task(role, 'CHILD'))], CHILD: [calls(read('f')), calls(...attempts)] },
    { files },
  );
  const before = treeOf(project.root);
  await run();
  const [first, , last] = requestsOf('CHILD');
  expect(first.tools.filter((name) => /edit|write|task|todo|question/.test(name))).toEqual([]);
  expect(failures(last)).toEqual(attempts.map(() => true));
  expect(treeOf(project.root)).toEqual(before);
  expect(children()).toHaveLength(1);
});

test('the viewer has read alone', async () => {
  const { run, requestsOf } = await startTeam({ LEAD: [calls(task('viewer', 'CHILD'))], CHILD: [] });
  await run();
  expect(requestsOf('CHILD')[0].tools).toEqual(['read']);
});

test.each(['coder', 'worker'])(
  "the %s edits, but cannot delegate, ask the user or write the lead's list",
  async (role) => {
    const attempts = [task('researcher', 'More'), todo({ Mine: 'done' }), call('question', { question: 'Well?' })];
    const { run, project, requestsOf, chat } = await startTeam(
      { LEAD: [calls(task(role, 'CHILD'))], CHILD: [calls(...attempts, edit('f', 'old', 'new'))] },
      { files },
    );
    await run();
    expect(failures(requestsOf('CHILD')[1])).toEqual([true, true, true, false]);
    expect(project.read('f')).toBe('new\n');
    expect(chat.log.state.todos).toEqual([]);
  },
);

test('the foreman cannot edit, yet its coder can', async () => {
  const { run, chat, project, requestsOf } = await startTeam(
    { LEAD: [calls(write('g', 'new'), task('coder', 'CHILD'))], CHILD: [calls(edit('f', 'old', 'new'))] },
    { files },
  );
  await chat.configure({ lead: 'foreman' });
  await run();
  expect(failures(requestsOf('LEAD')[1])).toEqual([true, false]);
  expect([project.read('f'), project.exists('g')]).toEqual(['new\n', false]);
});

test('the planner writes plan files only, and a coder beneath it has no more rights than that', async () => {
  const attempts = [edit('f', 'old', 'new'), bash('touch h'), write('.tutti/plans/../config.json', '{}')];
  const { run, chat, project, requestsOf } = await startTeam(
    {
      LEAD: [calls(...attempts), calls(write('.tutti/plans/a.md', '# A')), calls(task('coder', 'CHILD'))],
      CHILD: [calls(...attempts)],
    },
    { files, config: { roles: { planner: { delegates: ['coder'] } } } },
  );
  await chat.configure({ lead: 'planner' });
  await run();
  for (const agent of ['LEAD', 'CHILD']) expect(failures(requestsOf(agent)[1])).toEqual([true, true, true]);
  expect(Object.keys(treeOf(project.root)).sort()).toEqual(['.tutti/plans/a.md', 'f']);
  expect(project.read('f')).toBe('old\n');
});

test('a role leads or takes tasks as its mode says', async () => {
  const { run, chat, resultsOf } = await startTeam({ LEAD: [calls(task('planner', 'Plan'))] });
  expect(chat.offers().leads.map(({ name }) => name)).toEqual(['commander', 'planner', 'foreman', 'coder', 'worker']);
  await expect(chat.configure({ lead: 'researcher' })).rejects.toThrow('No agent named "researcher" can lead');
  await run();
  expect(resultsOf('LEAD')[0]).toMatch(/No agent named "planner" .* Choose from: coder, worker, researcher/);
});

test("the user's overrides make the role, and the lead's table lists only whom it can call", async () => {
  const roles = {
    advisor: { disabled: true },
    critic: { model: 'anthropic/claude-haiku-5-5', summary: 'Nitpicks.', prompt: 'Be harsh.', tools: ['read', 'edit'] },
  };
  const { run, requestsOf, resultsOf } = await startTeam(
    { LEAD: [calls(task('advisor', 'Advise'), task('Critic', 'CHILD'))], CHILD: [] },
    { config: { roles } },
  );
  await run();
  const [{ system }] = requestsOf('LEAD');
  expect(system).toContain('- critic (read-only, cheap): Nitpicks.');
  expect(system).toMatch(/^- coder: /m);
  expect(system).not.toMatch(/advisor|- planner/);
  expect(resultsOf('LEAD')[0]).toContain('No agent named "advisor"');
  // A list of tools does not widen its rights.
  expect(requestsOf('CHILD')[0]).toMatchObject({
    system: expect.stringMatching(/^Be harsh\./),
    tools: ['read'],
    body: { model: 'claude-haiku-5-5' },
  });
});

test("a lead's prompt has one short part for its family of models, and the rest is shared", async () => {
  const { chats, model } = await startTeam({});
  for (const id of ['claude-opus-5-6', 'gpt-5', 'gemini-3-pro']) {
    const chat = chats.create();
    await chat.configure({ model: `anthropic/${id}` });
    await chat.send('Hello');
  }
  const [claude, gpt, gemini] = model.requests.map(({ system }) => system.split('\n'));
  for (const [one, other] of [
    [claude, gpt],
    [gpt, gemini],
    [gemini, claude],
  ])
    expect(one.filter((line) => !other.includes(line))).toHaveLength(1);
});

test('with all roles enabled, the first requests are within their sizes', async () => {
  const { run, requestsOf, chat, project } = await startTeam({
    LEAD: [calls(task('coder', 'CODE'), task('researcher', 'FIND'))],
    CODE: [],
    FIND: [],
  });
  await run();
  expect(chat.offers().specialists.length).toBeGreaterThanOrEqual(9);
  // The length of the scratch folder's path differs from system to system.
  const sizeOf = (agent) => requestsOf(agent)[0].bytes - project.root.length + '/home/someone/projects/shop'.length;
  expect(sizeOf('LEAD')).toBeLessThanOrEqual(11_500);
  expect(sizeOf('CODE')).toBeLessThanOrEqual(5700);
  expect(sizeOf('FIND')).toBeLessThanOrEqual(4500);
});
