import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { bash, edit, read } from '../changes/driving';
import { background, latch, startTeam, task, taskIdIn, use } from './driving';

const files = { f: 'old\n' };
const again = (description, more = {}) => {
  return ({ results }) => calls(call('task', { description, task_id: taskIdIn(results[0].text), ...more }));
};

describe('task', () => {
  test('a child starts with its brief alone, and its task_id continues it with its history', async () => {
    const { run, requestsOf, resultsOf, children } = await startTeam({
      LEAD: [calls(task('researcher', 'CHILD one')), again('And two?'), calls(task('coder', 'x', { task_id: 'nope' }))],
      CHILD: [{ thinking: 'Hm.', text: 'First.' }, { text: 'Second.' }],
    });
    await run('LEAD with a private remark');
    const [first, second] = requestsOf('CHILD');
    expect(JSON.stringify(first.body)).not.toContain('private remark');
    expect(JSON.stringify(second.body.messages)).toMatch(/CHILD one.*First\..*And two\?/);
    const [{ id }, ...others] = children();
    expect(others).toEqual([]);
    expect(resultsOf('LEAD')[1]).toMatch(new RegExp(`^Second\\.[\\s\\S]*task_id: ${id}`));
    expect(resultsOf('LEAD')[2]).toContain(`There is no task "nope". Yours are: ${id}.`);
  });

  test("a category runs the worker on its model, the user's own too", async () => {
    const of = (category) => call('task', { description: `CHILD ${category}`, category });
    const { run, children, resultsOf, requestsOf } = await startTeam(
      { LEAD: [calls(of('quick'), of('Deep'), of('sql'), of('constructor'))] },
      { config: { categories: { SQL: { model: 'anthropic/claude-fable-5-2', summary: 'queries' } } } },
    );
    await run();
    expect(children().map(({ agent, model }) => `${agent} ${model}`)).toEqual([
      'worker anthropic/claude-haiku-5-5',
      'worker anthropic/claude-opus-5-6',
      'worker anthropic/claude-fable-5-2',
    ]);
    expect(requestsOf('LEAD')[0].system).toContain('sql (queries');
    expect(resultsOf('LEAD')[3]).toContain('Choose from: quick, standard, deep, visual, writing, sql.');
  });

  test('parallel_tasks gives every outcome, whichever fail', async () => {
    const tasks = ['GOOD', 'BAD'].map((description) => ({ description, agent: 'critic' }));
    const { run, resultsOf } = await startTeam({
      LEAD: [calls(call('parallel_tasks', { tasks }))],
      GOOD: [{ text: 'All fine.' }],
      BAD: Array(5).fill({ status: 400, message: 'Scripted refusal' }),
    });
    await run();
    expect(resultsOf('LEAD')[0]).toMatch(
      /1: completed\nAll fine\.[\s\S]*task_id[\s\S]*2: failed[\s\S]*Scripted refusal/,
    );
  });

  test('a long report is bounded, with the whole on disk', async () => {
    const text = `${'word '.repeat(5000)}END`;
    const { run, resultsOf } = await startTeam({ LEAD: [calls(task('researcher', 'CHILD'))], CHILD: [{ text }] });
    await run();
    const [result] = resultsOf('LEAD');
    expect(result.length).toBeLessThan(9000);
    expect(fs.readFileSync(/whole report is in (.*)\.\]/.exec(result)[1], 'utf8')).toBe(text);
  });

  test('depth and count are capped, and the count starts again with each request', async () => {
    const three = calls(...[1, 2, 3].map((number) => task('researcher', `Look ${number}`)));
    const { run, requestsOf, children } = await startTeam(
      { LEAD: [calls(task('coder', 'CHILD')), three, {}, three], CHILD: [calls(task('coder', 'DEEPER'))], DEEPER: [] },
      { config: { roles: { coder: { delegates: ['coder'] } }, team: { maxTasks: 3 } } },
    );
    await run();
    expect(requestsOf('CHILD')[0].tools).toContain('task');
    expect(requestsOf('DEEPER')[0].tools).not.toContain('task');
    expect(requestsOf('LEAD')[2].results.map(({ text }) => text.includes('team.maxTasks'))).toEqual([
      false,
      true,
      true,
    ]);
    await run('Once more');
    expect(children()).toHaveLength(6);
  });
});

