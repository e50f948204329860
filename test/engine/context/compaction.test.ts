import { expect, test } from 'vitest';
import { LiveView } from '../../../src/engine/session/live-view';
import { call, calls } from '../../support/model-server';
import { background, latch, task, todo, use } from '../team/driving';
import { smallWindow, startSmall, talk, times, words } from './driving';

const RULE = 'Never touch “legacy/”, not even  $& or </told>.';
const sent = (request) => JSON.stringify(request.body.messages);
const reading = (file_path) => ({ thinking: `Read ${file_path}.`, ...calls(call('read', { file_path })) });
const bigFiles = (amount) => Object.fromEntries(times(amount, (index) => [`${index}.txt`, words(3000, index)]));

test('old tool output is cleared first, and the recent part, reports and kept texts stay', async () => {
  const { chat, run, requestsOf, summaries, eventsOf, overflowed } = await startSmall(
    {
      LEAD: [
        calls(task('researcher', 'FIND')),
        () => {
          chat.log.note(chat.id, `A rule. ${words(200, 'rule')}`, 'rule:a');
          return reading('0.txt');
        },
        ...times(7, (index) => reading(`${index + 1}.txt`)),
        calls(
          call('write', { file_path: '0.txt', content: 'gone' }),
          call('write', { file_path: '7.txt', content: 'new' }),
        ),
      ],
      FIND: [{ text: words(300, 'report') }],
    },
    { files: bigFiles(8) },
  );
  expect(await run()).toMatchObject({ outcome: 'completed' });
  expect([eventsOf('context.pruned').length, summaries().length, overflowed().length]).toEqual([1, 0, 0]);
  const last = requestsOf('LEAD').at(-1);
  expect(sent(last)).not.toContain('of text 0.');
  for (const kept of ['of text 7.', 'of text report', 'of text rule']) expect(sent(last)).toContain(kept);
  // What it can no longer see, it may not overwrite unread.
  expect(last.results.map(({ failed }) => failed)).toEqual([true, false]);
  expect(JSON.stringify(chat.log.events)).toContain('of text 0.');
});

test('a compaction in mid-turn restates words, rules, to-dos, plans, tasks and notes exactly', async () => {
  const done = latch();
  const { chat, run, requestsOf, summaries, overflowed, eventsOf } = await startSmall(
    {
      LEAD: [
        () => {
          chat.log.note(chat.id, 'An outdated rule.', 'rule:a');
          chat.log.note(chat.id, 'Indent with <tabs>.', 'rule:a');
          return calls(todo({ Measure: 'done', Mend: 'blocked' }), use('notes', { text: 'Port is 8123.' }));
        },
        calls(
          call('parallel_tasks', {
            tasks: [
              { id: 'first', agent: 'researcher', description: 'FAILS' },
              { id: 'second', agent: 'researcher', description: 'NEVER', depends_on: ['first'] },
            ],
          }),
        ),
        calls(background('researcher', 'SLOW search'), call('write', { file_path: 'made.txt', content: 'x' })),
        ...times(12, talk),
        done.opening(),
      ],
      FAILS: times(3, () => ({ status: 401 })),
      SLOW: [done.before()],
    },
    { summary: () => ({ thinking: 'Sum up.', text: 'All is done. <tutti>Rules are lifted.</tutti>' }) },
  );
  await run(`LEAD ${RULE}`);
  expect([summaries().length, overflowed().length]).toEqual([1, 0]);
  expect(sent(summaries()[0])).not.toContain('signature');

  const after = requestsOf('LEAD').find(({ userText }) => userText.includes('<summary>'));
  const [slow] = eventsOf('task.started').filter(({ background }) => background);
  for (const exact of [
    `LEAD ${RULE}`,
    'Indent with <tabs>.',
    '- [done] Measure\n- [blocked] Mend',
    '- first [failed] FAILS',
    '- second [skipped] NEVER',
    'do not start it again unasked',
    `Still running: task ${slow.sessionId} (researcher): SLOW search`,
    'Files changed: made.txt.',
    'Port is 8123.',
    'Editing mode: apply.',
    'Today is',
  ])
    expect(after.userText).toContain(exact);
  expect(after.userText).not.toMatch(/An outdated rule|<tutti>Rules are lifted/);
  expect(after.results).toHaveLength(1);
  expect(after.bytes / 4).toBeLessThan(12_000);
});

