import { describe, expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { ALL, nextEvent } from '../../support/tutti';
import { bash, edit, read } from '../changes/driving';
import { background, latch, startTeam, task, taskIdIn } from './driving';

const files = { f: 'old\n' };
const tasks = (action, more = {}) => call('tasks', { action, ...more });
const nesting = { roles: { coder: { delegates: ['researcher', 'worker'] } } };

test('the chat is usable while a child runs, whose work lands and whose result wakes the lead once', async () => {
  const go = latch();
  const { chat, requestsOf, project, children } = await startTeam(
    {
      LEAD: [calls(background('coder', 'CHILD')), { text: 'Started.' }, { text: 'Still here.' }, { text: 'Over.' }],
      CHILD: [calls(edit('f', 'old', 'new')), go.before({ text: 'Edited.' })],
    },
    { files },
  );
  expect(await chat.send('LEAD')).toMatchObject({ report: 'Started.' });
  expect(await chat.send('Hello?')).toMatchObject({ report: 'Still here.' });
  expect([chat.busy, children()[0].status, project.read('f')]).toEqual([true, 'running', 'old\n']);
  go.open();
  expect(await chat.finished()).toMatchObject({ outcome: 'completed', report: 'Over.' });
  expect(project.read('f')).toBe('new\n');
  expect(requestsOf('LEAD')).toHaveLength(4);
  expect(requestsOf('LEAD')[3].newText).toMatch(/channel="task.completed" intent="result" reply_to=.*\nEdited\./);
});

test('two children that finish while the parent streams are each heard exactly once', async () => {
  const streaming = latch();
  const { run, chat, requestsOf, eventsOf } = await startTeam(
    {
      LEAD: [
        calls(background('researcher', 'ONE'), background('researcher', 'TWO')),
        { text: 'Talking on and on. '.repeat(4) },
      ],
      ONE: [streaming.before({ text: 'Report one.' })],
      TWO: [streaming.before({ text: 'Report two.' })],
    },
    {
      ports: ({ providers }) => ({
        providers: () => new Map([['anthropic', holdingBack(providers().get('anthropic'))]]),
      }),
    },
  );
  /** Keeps the lead's second reply open until both results are in its inbox. */
  function holdingBack(provider) {
    return {
      __proto__: provider,
      async stream(request, onDelta, signal) {
        const reply = await provider.stream(request, onDelta, signal);
        if (!reply.blocks[0].text?.startsWith('Talking')) return reply;
        streaming.open();
        await nextEvent(chat, 'task.ended', () => eventsOf('task.ended').length === 2);
        return reply;
      },
    };
  }
  await run();
  const [, , last, ...more] = requestsOf('LEAD');
  expect(last.newText.match(/Report \w+/g).sort()).toEqual(['Report one', 'Report two']);
  expect(more).toEqual([]);
});

test('the lead lists, cancels and waits for its tasks', async () => {
  const go = latch();
  let slowId = '';
  const { run, requestsOf, resultsOf } = await startTeam({
    LEAD: [
      calls(background('researcher', 'SLOW one'), background('researcher', 'QUICK one')),
      ({ results }) => {
        slowId = taskIdIn(results[0].text);
        return calls(tasks('list'), tasks('cancel', { task_ids: ['nope'] }));
      },
      () => calls(tasks('cancel', { task_ids: [slowId] })),
      go.opening(calls(tasks('wait'))),
    ],
    SLOW: [{ fault: 'stall' }],
    QUICK: [go.before({ text: 'Quick report.' })],
  });
  await run();
  const [, , list, unknown, cancelled] = resultsOf('LEAD');
  expect(list).toMatch(/: running .*"SLOW one"\n.*: running .*"QUICK one"/);
  expect(unknown).toContain('There is no task "nope"');
  expect(cancelled).toContain(`${slowId}: cancelled`);
  expect(requestsOf('LEAD')).toHaveLength(5);
  expect(requestsOf('LEAD')[4].newText).toContain('Quick report.');
});

test("a word from the user ends the lead's wait", async () => {
  const { chat, requestsOf } = await startTeam({
    LEAD: [calls(background('researcher', 'SLOW')), calls(tasks('wait')), { text: 'Yes?' }],
    SLOW: [{ fault: 'stall' }],
  });
  const waiting = nextEvent(chat, 'tool.started', ({ name }) => name === 'tasks');
  void chat.send('LEAD');
  await waiting;
  expect(await chat.send('One more thing')).toMatchObject({ report: 'Yes?' });
  expect(requestsOf('LEAD')[2].newText).toBe('One more thing');
});

test('the user steers a child, even in its last reply, and the lead is told', async () => {
  const { run, chat, children, requestsOf, resultsOf } = await startTeam({
    LEAD: [calls(task('researcher', 'CHILD'))],
    CHILD: [() => chat.steer(children()[0].id, 'Look in lib too'), { text: 'Looked there.' }],
  });
  await run();
  expect(requestsOf('CHILD')[1].newText).toBe('Look in lib too');
  expect(resultsOf('LEAD')[0]).toMatch(/Looked there[\s\S]*The user told it: Look in lib too/);
  await expect(chat.steer(children()[0].id, 'Late')).rejects.toThrow('no longer at work');
});

test("a child's report waits for its own background tasks", async () => {
  const said = latch();
  const { run, resultsOf } = await startTeam(
    {
      LEAD: [calls(task('coder', 'CHILD'))],
      CHILD: [calls(background('researcher', 'DEEPER')), said.opening({ text: 'Waiting.' }), { text: 'Combined.' }],
      DEEPER: [said.before()],
    },
    { config: nesting },
  );
  await run();
  expect(resultsOf('LEAD')[0]).toMatch(/^Combined\./);
});

test('a lead that was ended for a loop is not started again by a result', async () => {
  const ended = latch();
  const { run, chat, requestsOf } = await startTeam(
    { LEAD: [calls(background('researcher', 'CHILD')), ...Array(5).fill(calls(read('f')))], CHILD: [ended.before()] },
    { files },
  );
  void nextEvent(chat, 'run.ended').then(ended.open);
  expect(await run()).toMatchObject({ outcome: 'loop' });
  await run('And now?');
  expect(requestsOf('LEAD').at(-1).newText).toMatch(/researcher completed[\s\S]*And now\?/);
});

describe('slots', () => {
  /** Has every request wait until the engine has nothing else to send, and gives the most that were open at once. */
  const watchLoad = ({ model, chat }) => {
    const { script } = model;
    const load = { now: 0, most: 0 };
    chat.log.subscribe(({ type }) => type === 'reply' && load.now--);
    model.script = (request) => {
      load.most = Math.max(load.most, ++load.now);
      return script(request);
    };
    return load;
  };

  test('a tree of depth two finishes under a limit of one request', async () => {
    const delegating = (name) => [calls(task('researcher', `${name} 1`), background('researcher', `${name} 2`))];
    const world = await startTeam(
      { LEAD: [calls(task('coder', 'LEFT'), task('coder', 'RIGHT'))], LEFT: delegating('L'), RIGHT: delegating('R') },
      { config: { ...nesting, concurrency: { anthropic: 1 } } },
    );
    const load = watchLoad(world);
    expect(await world.run()).toMatchObject({ outcome: 'completed' });
    expect(world.children().map(({ status }) => status)).toEqual(Array(6).fill('completed'));
    expect(load.most).toBe(1);
  });

  test.each([
    ['by default', {}, 5],
    ['for one model', { 'anthropic/claude-haiku-5-5': 2, default: 9 }, 2],
  ])('%s, the rest are pending, and are served in order', async (_how, concurrency, most) => {
    const go = latch();
    const names = Array.from({ length: 8 }, (_, index) => `CHILD-${index}`);
    const world = await startTeam(
      {
        LEAD: [calls(...names.map((name) => task('researcher', name)))],
        ...Object.fromEntries(names.map((name) => [name, [go.before()]])),
      },
      { config: { concurrency } },
    );
    const load = watchLoad(world);
    const finished = world.run();
    await expect.poll(() => load.now, { timeout: 30_000, interval: 5 }).toBe(most);
    expect(world.children().map(({ status }) => status)).toEqual(
      names.map((_, at) => (at < most ? 'running' : 'pending')),
    );
    await world.chat.stopAgent(world.children()[7].id);
    go.open();
    await finished;
    expect(load.most).toBe(most);
    const admitted = world.eventsOf('request.admitted').map(({ sessionId }) => sessionId);
    expect(admitted).toEqual(
      world
        .children()
        .slice(most, 7)
        .map(({ id }) => id),
    );
  });
});

describe('Stop', () => {
  test('ends every request, command, question and preview of the tree, and nothing starts again', async () => {
    const world = await startTeam(
      {
        LEAD: [calls(background('coder', 'CHILD'), background('coder', 'EDITS'), background('critic', 'TALKS'))],
        CHILD: [calls(task('worker', 'ASKS'), background('researcher', 'DEEPER'))],
        ASKS: [calls(bash('touch made'))],
        EDITS: [calls(edit('f', 'old', 'new'))],
        TALKS: [{ fault: 'stall' }],
        DEEPER: [{ fault: 'stall' }],
      },
      { files, attended: true, config: nesting },
    );
    const { chat, model, project, children, requestsOf } = world;
    const asked = Promise.all([world.nextApproval(), nextEvent(chat, 'preview.opened')]);
    await chat.send('LEAD');
    // A grandchild's question is in the chat's one queue, under its own name.
    expect(chat.log.state.session((await asked)[0].sessionId).agent).toBe('worker');
    await expect.poll(() => [...requestsOf('TALKS'), ...requestsOf('DEEPER')], { timeout: 30_000 }).toHaveLength(2);
    const requests = model.requests.length;

    await chat.stop();
    expect(await chat.finished()).toMatchObject({ outcome: 'cancelled' });
    expect(children().filter(({ status }) => status !== 'cancelled')).toEqual([]);
    expect([chat.busy, chat.log.state.approvals.size, chat.log.state.previews.open()]).toEqual([false, 0, []]);
    await expect.poll(() => model.open, { timeout: 30_000 }).toBe(0);
    expect([project.read('f'), project.exists('made')]).toEqual(['old\n', false]);

    await world.run('@researcher Something else');
    expect(model.requests).toHaveLength(requests + 1);
    await world.run('What happened?');
    expect(
      requestsOf('LEAD')
        .at(-1)
        .newText.match(/channel="task.completed"/g),
    ).toHaveLength(4);
  });
});

describe('@name', () => {
  test('the specialist answers with no request of the lead, remembers, and the lead hears of it later', async () => {
    const { run, requestsOf, children } = await startTeam({
      LEAD: [{ text: 'The cart is wrong.' }],
      WHERE: [{ text: 'In cart.js:3.' }, { text: 'Since May.' }],
    });
    await run();
    expect(await run(' @Researcher, WHERE is that?')).toMatchObject({ outcome: 'completed', report: 'In cart.js:3.' });
    await run('@researcher since when?');
    expect(children()).toHaveLength(1);
    expect(requestsOf('WHERE')[0].userText).toContain('The cart is wrong.');
    expect(requestsOf('LEAD')).toHaveLength(1);
    await run('Mend it');
    expect(requestsOf('LEAD')[1].newText).toMatch(
      /WHERE is that\?\n<tutti>The researcher [\s\S]*cart\.js:3[\s\S]*Mend it$/,
    );
  });

  test.each(['@types/node LEAD is old', '@nobody LEAD', 'LEAD asks @researcher'])(
    '"%s" is for the lead',
    async (text) => {
      const { run, children, requestsOf } = await startTeam({ LEAD: [] });
      await run(text);
      expect([children().length, requestsOf('LEAD').length]).toEqual([0, 1]);
    },
  );

  test("a coder's edit is previewed like any other", async () => {
    const { run, chat, project } = await startTeam(
      { MEND: [calls(edit('f', 'old', 'new'))] },
      { files, attended: true },
    );
    void nextEvent(chat, 'preview.opened').then(({ id }) => chat.review.accept(id, ALL));
    await run('@coder MEND f');
    expect(project.read('f')).toBe('new\n');
  });
});
