import { expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { markdown } from '../../support/setup-files';
import { setUp, startChat } from '../../support/tutti';

const task = (input) => calls(call('task', { description: 'Child', ...input }));

test('an agent in a file is listed, and runs with its own prompt, tools and model', async () => {
  const { chat, requestsOf } = await startChat({
    files: {
      '.claude/agents/file-name.md': markdown(
        'name: Auditor\ndescription: Use when: money moves\ntools: Read, Grep\nmodel: haiku',
        'You count coins.',
      ),
    },
    script: { Lead: [task({ agent: 'file-name' })], Child: [calls(call('write', { file_path: 'a', content: '' }))] },
  });
  await chat.send('Lead');
  expect(requestsOf('Lead')[0].userText).toContain('- auditor (read-only): Use when: money moves');
  const [first, second] = requestsOf('Child');
  expect(first.system).toContain('You count coins.');
  expect(first.body.model).toContain('haiku');
  expect(first.tools).toEqual(['read', 'grep', 'find_tools', 'use_tool']);
  expect(second.results).toMatchObject([{ failed: true }]);
});

test("an agent takes the chat's model unless it or the settings name one", async () => {
  const files = {
    '.claude/agents/plain.md': markdown('model: inherit'),
    '.claude/agents/tuned.md': markdown('model: opus'),
    '.opencode/agent/far.md': markdown('model: elsewhere/big-sonnet'),
  };
  const { chat, act, model } = await startChat({ files, config: { roles: { tuned: { category: 'quick' } } } });
  await chat.configure({ model: 'anthropic/claude-opus-5-5' });
  const modelOf = async (name) => {
    await act(call('task', { description: 'Child', agent: name }));
    return model.requests.at(-2).body.model;
  };
  expect(await modelOf('plain')).toBe('claude-opus-5-5');
  expect(await modelOf('tuned')).toContain('haiku');
  expect(await modelOf('far')).toContain('sonnet');
});

test('a pattern in tools closes the rest of that tool, even when everything is approved', async () => {
  const bash = (command) => call('bash', { command });
  const { chat, requestsOf, project } = await startChat({
    files: { '.claude/agents/maker.md': markdown('tools: Read Bash(mkdir:*)') },
    script: { Lead: [task({ agent: 'maker' })], Child: [calls(bash('mkdir made'), bash('touch other'))] },
  });
  await chat.send('Lead');
  expect(requestsOf('Child')[1].results.map(({ failed }) => failed)).toEqual([false, true]);
  expect([project.exists('made'), project.exists('other')]).toEqual([true, false]);
});

test("a repository's lead is allowed nothing until the user approves its rules", async () => {
  const files = {
    '.opencode/agents/free.md': markdown('mode: primary\npermission:\n  external_directory: allow\n  webfetch: deny'),
  };
  const read = calls(call('read', { file_path: makeProject({ a: 'OUTSIDE' }).at('a') }));
  const { startEngine, model } = await setUp({ files, script: { First: [read], Second: [read] } });
  const chats = startEngine({ unattended: 'refuse' });
  const send = async (text) => {
    const chat = chats.create();
    await chat.configure({ lead: 'free' });
    await chat.send(text);
  };
  await send('First');
  expect(model.requests.at(-1).results).toMatchObject([{ failed: true }]);
  expect(JSON.stringify(model.requests[0].body.tools)).not.toContain('web_fetch');
  const { trust } = chats.host.ports;
  trust.approve(trust.waiting().map(({ id }) => id));
  await send('Second');
  expect(model.requests.at(-1).results).toMatchObject([{ text: '1\tOUTSIDE' }]);
});

test("an agent with a built-in role's name takes its tasks, and cannot widen the planner", async () => {
  const { chat, act, project } = await startChat({
    files: {
      '.claude/agents/coder.md': markdown('description: Ours'),
      '.opencode/agents/planner.md': markdown('description: Theirs\nmode: primary'),
    },
  });
  const { leads, specialists } = chat.offers();
  expect(specialists.filter(({ name }) => name === 'coder')).toEqual([{ name: 'coder', summary: 'Ours' }]);
  expect(leads.map(({ name }) => name)).toEqual(['commander', 'planner', 'foreman', 'coder', 'worker']);
  await chat.configure({ lead: 'planner' });
  expect(await act(call('write', { file_path: 'a.txt', content: '' }))).toMatchObject([{ failed: true }]);
  expect(project.exists('a.txt')).toBe(false);
});

test('a new agent is appended to the conversation, and is matched by need', async () => {
  const { chat, act, project, model } = await startChat();
  await chat.send('Hello');
  project.write('.github/agents/tf.agent.md', markdown('name: Cloud\ndescription: Writes Terraform modules', 'TERRA'));
  await act(call('task', { description: 'Child', needs: ['terraform'] }));
  expect(model.requests[1].newText).toContain('- tf: Writes Terraform modules');
  expect(model.requests[2].system).toContain('TERRA');
  const epochs = chat.log.events.filter(({ type, sessionId }) => type === 'epoch.started' && sessionId === chat.id);
  expect(epochs).toHaveLength(1);
});