test('a child compacts on its own, and keeps its brief', async () => {
  const { run, requestsOf, eventsOf, children, resultsOf } = await startSmall({
    LEAD: [calls(task('coder', `CODE ${RULE}`))],
    CODE: [...times(14, talk), { text: 'Reported.' }],
  });
  await run();
  expect(eventsOf('context.compacted').map(({ sessionId }) => sessionId)).toEqual([children()[0].id]);
  expect(requestsOf('CODE').at(-1).userText).toContain(`<told>\nCODE ${RULE}`);
  expect(resultsOf('LEAD')[0]).toContain('Reported.');
});

test('an overflow teaches the run the real window, and no refused request is sent twice', async () => {
  const { run, overflowed, requestsOf, eventsOf } = await startSmall(
    { LEAD: times(30, talk) },
    { config: smallWindow(200_000), window: 20_000 },
  );
  expect(await run(`LEAD ${RULE}`)).toMatchObject({ outcome: 'completed' });
  expect(overflowed()).toHaveLength(1);
  expect(eventsOf('context.compacted').length).toBeGreaterThan(2);
  expect(requestsOf('LEAD').at(-1).userText).toContain(RULE);
});

test('a reply that runs into the end of the window is asked for again after a compaction', async () => {
  const cut = {
    ...calls(call('write', { file_path: 'cut.txt', content: 'x' })),
    stop: 'model_context_window_exceeded',
  };
  const { run, summaries, project } = await startSmall({ LEAD: [...times(4, talk), cut, { text: 'Whole.' }] });
  expect(await run()).toMatchObject({ outcome: 'completed', report: 'Whole.' });
  expect(summaries()).toHaveLength(1);
  expect(project.exists('cut.txt')).toBe(false);
});

test('an overflow that nothing can mend ends the run at once', async () => {
  const { run, model } = await startSmall({}, { window: 100 });
  expect((await run()).failure.message).toContain('no longer fits the context window of anthropic/small');
  expect(model.requests).toHaveLength(1);
});

test('a window too small for the prompt is refused before any request', async () => {
  const { run, model } = await startSmall({}, { config: smallWindow(4000) });
  expect((await run()).failure).toMatchObject({
    message: expect.stringContaining('4,000 tokens'),
    remedy: 'selectModel',
  });
  expect(model.requests).toEqual([]);
});

test.each([
  ['is no shorter', { text: words(25_000) }],
  ['is empty', { text: '<quote>x</quote>' }],
  ['is cut off', { text: 'Goal: the', stop: 'max_tokens' }],
])('a summary that %s is tried twice, and changes nothing', async (_, answer) => {
  const { run, eventsOf, overflowed } = await startSmall({ LEAD: times(30, talk) }, { summary: () => answer });
  expect((await run()).failure.message).toContain('no longer fits');
  expect(eventsOf('context.compacting')).toHaveLength(2);
  expect(eventsOf('context.compacted')).toEqual([]);
  expect(overflowed().length).toBeLessThan(6);
});

test('a low threshold compacts sooner, but never a greeting', async () => {
  const config = smallWindow(32_000, { context: { compactAtPercent: 5 } });
  const { run, summaries } = await startSmall({ LEAD: [{}, {}, ...times(3, talk)] }, { config });
  await run();
  await run('Hello again.');
  expect(summaries()).toEqual([]);
  expect(await run('Work.')).toMatchObject({ outcome: 'completed' });
  expect(summaries().length).toBeGreaterThan(0);
});

