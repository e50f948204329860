import { describe, expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { nextEvent } from '../../support/tutti';
import { edit, read, treeOf, write } from '../changes/driving';
import { latch, startTeam, use } from '../team/driving';
import { after, changing, FAILS, never, node, plan, startPlan } from './driving';

describe('a graph', () => {
  test('starts a node as soon as its own dependencies are done, with their reports and files', async () => {
    const second = latch();
    const world = await startPlan([node('first'), node('slow'), after('second', 'first')], {
      first: [calls(write('a.txt', 'made first')), { text: 'See a.txt.' }],
      slow: [second.before({ text: 'Slow words.' })],
      second: [calls(read('a.txt')), second.opening()],
    });
    await world.run();
    const [{ userText }] = world.asked('second');
    expect(userText).toContain('See a.txt.');
    expect(userText).not.toMatch(/LEAD|NODE-slow|Slow words/);
    expect(world.outputsOf('second')[0]).toContain('made first');
    expect(world.requestsOf('LEAD')).toHaveLength(2);
  });

  test('gives a slot to the longest remaining path first', async () => {
    const tasks = [node('x'), node('y'), node('a'), after('b', 'a'), after('c', 'b')];
    const turns = Object.fromEntries(tasks.map(({ id }) => [id, []]));
    const world = await startPlan(tasks, turns, { config: { concurrency: { default: 1 } } });
    await world.run();
    expect(world.model.requests.slice(1, 3).map(({ agent }) => agent)).toEqual(['NODE-a.', 'NODE-b.']);
  });

  test.each([
    [[node('a'), node('a')], 'two tasks have the id "a"'],
    [[node('a'), after('b', 'c')], '"b" depends on "c", and no task has that id'],
    [[node('ok'), after('a', 'b'), after('b', 'c'), after('c', 'a')], 'a → b → c → a'],
    [[after('a', 'a')], 'a → a'],
    [[node('ok'), { ...after('a', 'ok'), agent: 'codr' }], 'codr'],
    [Array.from({ length: 201 }, (_, index) => node(`n${index}`)), 'can have 200 tasks'],
    [Array.from({ length: 101 }, (_, index) => node(`n${index}`)), 'team.maxTasks'],
  ])('that cannot run is refused before anything does: %#', async (tasks, said) => {
    const world = await startPlan(tasks, {});
    await world.run();
    expect(world.resultsOf('LEAD')[0]).toContain(said);
    expect(world.children()).toEqual([]);
  });

  test('skips only the descendants of a failure, and the lead can retry, add and drop', async () => {
    const world = await startPlan(
      [node('bad'), after('child', 'bad'), after('grandchild', 'child'), node('good')],
      {
        bad: [calls(write('half.txt', '')), FAILS, calls(write('bad.txt', ''))],
        ...Object.fromEntries(
          ['child', 'grandchild', 'good', 'added'].map((id) => [id, [calls(write(`${id}.txt`, ''))]]),
        ),
      },
      {
        config: { roles: { commander: { delegates: ['coder'] } } },
        later: [{}, changing({ retry: ['bad'], drop: ['grandchild'], add: [after('added', 'good', 'child')] })],
      },
    );
    await world.run();
    expect(world.states()).toEqual({ bad: 'failed', child: 'skipped', grandchild: 'skipped', good: 'completed' });
    expect(world.resultsOf('LEAD')[0]).toContain('Missing: bad, child, grandchild.');
    expect(Object.keys(treeOf(world.project.root))).toEqual(['good.txt']);

    await world.run('Mend it.');
    expect(world.states()).toEqual({ bad: 'completed', child: 'completed', good: 'completed', added: 'completed' });
    expect(Object.keys(treeOf(world.project.root))).toEqual(['added.txt', 'bad.txt', 'child.txt', 'good.txt']);
    expect(world.asked('good')).toHaveLength(2);
  });

  test('asks once for its checks, and a node that waits for an answer holds up no other', async () => {
    const world = await startPlan(
      [node('asks'), node('a', { verify: 'test -e a.txt' }), after('b', 'a')],
      { asks: [calls(call('bash', { command: 'node -e ""' }))], a: [calls(write('a.txt', ''))], b: [] },
      { attended: true, verify: 'node -p 1', config: { editingMode: 'apply' } },
    );
    const [asked, done] = [world.nextApproval(), world.run()];
    const checks = await asked;
    // The other check only reads, so it needs no approval.
    expect(checks).toMatchObject({ kind: 'checks', subject: 'node -p 1' });
    const command = world.nextApproval();
    const lastDone = nextEvent(world.chat, 'plan.node', ({ nodeId, state }) => nodeId === 'b' && state === 'completed');
    await world.chat.approvals.answer(checks.id, true);
    await lastDone;
    expect(world.states().asks).toBe('running');
    await world.chat.approvals.answer((await command).id, true);
    await done;
    expect(world.eventsOf('approval.asked')).toHaveLength(2);
    expect(world.view().verification).toBe('passed');
  });

  test('lets the user cancel a node and retry it while the others run', async () => {
    const [began, retried] = [latch(), latch()];
    const world = await startPlan([node('a'), after('b', 'a'), node('other')], {
      a: [calls(write('cancelled.txt', '')), () => never(began.open()), calls(write('a.txt', '')), retried.opening()],
      b: [],
      other: [retried.before()],
    });
    const done = world.run();
    await began.opened;
    const skipped = nextEvent(world.chat, 'plan.node', ({ state }) => state === 'skipped');
    await world.chat.cancelNode(world.view().id, 'a');
    await skipped;
    await world.chat.retryNode(world.view().id, 'a');
    await done;
    expect(world.states()).toEqual({ a: 'completed', b: 'completed', other: 'completed' });
    expect(Object.keys(treeOf(world.project.root))).toEqual(['a.txt']);
  });
});

describe("a task's agent that is continued", () => {
  const asking = calls(use('ask_parent', { question: 'Tabs?' }));

  /** Each of the lead's `later` turns is a request of its own. `tell` continues the agent of a node. */
  async function start(tasks, turns, later) {
    const childOf = (id) => world.view().nodes.find((each) => each.id === id).childId;
    const tell = (id, more) => call('task', { task_id: childOf(id), description: 'Use tabs.', ...more });
    const change = (more) => use('change_plan', { plan_id: world.view().id, ...more });
    const world = await startPlan(tasks, turns, {
      config: { roles: { commander: { delegates: ['coder'] } } },
      later: later.flatMap((turn) => [{}, () => calls(...turn({ tell, change }))]),
    });
    await world.run();
    return { ...world, files: () => Object.keys(treeOf(world.project.root)) };
  }

  test('waits for its answer, holds up no other, then is checked and releases its dependents', async () => {
    const world = await start(
      [node('a', { verify: 'test -e mended' }), after('b', 'a'), node('other')],
      {
        a: [calls(write('a', '')), asking, {}, calls(write('mended', ''))],
        b: [calls(write('b', ''))],
        other: [calls(write('other', ''))],
      },
      [({ change }) => [change({ retry: ['b'] }), change({ retry: ['a'] })], ({ tell }) => [tell('a')]],
    );
    expect([world.states(), world.files()]).toEqual([{ a: 'waiting', b: 'blocked', other: 'completed' }, ['other']]);
    const [first] = world.resultsOf('LEAD');
    expect(first).toMatch(
      /a: waits for your answer.*b: blocked\nIt needs "a", which waits.*completed goes to the workspace/s,
    );
    expect(first).not.toMatch(/change_plan|failed|skipped/);

    await world.run('Retry.');
    for (const refusal of world.resultsOf('LEAD').slice(1))
      expect(refusal).toMatch(/Nothing was run.*"a" waits for your answer: call task with task_id coder_/);
    await world.run('Answer.');
    expect(world.asked('a')[2].newText).toMatch(/what others changed in: other\..*Use tabs/s);
    expect(world.eventsOf('check.ended').map(({ exitCode }) => exitCode)).toEqual([1, 0]);
    expect([world.files(), world.children().length]).toEqual([['a', 'b', 'mended', 'other'], 3]);
  });

  test('goes on beside another that the same reply answers', async () => {
    const both = latch();
    const world = await start([node('a'), node('b')], { a: [asking, both.before()], b: [asking, both.opening()] }, [
      ({ tell }) => [tell('a'), tell('b')],
    ]);
    await world.run('Answer.');
    expect(world.states()).toEqual({ a: 'completed', b: 'completed' });
    expect(world.eventsOf('plan.set')).toHaveLength(2);
  });

  test('leaves its question and the answer to a retry', async () => {
    const world = await start([node('a'), after('b', 'a')], { a: [asking, FAILS] }, [
      ({ tell }) => [tell('a')],
      ({ change }) => [change({ retry: ['a'] })],
    ]);
    await world.run('Answer.');
    expect(world.resultsOf('LEAD')[1]).toContain('b: skipped\nIt needs "a", which failed.');
    await world.run('Retry.');
    expect(world.asked('a').at(-1).userText).toMatch(/asked: Tabs\?\nThe answer was: Use tabs/);
  });

  test.each([
    ['completed', {}, {}],
    ['completed', {}, { background: true }],
    ['failed', FAILS, {}],
  ])('never skips its check, once it has %s: %j %j', async (state, ending, how) => {
    const world = await start([node('a', { verify: 'test ! -e bad' })], { a: [ending, calls(write('bad', ''))] }, [
      ({ tell }) => [tell('a', how)],
    ]);
    expect(world.states().a).toBe(state);
    await world.run('Go on.');
    expect(world.eventsOf('check.ended').filter(({ exitCode }) => exitCode)).toHaveLength(3);
    expect(world.files()).toEqual([]);
  });
});

describe("a planner's file", () => {
  const FILE = `# Cart

Keep it small.

Verify: \`test -e b.txt\`

## Tasks

### a: NODE-a.

\`\`\`md
### not: a task
\`\`\`

### B: NODE-b.

- **Depends on:** A
- agent: worker
- verify: test -e a.txt

Say hello.
`;

  test('is proofread as it is written, by a planner who knows its team', async () => {
    const faulty = `<!--\n-->\n${FILE.replace('** A', '** c').replace('worker', 'wroker')}`;
    const file = '.tutti/plans/cart.md';
    const world = await startTeam({
      LEAD: [calls(write(file, faulty)), calls(edit(file, '** c', '** a')), calls(edit(file, 'wroker', 'worker'))],
    });
    await world.chat.configure({ lead: 'planner' });
    await world.run();
    expect(world.requestsOf('LEAD')[0].userText).toMatch(/agent: NAME.*coder.*worker.*category: NAME.*quick/s);
    const [dependency, agent, sound] = world.resultsOf('LEAD');
    expect(dependency).toContain('cart.md:17: "b" depends on "c"');
    expect(agent).toContain('cart.md:17: No agent named "wroker"');
    expect(sound).toContain('- a: starts at once; no check\n- b: after a; checked by `test -e a.txt`');
  });

  test.each([
    ['as it is', FILE],
    [
      'with a mark, CRLF and a comment',
      `\uFEFF${FILE.replace('## Tasks', '<!-- ### c: no -->\n\n## TASKS')}`.replaceAll('\n', '\r\n'),
    ],
  ])('runs as a graph, %s', async (_, text) => {
    const world = await startTeam(
      {
        LEAD: [calls(plan(undefined, { plan_file: 'plan.md' }))],
        'NODE-a.': [calls(write('a.txt', ''))],
        'NODE-b.': [calls(write('b.txt', ''))],
      },
      { files: { 'plan.md': text } },
    );
    await world.run();
    expect(world.eventsOf('plan.set')[0]).toMatchObject({
      verify: 'test -e b.txt',
      nodes: [
        { id: 'a', dependsOn: [] },
        { id: 'b', dependsOn: ['a'], agent: 'worker', verify: 'test -e a.txt' },
      ],
    });
    expect(world.requestsOf('NODE-b.')[0].userText).toMatch(/Say hello..*Keep it small./s);
    expect(world.project.exists('b.txt')).toBe(true);
  });
});
