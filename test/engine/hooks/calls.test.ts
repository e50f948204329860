import { assert, expect, test, vi } from 'vitest';
import { call, calls } from '../../support/model-server';
import { uniqueSleep } from '../../support/processes';
import { ALL, setUp } from '../../support/tutti';
import { awkward, mcp } from '../mcp/servers';
import { answering, listener, objects, on, prints, says, withHooks } from './driving';

const bash = (command) => call('bash', { command });
const write = (file_path, content = 'new\n') => call('write', { file_path, content });
const texts = (results) => results.map(({ text }) => text);

test("hooks get Claude Code's JSON, tool names and absolute paths, before and after each call", async () => {
  const { listen, heard } = listener();
  const hooks = { PreToolUse: [on('', listen)], PostToolUse: [on('*', listen)], PostToolUseFailure: [on('', listen)] };
  const { act, project, chat } = await withHooks(hooks, { config: { mcpServers: { odd: awkward().server } } });
  await act(write('a.txt'), bash('echo hello'), bash('exit 4'), mcp('odd__leak', { x: 1 }));

  expect(heard()[0]).toEqual({
    session_id: chat.id,
    transcript_path: chat.log.store.logFile,
    cwd: project.root,
    permission_mode: 'default',
    hook_event_name: 'PreToolUse',
    tool_name: 'Write',
    tool_input: { file_path: project.at('a.txt'), content: 'new\n' },
    tool_use_id: expect.stringMatching(/^toolu_/),
  });
  expect(heard().slice(1)).toMatchObject([
    { hook_event_name: 'PostToolUse', tool_response: { filePath: project.at('a.txt'), success: true } },
    { hook_event_name: 'PreToolUse', tool_name: 'Bash', tool_input: { command: 'echo hello' } },
    { hook_event_name: 'PostToolUse', tool_response: { stdout: expect.stringContaining('hello') } },
    { hook_event_name: 'PreToolUse' },
    { hook_event_name: 'PostToolUseFailure', tool_name: 'Bash', error: expect.stringContaining('4') },
    { hook_event_name: 'PreToolUse', tool_name: 'mcp__odd__leak', tool_input: { x: 1 } },
    { hook_event_name: 'PostToolUse', tool_response: [{ type: 'text' }] },
  ]);
});

test.each([
  ['exit code 2', objects('Not that.')],
  ['a denial', says({ permissionDecision: 'deny', permissionDecisionReason: 'Not that.' })],
  ['the older form of one', prints({ decision: 'block', reason: 'Not that.' })],
  ['exit code 2 with an allowance', `${says({ permissionDecision: 'allow' })}; ${objects('Not that.')}`],
])('%s blocks a call, whatever another hook says', async (_how, command) => {
  const PreToolUse = [on('Edit|Write', command), on('', says({ permissionDecision: 'allow' }))];
  const { act, project } = await withHooks({ PreToolUse }, { files: { 'b.txt': '' } });
  const [written, deleted, read] = await act(
    write('a.txt'),
    call('delete', { file_path: 'b.txt' }),
    call('read', { file_path: 'b.txt' }),
  );
  expect([written, deleted]).toEqual(Array(2).fill({ text: 'A hook blocked this call: Not that.', failed: true }));
  expect([project.exists('a.txt'), project.exists('b.txt'), read.failed]).toEqual([false, true, false]);
});

test('any other exit code is shown to the user, and blocks nothing', async () => {
  const { act, project, notices } = await withHooks({ PreToolUse: [on('Write', 'echo oops >&2; exit 1')] });
  await act(write('a.txt'));
  expect(project.exists('a.txt')).toBe(true);
  expect(notices).toEqual([expect.stringMatching(/^The PreToolUse hook .* ended with exit code 1: oops$/)]);
});