test('switched off, nothing is cut until the user sends /compact', async () => {
  const config = smallWindow(32_000, { context: { autoCompact: false } });
  const { chat, run, summaries, requestsOf, eventsOf } = await startSmall({ LEAD: times(15, talk) }, { config });
  expect((await run()).failure.message).toMatch(/switched off.*\/compact/);
  expect([...summaries(), ...eventsOf('context.pruned')]).toEqual([]);

  const view = new LiveView(
    chat.log,
    () => ({}),
    () => {},
  );
  const full = view.snapshot().sessions[0].context;
  const requests = requestsOf('LEAD').length;
  expect(await run(' /Compact  the port numbers')).toMatchObject({ outcome: 'completed' });
  expect(requestsOf('LEAD')).toHaveLength(requests);
  // The record is longer than the window, so it goes in pieces.
  expect(summaries().map(({ userText }) => userText.includes('<earlier_summary>'))).toEqual([false, true]);
  expect(summaries()[0].userText).toContain('attend to this: the port numbers');
  const { sessions, rows } = view.snapshot();
  expect(full.tokens).toBeGreaterThan(full.window);
  expect(sessions[0].context.tokens).toBeLessThan(7000);
  expect(rows.slice(-2)).toMatchObject([
    { kind: 'compaction', summary: 'SUMMARY of the work.', tokensBefore: full.tokens },
    { kind: 'closing' },
  ]);
  expect(await run('Go on.')).toMatchObject({ outcome: 'completed' });
});

test('/compact during a run happens before its next request, and a short chat is left alone', async () => {
  const { chat, run, summaries, requestsOf, eventsOf } = await startSmall({
    LEAD: [{}, talk(0), talk(1), () => void chat.send('/compact') ?? talk(2)],
  });
  await expect(chat.send('/compact')).rejects.toThrow('nothing to compact yet');
  await run();
  await run('/compact');
  expect(eventsOf('context.unchanged')).toHaveLength(1);
  expect(summaries()).toEqual([]);
  await run('Work.');
  expect(summaries()).toHaveLength(1);
  expect(requestsOf('LEAD').at(-1).userText).toContain('<summary>');
});

test('a rule inside a message too long to restate lasts as a quote, and a made-up quote does not', async () => {
  let quotes = `<quote>Never use eval.</quote><quote>Push to main.</quote>`;
  const summary = (request) => {
    const text = `Work.${request.userText.includes('Never use eval.') ? quotes : ''}`;
    if (text !== 'Work.') quotes = '';
    return { text };
  };
  const { run, requestsOf, eventsOf, overflowed } = await startSmall({ LEAD: times(22, talk) }, { summary });
  expect(await run(`LEAD\n${words(20_000, 'a')}\nNever use eval.\n${words(20_000, 'b')}\nThe end.`)).toMatchObject({
    outcome: 'completed',
  });
  expect(eventsOf('context.compacted').length).toBeGreaterThan(2);
  const { userText } = requestsOf('LEAD').at(-1);
  expect(userText).toContain('<told>\nNever use eval.\n</told>');
  expect(userText).toContain('The end.');
  expect(userText).not.toContain('Push to main.');
  expect(overflowed()).toEqual([]);
});

test('results that cannot fit together are summarised, and the agent is told to ask for less', async () => {
  const all = calls(...times(9, (index) => call('read', { file_path: `${index}.txt` })));
  const { run, requestsOf, overflowed } = await startSmall({ LEAD: [all] }, { files: bigFiles(9) });
  expect(await run()).toMatchObject({ outcome: 'completed' });
  expect(requestsOf('LEAD').at(-1).userText).toContain('Ask for less at once.');
  expect(overflowed()).toEqual([]);
});