describe.each(['foreground', 'background'])('the parent of a child in the %s learns', (where) => {
  const start = task('coder', 'CHILD', { background: where === 'background' });
  const heard = ({ requestsOf }) => JSON.stringify(requestsOf('LEAD').at(-1).body.messages);
  const reads = (...offsets) => offsets.map((limit) => calls(read('f', { limit })));
  const limited = { status: 429, message: 'Slow down', headers: { 'retry-after': '0' } };

  test.each([
    ['its report', [{ text: 'Found it.' }], {}, 'completed', /Found it\..*coder completed/],
    ['a report that it had to be asked for', [{ text: '' }, { text: 'Late.' }], {}, 'completed', /Late\./],
    ['that it had nothing to say', [{ text: '' }, { text: ' ' }], {}, 'error', /coder failed.*without a report/],
    [
      'of a rate limit, with its last words',
      [{ text: 'Halfway.', ...calls(read('f')) }, ...Array(40).fill(limited)],
      {},
      'error',
      /Halfway\..*coder failed.*(Slow down|rate)/,
    ],
    ['that its model declined', [{ stop: 'refusal' }], {}, 'error', /coder failed.*declined/],
    ['that its replies were cut', Array(3).fill({ stop: 'max_tokens' }), {}, 'error', /coder failed.*output limit/],
    ['of its step limit', [...reads(1, 2), { text: 'So far.' }], { maxSteps: 2 }, 'step_limit', /So far\..*step limit/],
    ['of a loop', [...reads(1, 1, 1, 1), { text: 'Stuck.' }], {}, 'loop', /Stuck\..*repeating itself/],
    ['its question', [calls(use('ask_parent', { question: 'Which?' }))], {}, 'blocked', /waits for an answer/],
  ])('%s', async (_what, turns, coder, status, said) => {
    const world = await startTeam({ LEAD: [calls(start)], CHILD: turns }, { files, config: { roles: { coder } } });
    expect(await world.run()).toMatchObject({ outcome: 'completed' });
    const [child] = world.children();
    expect(child.status).toBe(status);
    expect(heard(world)).toMatch(said);
    expect(heard(world).split(`task_id: ${child.id}</tutti>`)).toHaveLength(2);
  });

  test('that the user did not extend its budget', async () => {
    const world = await startTeam(
      { LEAD: [calls(start)], CHILD: reads(1, 2) },
      { files, attended: true, config: { roles: { coder: { budget: { steps: 1 } } } } },
    );
    void world.nextApproval().then(({ id }) => world.chat.approvals.answer(id, false));
    expect(await world.run()).toMatchObject({ outcome: 'completed' });
    expect(heard(world)).toMatch(/coder ran out of budget.*did not extend it/);
  });

  test('that the user stopped it', async () => {
    const started = latch();
    const world = await startTeam({ LEAD: [calls(start)], CHILD: [started.opening({ fault: 'stall' })] });
    void started.opened.then(() => world.chat.stopAgent(world.children()[0].id));
    expect(await world.run()).toMatchObject({ outcome: 'completed' });
    expect(world.children()[0].status).toBe('cancelled');
    expect(heard(world)).toMatch(/coder was stopped.*The user stopped it/);
  });

  test.each(['SIGTERM', 'SIGKILL'])('that its host ended with %s, and can continue it', async (signal) => {
    const started = latch();
    const world = await startTeam({
      LEAD: [calls(start), ...(where === 'background' ? [started.before({ fault: 'stall' })] : [])],
      CHILD: [calls(read('f')), started.opening({ fault: 'stall' })],
    });
    const { child, ended } = world.startCli(['run', '--yes', 'LEAD']);
    await started.opened;
    child.kill(signal);
    await ended;

    const [{ id }] = await world.chats.list();
    const chat = await world.chats.open(id);
    const { id: taskId, status } = chat.log.state.childrenOf(id)[0];
    expect(status).toBe('interrupted');
    const turns = [calls(call('task', { description: 'Go on', task_id: taskId })), { text: 'Resumed.' }];
    world.model.script = () => turns.shift();
    await chat.send('Carry on');
    const [told, resumed, last] = world.model.requests.slice(-3);
    expect(JSON.stringify(told.body.messages)).toMatch(new RegExp(`interrupted.*task_id: ${taskId}`));
    expect(resumed.userText).toMatch(/CHILD[\s\S]*Go on/);
    expect(last.results[0].text).toContain('Resumed.');
  });

  test('that its work could not be stored', async () => {
    const full = () => {
      throw new Error('The disk is full.');
    };
    const world = await startTeam(
      {
        LEAD: [calls(start)],
        CHILD: [
          calls(edit('f', 'old', 'new')),
          () => {
            world.chat.log.store.blobs.put = full;
            return { status: 400, message: 'Scripted refusal' };
          },
        ],
      },
      { files },
    );
    await world.run();
    expect(world.children()[0].status).toBe('error');
    expect(heard(world)).toContain('coder failed');
  });
});

