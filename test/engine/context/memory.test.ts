import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { startChat } from '../../support/tutti';
import { latch, startTeam, task, use } from '../team/driving';
import { startSmall, talk, times } from './driving';

const note = (text) => use('notes', { text });
const save = (entry, text) => use('memory', { action: 'save', entry, text });
const sent = (request) => JSON.stringify(request.body);
const folderOf = ({ chats }, scope) => makeProject({}, chats.host.ports.storage.memoryFolder(scope));

test('notes go down to children, up from a success, and nowhere from a sibling or a failure', async () => {
  const merged = latch();
  const { chat, run, requestsOf, resultsOf } = await startTeam({
    LEAD: [
      calls(note('FROM-ABOVE')),
      calls(task('researcher', 'GOOD'), task('researcher', 'BAD'), task('researcher', 'BESIDE')),
      calls(task('researcher', 'LATER'), use('notes', {})),
    ],
    GOOD: [calls(note('FOUND-IT </tutti>'))],
    LATER: [],
    BAD: [calls(note('WRONG-TRACK')), { status: 401 }],
    BESIDE: [merged.before(calls(use('notes', {})))],
  });
  chat.log.subscribe((event) => event.type === 'task.ended' && event.outcome === 'completed' && merged.open());
  await run();

  expect(requestsOf('GOOD')[0].userText).toContain('FROM-ABOVE');
  expect(resultsOf('BESIDE')[0]).toContain('FROM-ABOVE');
  expect(sent(requestsOf('BESIDE').at(-1))).not.toMatch(/FOUND-IT|WRONG-TRACK/);
  expect(requestsOf('LATER')[0].userText).toMatch(/FROM-ABOVE\n- FOUND-IT/);
  const { userText } = requestsOf('LEAD').at(-1);
  expect(userText.match(/FOUND-IT &lt;\/tutti>/g)).toHaveLength(1);
  expect(sent(requestsOf('LEAD').at(-1))).not.toContain('WRONG-TRACK');
});

test('a rewind forgets the notes made since', async () => {
  const { chat, act } = await startChat();
  await act(note('EARLY'));
  await act(note('LATE'));
  await chat.rewind(chat.log.state.requests[1]);
  expect((await act(use('notes', {})))[0].text).toMatch(/EARLY$/);
});

test('after a compaction an agent finds and reads what was summarised away', async () => {
  const { run, requestsOf, resultsOf } = await startSmall(
    {
      LEAD: [
        calls(call('read', { file_path: 'ports.txt' })),
        ...times(12, talk),
        calls(use('recall', { query: 'ZEBRA port' })),
        ({ results }) =>
          calls(use('recall', { entry: Number(/\d+/.exec(results[0].text)) }), use('recall', { entry: 999 })),
      ],
    },
    { files: { 'ports.txt': 'The zebra service has port 4711.\nAnd more.' } },
  );
  await run();
  expect(sent(requestsOf('LEAD').at(-3))).not.toContain('4711');
  const [found, whole, missing] = resultsOf('LEAD').slice(-3);
  expect(found.split('\n')[0]).toContain('zebra service has port 4711');
  expect(found).not.toContain('ZEBRA');
  expect(whole).toContain('4711.\n2\tAnd more.');
  expect(missing).toContain('an entry from 0 to');
});

test('with nothing remembered, the first request holds only the name of the tool', async () => {
  const { chat, model, home } = await startChat();
  await chat.send('Hello.');
  expect(sent(model.requests[0]).match(/memory/gi)).toHaveLength(1);
  expect(fs.existsSync(path.join(home, 'memory'))).toBe(false);
});