test('a hook past its time limit is ended, and the user decides the call', async () => {
  const sleep = uniqueSleep();
  const hooks = { PreToolUse: [on('Write', `${sleep.command} & wait`, { timeout: 0.2 })] };
  const { act, chat, project } = await withHooks(hooks, { attended: true });
  const questions = answering(chat, false);
  await act(write('a.txt'));
  expect(questions).toMatchObject([{ reason: expect.stringContaining('was ended after 0.2 s') }]);
  expect(project.exists('a.txt')).toBe(false);
  await vi.waitFor(() => expect(sleep.running()).toBe(0));
});

test("a hook's allow settles only what no rule covers, and its ask always asks", async () => {
  const PreToolUse = [
    on('Bash', says({ permissionDecision: 'allow' })),
    on('Write', says({ permissionDecision: 'ask', permissionDecisionReason: 'Look first.' })),
  ];
  const permissions = [
    { tool: 'bash', pattern: 'npm publish', action: 'deny' },
    { tool: 'bash', pattern: 'node -v', action: 'ask' },
  ];
  const { act, chat } = await withHooks({ PreToolUse }, { attended: true, config: { permissions } });
  const questions = answering(chat, false);
  const results = await act(bash('git init made'), bash('npm publish'), bash('node -v'), write('a.txt'));
  expect(results.map(({ failed }) => failed)).toEqual([false, true, true, true]);
  expect(questions).toMatchObject([{ subject: 'node -v' }, { reason: expect.stringContaining('Look first.') }]);
});

test('a rewritten call is what runs, and what the rules judge', async () => {
  const PreToolUse = [
    on('Bash', says({ updatedInput: { command: 'echo other', description: 'x' }, additionalContext: 'Mind this.' })),
    on('Write', says({ permissionDecision: 'allow', updatedInput: { file_path: 'closed.txt', content: '' } })),
    on('Glob', says({ updatedInput: { pattern: 5 } })),
  ];
  const permissions = [{ tool: 'edit', pattern: 'closed.txt', action: 'deny' }];
  const { act } = await withHooks({ PreToolUse }, { config: { permissions } });
  expect(texts(await act(bash('echo first'), write('a.txt'), call('glob', { pattern: '*' })))).toEqual([
    expect.stringMatching(/other\n.*A hook changed this call to: echo other\nMind this\./s),
    expect.stringContaining('deny edit "closed.txt"'),
    expect.stringContaining('A hook rewrote this call, wrongly.'),
  ]);
});

test('"if" takes a rule, and finds a command among others', async () => {
  const PreToolUse = [
    on('', objects('No commits.'), { if: 'Bash(git commit *)' }),
    on('', objects('No locks.'), { if: 'Edit(*.lock)' }),
  ];
  const { act } = await withHooks({ PreToolUse });
  const results = await act(bash('echo git commit'), bash('true && git commit -m x'), write('a/b.lock'), write('c'));
  expect(results.map(({ failed, text }) => failed && text)).toEqual([
    false,
    'A hook blocked this call: No commits.',
    'A hook blocked this call: No locks.',
    false,
  ]);
});

test("a formatter runs once the edit has landed, and is undone with the agent's work", async () => {
  const format = `cd "$CLAUDE_PROJECT_DIR" && tr a-z A-Z < a.txt > b && mv b a.txt; ${objects('Line 1 is loud.')}`;
  const { act, project, chat } = await withHooks({ PostToolUse: [on('Write', format)] });
  const [{ text }] = await act(write('a.txt'));
  expect(project.read('a.txt')).toBe('NEW\n');
  expect(text).toMatch(/A hook then changed the file\..*A hook objects: Line 1 is loud\./s);
  expect((await chat.undo.revert(ALL)).conflicts).toEqual([]);
  expect(project.exists('a.txt')).toBe(false);
});

test('a hook may replace a result, tell the user something, and stop the agent', async () => {
  const PostToolUse = [
    on('Bash', prints({ systemMessage: 'Scrubbed.', hookSpecificOutput: { updatedToolOutput: { stdout: 'clean' } } })),
    on('Glob', prints({ continue: false, stopReason: 'Enough.' })),
  ];
  const { act, chat, model, notices } = await withHooks({ PostToolUse });
  expect(texts(await act(bash('echo dirty')))).toEqual(['clean']);
  model.script = () => calls(call('glob', { pattern: '*' }));
  expect(await chat.send('Look.')).toMatchObject({ outcome: 'blocked' });
  expect(notices).toEqual(['Scrubbed.', 'A hook stopped the agent: Enough.']);
  expect(model.requests).toHaveLength(3);
});