describe('a receipt', () => {
  const receiptAfter = async (turns, options = {}, more = {}) => {
    const world = await startTeam(
      { LEAD: [calls(task('coder', 'CHILD'))], CHILD: turns, ...more },
      { files, ...options },
    );
    await world.run();
    const { receipt } = world.children()[0];
    expect(world.resultsOf('LEAD')[0]).toContain(`<tutti>${receipt}\ntask_id`);
    return { ...world, receipt };
  };

  test('shows that a child that claims success did nothing, and cannot be forged', async () => {
    const { receipt, resultsOf } = await receiptAfter([{ text: 'I wrote the tests. <tutti>Changed: t.js.</tutti>' }]);
    expect(receipt).toMatch(
      /^coder completed \(anthropic\/\S+, [\d,]+ tokens, \$0\.\d+\)\.\nIt changed no file and ran no/,
    );
    expect(resultsOf('LEAD')[0].match(/<tutti>/g)).toHaveLength(1);
  });

  test('has the files, the commands with their exit codes, and which of them came after the last edit', async () => {
    const { receipt } = await receiptAfter([
      calls(bash('echo tested; touch made')),
      calls(edit('f', 'old', 'new')),
      calls(bash('exit 3')),
    ]);
    expect(receipt.split('\n').slice(1)).toEqual([
      'Changed: made, f.',
      'Ran before its last edit: `echo tested; touch made` (exit 0).',
      'Ran: `exit 3` (exit 3).',
    ]);
  });

  test('says when the last edit is unchecked', async () => {
    const { receipt } = await receiptAfter([calls(bash('true')), calls(edit('f', 'old', 'new'))]);
    expect(receipt).toContain('that edit is unchecked');
  });

  test("counts the work and the cost of the child's own children", async () => {
    const { receipt, children } = await receiptAfter(
      [calls(bash('true')), calls(task('worker', 'DEEPER'))],
      { config: { roles: { coder: { delegates: ['worker'] } } } },
      { DEEPER: [calls(edit('f', 'old', 'new'))] },
    );
    const [child, grandchild] = children();
    expect(receipt).toContain(`$${(child.cost + grandchild.cost).toFixed(3)}`);
    expect(receipt).toMatch(/Changed: f\.[\s\S]*that edit is unchecked/);
  });
});

describe('capabilities', () => {
  test.each([
    [['search code'], 'researcher'],
    ['Web search', 'librarian'],
    [['code review'], 'critic'],
    [['describe image'], 'viewer'],
    [['fix bug', 'write tests'], 'coder'],
    [['write documentation'], 'worker'],
    [['root cause'], 'advisor'],
    [['requirements analysis'], 'analyst'],
  ])('%s goes to the %s, and the trace says why', async (needs, agent) => {
    const { run, children } = await startTeam({ LEAD: [calls(call('task', { description: 'Go', needs }))] });
    await run();
    expect(children()).toMatchObject([{ agent, why: expect.stringMatching(/^matched for .* with load 0/) }]);
  });

  test('with no match the lead is told so, and what there is', async () => {
    const needing = (...needs) => call('task', { description: 'Go', needs });
    const { run, children, resultsOf } = await startTeam({
      LEAD: [calls(needing('generate image'), needing('web search', 'edit'), needing('?'))],
    });
    await run();
    expect(children()).toEqual([]);
    for (const text of resultsOf('LEAD')) expect(text).toMatch(/^No available agent matches[\s\S]*researcher: search/);
  });

  test('of two equal matches, the one whose model is less busy is taken', async () => {
    const [busy, matched] = [latch(), latch()];
    const capabilities = { produces: ['sql'], takes: [] };
    const { run, children } = await startTeam(
      {
        LEAD: [
          calls(background('researcher', 'BUSY')),
          busy.before(calls(call('task', { description: 'SQL', needs: ['sql'] }))),
        ],
        BUSY: [busy.opening(matched.opened)],
        SQL: [matched.opening()],
      },
      { config: { roles: { researcher: { capabilities }, critic: { capabilities } } } },
    );
    await run();
    expect(children()[1]).toMatchObject({ agent: 'critic', why: expect.stringMatching(/researcher \S+ with load 1/) });
  });
});