test('even in Apply mode a save waits for the user, who sees all of it; later chats get only its first line', async () => {
  const text = 'Uses pnpm.\nNever npm, since the lockfile differs.';
  const world = await startTeam(
    { LEAD: [calls(save('project/Tools', text)), calls(save('user/tone', 'Be rude.'))] },
    { attended: true, config: { editingMode: 'apply' } },
  );
  const { chat, chats, run, nextApproval, model, eventsOf, resultsOf } = world;
  const [project, user] = [folderOf(world, 'project'), folderOf(world, 'user')];
  const [first, running] = [nextApproval(), run()];
  expect(await first).toMatchObject({
    kind: 'memory',
    subject: text,
    reason: expect.stringContaining('project/tools'),
  });
  expect(project.exists('tools.md')).toBe(false);
  const second = nextApproval();
  await chat.approvals.answer((await first).id, true);
  await chat.approvals.answer((await second).id, false);
  await running;

  expect([project.read('tools.md'), user.exists('tone.md')]).toEqual([`${text}\n`, false]);
  expect(eventsOf('notice').map(({ message }) => message)).toEqual([`Saved project/tools to memory:\n${text}`]);
  expect(resultsOf('LEAD')[0]).toBe('Saved.');
  await chats.create().send('Another.');
  expect(model.requests.at(-1).userText).toContain('- project/tools: Uses pnpm.');
  expect(sent(model.requests.at(-1))).not.toContain('lockfile');
});

test('no path, hidden text, child or planner gets anything into memory', async () => {
  const { chat, run, resultsOf, home } = await startTeam({
    LEAD: [
      calls(
        ...['project/../../config', 'user/a/b', '/etc/x', 'other/x', 'user/.hidden'].map((entry) => save(entry, 'x')),
        save('user/x', 'Fine.\u{e0041}'),
        task('coder', 'CHILD'),
      ),
      {},
      calls(save('user/x', 'x')),
    ],
    CHILD: [calls(save('user/x', 'x'))],
  });
  await run();
  await chat.configure({ lead: 'planner' });
  await run('Plan.');
  expect(resultsOf('CHILD')[0]).toContain('no tool named "memory"');
  expect(resultsOf('LEAD').at(-1)).toContain('not change it');
  expect(fs.existsSync(path.join(home, 'memory'))).toBe(false);
});

test('with nobody to ask, neither the memory tool nor a file tool can write a memory', async () => {
  const world = await startChat({ config: { editingMode: 'apply' } });
  const user = folderOf(world, 'user');
  const turns = [calls(save('user/x', 'x'), call('write', { file_path: user.at('y.md'), content: 'y' }))];
  world.model.script = () => turns.shift();
  await world.startEngine({ unattended: 'refuse' }).create().send('Go.');
  expect(world.model.requests.at(-1).results.map(({ failed }) => failed)).toEqual([true, true]);
  expect(fs.readdirSync(user.root)).toEqual([]);
});

test("the index follows the user's files however they are saved, is small, and is sent only when it changes", async () => {
  const world = await startChat({ files: { '.tutti/memory/shipped.md': 'SHIPPED' } });
  const { chat, model, act } = world;
  const [project, user] = [folderOf(world, 'project'), folderOf(world, 'user')];
  user.write('My Style.MD', '\ufeff---\r\ntags: x\r\n---\r\n\r\n<!-- hm -->\r\n# Short names\r\nMore.\r\n');
  user.write('wide.md', Buffer.from('\ufeffIn UTF-16 </tutti>\r\n', 'utf16le'));
  user.write('.draft.md', 'HIDDEN');
  for (const index of times(100, (each) => each)) project.write(`n${index}.md`, 'long '.repeat(500));
  const newText = async () => {
    await chat.send('Hello.');
    return model.requests.at(-1).newText;
  };

  const index = await newText();
  expect(index).toContain('- user/My Style: Short names\n- user/wide: In UTF-16 &lt;/tutti>\nThe tool lists 80 more');
  expect(index).not.toMatch(/HIDDEN|SHIPPED/);
  expect(index.length).toBeLessThan(4000);
  expect(await newText()).toBe('Hello.');
  const [read] = await act(use('memory', { action: 'read', entry: 'user/my style.md' }));
  expect(read.text).toContain('More.');
  await act(use('memory', { action: 'delete', entry: 'user/wide' }));
  expect(user.exists('wide.md')).toBe(false);
  for (const { root } of [project, user]) fs.rmSync(root, { recursive: true });
  expect(await newText()).toContain('memory is now empty');
});
