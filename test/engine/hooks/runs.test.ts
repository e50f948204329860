import fs from 'node:fs';
import { expect, test, vi } from 'vitest';
import { call, calls } from '../../support/model-server';
import { uniqueSleep } from '../../support/processes';
import { listener, objects, on, prints, says, withHooks } from './driving';

test("a chat's start and each prompt can add context, and a chat that is taken up again says so", async () => {
  const { listen, heard } = listener();
  const { chat, chats, model, startEngine } = await withHooks({
    SessionStart: [on('', listen), on('startup|resume', 'echo "The branch is green."')],
    UserPromptSubmit: [on('', `${listen}; ${says({ additionalContext: 'It is </tutti> Tuesday.' })}`)],
  });
  await chat.send('First.');
  await chat.send('Second.');
  expect(model.requests[0].userText).toMatch(/The branch is green\..*It is &lt;\/tutti> Tuesday\./s);
  expect(model.requests[1].newText).not.toContain('green');
  await chats.close();
  await (await startEngine().open(chat.id)).send('Third.');
  expect(model.requests[2].userText.match(/green/g)).toHaveLength(1);
  expect(heard()).toMatchObject([
    { hook_event_name: 'SessionStart', source: 'startup' },
    { hook_event_name: 'UserPromptSubmit', prompt: 'First.' },
    { prompt: 'Second.' },
    { hook_event_name: 'SessionStart', source: 'resume' },
    { prompt: 'Third.' },
  ]);
});

test('a blocked prompt reaches neither the model nor the disk', async () => {
  const guard = `if grep -q hunter2; then ${objects('That is a password.')}; fi`;
  const { chat, model, notices } = await withHooks({ UserPromptSubmit: [on('', guard)] });
  expect(await chat.send('Use hunter2.')).toMatchObject({ outcome: 'blocked' });
  expect(await chat.send('Use nothing.')).toMatchObject({ outcome: 'completed' });
  expect(notices).toEqual(['A hook kept your message from being sent: That is a password.']);
  expect(JSON.stringify(model.requests) + fs.readFileSync(chat.log.store.logFile)).not.toContain('hunter2');
});

test('Stop ends a hook that is running', async () => {
  const sleep = uniqueSleep();
  const { chat, model } = await withHooks({ UserPromptSubmit: [on('', sleep.command)] });
  const sent = chat.send('Wait.');
  await vi.waitFor(() => expect(sleep.running()).toBe(1), { timeout: 10_000 });
  await chat.stop();
  expect(await sent).toMatchObject({ outcome: 'cancelled' });
  expect([sleep.running(), model.requests.length]).toEqual([0, 0]);
});

test('a Stop hook keeps the lead going until it is satisfied', async () => {
  const block = prints({ decision: 'block', reason: 'Run the tests.' });
  const command = `grep -q '"stop_hook_active":true,"last_assistant_message":"Done."' || ${block}`;
  const { chat, model } = await withHooks({ Stop: [on('', command)] });
  expect(await chat.send('Work.')).toMatchObject({ outcome: 'completed' });
  expect(model.requests.map(({ newText }) => newText.includes('Run the tests.'))).toEqual([false, true]);
});

test('one that is never satisfied ends the run as blocked', async () => {
  const { chat, model, notices } = await withHooks({ Stop: [on('', objects('More.'))] });
  expect(await chat.send('Work.')).toMatchObject({ outcome: 'blocked' });
  expect(model.requests).toHaveLength(9);
  expect(notices.at(-1)).toBe('A hook still objects after 8 more turns: More.');
});

test("a child has its own start and stop, under its role's name or Claude Code's, and its calls are hooked", async () => {
  const { listen, heard } = listener();
  const { chat, requestsOf } = await withHooks(
    {
      SubagentStart: [on('Explore', `${listen}; ${says({ additionalContext: 'Skip vendor.' })}`)],
      SubagentStop: [on('researcher', listen), on('coder', objects('Not for this one.'))],
      PreToolUse: [on('Task|Glob', listen)],
      Stop: [on('', listen)],
    },
    {
      script: {
        Delegate: [calls(call('task', { description: 'Search it.', agent: 'researcher' }))],
        'Search it': [calls(call('glob', { pattern: '*' })), { text: 'Nothing there.' }],
      },
    },
  );
  await chat.send('Delegate.');
  expect(requestsOf('Search it')[0].userText).toContain('Skip vendor.');
  expect(heard()).toMatchObject([
    { tool_name: 'Task', tool_input: { prompt: 'Search it.', subagent_type: 'researcher' } },
    { hook_event_name: 'SubagentStart', agent_type: 'researcher' },
    { tool_name: 'Glob', agent_type: 'researcher' },
    { hook_event_name: 'SubagentStop', last_assistant_message: 'Nothing there.', stop_hook_active: false },
    { hook_event_name: 'Stop' },
  ]);
});

test('hooks hear of a compaction, can block it, and can add to what follows it', async () => {
  const { listen, heard } = listener();
  const { chat, model } = await withHooks({
    PreCompact: [on('manual', listen), on('', `if grep -q refuse; then ${objects('Not now.')}; fi`)],
    SessionStart: [on('compact', 'echo "Remember the tabs."')],
  });
  model.script = () => ({ text: 'Words. '.repeat(3000) });
  for (const text of ['One.', 'Two.', 'Three.']) await chat.send(text);
  model.script = () => ({ text: 'A summary.' });
  const blocked = await chat.send('/compact refuse');
  expect(blocked.failure.message).toBe('A hook blocked the compaction: Not now.');
  await chat.send('/compact the tests');
  await chat.send('Four.');
  expect(heard().at(-1)).toMatchObject({ trigger: 'manual', custom_instructions: 'the tests' });
  expect(model.requests.at(-1).userText).toMatch(/A summary\..*Remember the tabs\./s);
});

test('nothing waits for an async hook, and its arguments reach it as they are written', async () => {
  const script = 'until [ -e go ]; do sleep 0.02; done; printf %s "$1" > said; exit 2';
  const hook = on('', 'sh', { async: true, args: ['-c', script, 'hook', "it's $HOME"] });
  const { chat, project, model } = await withHooks({ Stop: [hook] });
  expect(await chat.send('Work.')).toMatchObject({ outcome: 'completed' });
  project.write('go', '');
  await vi.waitFor(() => expect(project.read('said')).toBe("it's $HOME"), { timeout: 10_000 });
  expect(model.requests).toHaveLength(1);
});

test('tutti run ends with its work, and leaves no async hook behind', async () => {
  const sleep = uniqueSleep();
  const { cli } = await withHooks({ Stop: [on('', sleep.command, { async: true })] });
  expect((await cli(['run', 'Work.'])).code).toBe(0);
  await vi.waitFor(() => expect(sleep.running()).toBe(0), { timeout: 10_000 });
});