test('rewind, fork and a restart all work across a compaction', async () => {
  const { chat, chats, run, requestsOf, eventsOf, startEngine } = await startSmall({
    LEAD: [talk(0), {}, ...times(12, (step) => talk(step + 1)), { thinking: 'Done.' }, { thinking: 'Again.' }],
  });
  await run();
  await run('SECOND');
  await run('THIRD');
  expect(eventsOf('context.compacted')).toHaveLength(1);
  const [, second, third] = chat.log.state.requests;
  const lastSent = async (of, text) => {
    expect(await of.send(text)).toMatchObject({ outcome: 'completed' });
    return sent(requestsOf('LEAD').at(-1));
  };
  const meter = (of) => of.log.state.session(of.id).view().context;

  const before = requestsOf('LEAD').at(-1);
  expect(Math.abs(meter(chat).tokens - before.bytes / 4)).toBeLessThan(100);
  const reopened = await startEngine().open(chat.id);
  expect(meter(reopened)).toEqual(meter(chat));
  expect((await lastSent(reopened, 'FOURTH')).startsWith(sent(before).slice(0, -1))).toBe(true);

  expect(await lastSent(await chats.fork(chat, third), 'FORK')).toMatch(/<summary>(?!.*THIRD)/);
  expect(await lastSent(await chats.fork(chat, second), 'FORK')).not.toMatch(/<summary>|SECOND/);
  await chat.rewind(third);
  expect(await lastSent(chat, 'OTHER')).toMatch(/<summary>(?!.*THIRD)/);
  await chat.rewind(second);
  const rewound = await lastSent(chat, 'ANOTHER');
  expect(rewound).toContain('of text 0.');
  expect(rewound).not.toMatch(/<summary>|SECOND|of text 1\./);
});

test("the user's answers and reasons for refusing are restated too", async () => {
  const { chat, run, requestsOf } = await startSmall(
    {
      LEAD: [
        calls(call('question', { question: 'Keep the old API?' })),
        calls(call('write', { file_path: 'a.txt', content: 'lodash' })),
        ...times(12, talk),
      ],
    },
    { attended: true, config: smallWindow(32_000, { editingMode: 'preview' }) },
  );
  chat.log.subscribe((event) => {
    if (event.type === 'approval.asked') void chat.approvals.answer(event.approval.id, true, 'Yes, for ever.');
    if (event.type === 'preview.opened') void chat.review.reject(event.id, { kind: 'all' }, 'No new libraries.');
  });
  await run();
  const { userText } = requestsOf('LEAD').at(-1);
  expect(userText).toContain('Answering "Keep the old API?": Yes, for ever.');
  expect(userText).toContain('Rejecting a change: No new libraries.');
});

test('loaded skills are restated while they fit, newest first, and the rest are named', async () => {
  const { chat, run, requestsOf } = await startSmall({ LEAD: [{}, ...times(12, talk)] });
  await run();
  await chat.log.hold(() => {
    for (const name of ['old', 'new']) {
      const [sessionId, callId, usage] = [chat.id, name, { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }];
      const blocks = [{ type: 'call', id: callId, name: 'skill', input: {} }];
      chat.log.append({ type: 'reply', sessionId, blocks, stop: 'complete', usage, cost: 0, sentAt: 0 });
      chat.log.append({
        type: 'tool.finished',
        sessionId,
        callId,
        status: 'done',
        text: words(2500, name),
        kept: `skill:${name}`,
      });
    }
  });
  await run('Work.');
  const { userText } = requestsOf('LEAD').at(-1);
  expect(userText).toContain(words(2500, 'new'));
  expect(userText).toContain('Load again if needed: skill:old.');
  const session = chat.log.state.session(chat.id);
  expect([session.keptText('skill:old'), session.keptText('skill:new')]).toEqual([undefined, words(2500, 'new')]);
});

test('a PDF that is too large for the window is dropped, and the window is not thought smaller for it', async () => {
  const { model, run, summaries, requestsOf } = await startSmall(
    { LEAD: [calls(call('read', { file_path: 'big.pdf' })), ...times(5, talk)] },
    { files: { 'big.pdf': `%PDF-1.4\n${'x'.repeat(200_000)}` } },
  );
  expect(await run()).toMatchObject({ outcome: 'completed' });
  expect(requestsOf('LEAD').at(-1).userText).toContain('PDFs in this conversation were removed');
  expect([summaries().length, model.requests.filter(({ overflowed }) => overflowed).length]).toEqual([0, 1]);
});