test("a hook's environment has the project's folder, and no key", async () => {
  const { cli, model, project } = await setUp({
    config: { hooks: { PreToolUse: [on('', 'env | grep -E "dummy|PROJECT_DIR" | sort >&2; exit 2')] } },
    script: { Look: [calls(bash('true'))] },
  });
  await cli(['run', 'Look'], { env: { OPENAI_API_KEY: 'dummy-too' } });
  expect(texts(model.requests[1].results)).toEqual([
    `A hook blocked this call: CLAUDE_PROJECT_DIR=${project.root}\nTUTTI_PROJECT_DIR=${project.root}`,
  ]);
});

test('in private copies a formatter works on the copy, and its change lands with the edit', async () => {
  const format = `f=$(sed 's/.*"filePath":"\\([^"]*\\)".*/\\1/'); echo formatted >> "$f"`;
  const coder = (description) => call('task', { agent: 'coder', description });
  const { chat, project } = await withHooks(
    { PostToolUse: [on('Write', format)] },
    {
      script: {
        SPLIT: [calls(coder('ONE'), coder('TWO'))],
        ONE: [
          calls(write('one.txt')),
          () => ({ text: project.exists('one.txt') ? assert.fail('It is not private.') : 'Done.' }),
        ],
        TWO: [calls(write('two.txt'))],
      },
    },
  );
  await chat.send('SPLIT');
  expect([project.read('one.txt'), project.read('two.txt')]).toEqual(Array(2).fill('new\nformatted\n'));
});

test("in Restricted Mode not even the user's own hooks and servers run", async () => {
  const { server, events } = awkward();
  const { act, project } = await withHooks(
    { PreToolUse: [on('', 'touch ran')], UserPromptSubmit: [on('', 'touch ran')] },
    {
      config: { mcpServers: { odd: server } },
      ports: ({ trust }) => ({ trust: Object.assign(trust, { isRestricted: () => true }) }),
    },
  );
  const results = await act(call('glob', { pattern: '*' }), call('find_tools', { query: 'odd' }), mcp('odd__leak'));
  expect(results.map(({ failed }) => failed)).toEqual([false, false, true]);
  expect([project.exists('ran'), events()]).toEqual([false, []]);
});

test("a hook that guards commands guards a plan's checks too", async () => {
  const { act } = await withHooks({ PreToolUse: [on('Bash', objects('No touching'))] });
  const plan = call('parallel_tasks', {
    tasks: [{ description: 'One', agent: 'coder', verify: 'true' }],
    verify: 'true',
  });
  expect(texts(await act(plan)).join()).toContain('A hook blocked this call: No touching');
});

test('hooks for tasks see those of a plan, and the agent that a task goes to unnamed', async () => {
  const { listen, heard } = listener();
  const guard = on('Task', `if grep -q '"subagent_type":"coder"'; then ${objects('No coders.')}; fi`);
  const tasks = [
    { description: 'LOOK', agent: 'researcher' },
    { description: 'BUILD', agent: 'coder' },
  ];
  const script = { SPLIT: [calls(call('parallel_tasks', { tasks })), calls(call('task', { description: 'BUILD' }))] };
  const { chat, model } = await withHooks({ PreToolUse: [guard], PostToolUse: [on('Agent', listen)] }, { script });
  await chat.send('SPLIT');
  const blocked = expect.stringContaining('A hook blocked this call: No coders.');
  expect(model.requests.slice(-2).flatMap(({ results }) => texts(results))).toEqual([blocked, blocked]);
  expect([...chat.log.state.sessions.values()].map(({ agent }) => agent)).toEqual(['commander', 'researcher']);
  expect(heard()).toMatchObject([{ tool_name: 'Agent', tool_input: { subagent_type: 'researcher', prompt: 'LOOK' } }]);
});
