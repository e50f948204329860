import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { warningIfTemporary } from '../../../src/adapters/node/temporary';
import { LiveView } from '../../../src/engine/session/live-view';
import { call, calls } from '../../support/model-server';
import { scratchFolder } from '../../support/project';
import { ALL, nextEvent, startChat } from '../../support/tutti';
import { latch, startTeam } from '../team/driving';

const logOf = (chat) => path.join(chat.log.store.folder, 'log.jsonl');
const titles = (chats) => chats.map(({ title }) => title);

test('a search needs every word, in the title or in anything said', async () => {
  const { chats } = await startChat({
    files: { 'a.txt': 'walrus' },
    script: {
      Cart: [calls(call('read', { file_path: 'a.txt' })), { text: `${'So. '.repeat(99)}The "TÖTAL" (a+b)\nis off.` }],
    },
  });
  await chats.create().send('Cart bug');
  await chats.create().send('Login bug');
  expect(titles(await chats.search(' BUG '))).toEqual(['Login bug', 'Cart bug']);
  expect(await chats.search('(a+b) cart "tötal"')).toMatchObject([
    { match: expect.stringMatching(/^….*\(a\+b\) is off\.$/) },
  ]);
  for (const absent of ['login tötal', 'walrus', 'Today']) expect(await chats.search(absent)).toEqual([]);
});

test('a name outlasts a restart and later messages; deleting leaves the files, and another window cannot revive it', async () => {
  const { chat, chats, act, project, startEngine } = await startChat();
  await act(call('write', { file_path: 'a.txt', content: 'x' }));
  await expect(chats.rename(chat.id, ' \n')).rejects.toThrow('needs a name');
  await chats.rename(chat.id, '  Mine \n more');
  await chat.send('Further.');
  const other = startEngine();
  expect(titles(await other.list())).toEqual(['Mine']);

  await other.delete(chat.id);
  expect([fs.existsSync(chat.log.store.folder), project.read('a.txt')]).toEqual([false, 'x']);
  await expect(chat.send('More.')).rejects.toThrow('has been deleted');
  expect(await chats.list()).toEqual([]);
  await expect(other.delete('..')).rejects.toThrow('no chat');
});

test('a chat at work in another host is read-only here, and is free again when that ends', async () => {
  const held = latch();
  const { chat, chats, run, startEngine, project } = await startTeam(
    { LEAD: [calls(call('write', { file_path: 'a.txt', content: 'x' })), held.before()] },
    { attended: true },
  );
  const [opened, running] = [nextEvent(chat, 'preview.opened'), run()];
  const preview = await opened;
  const here = startEngine();
  const same = await here.open(chat.id);
  const view = new LiveView(
    same.log,
    () => ({}),
    () => {},
  );
  expect(view.snapshot().status).toMatchObject({ readOnly: true, busy: true });

  const before = fs.readFileSync(logOf(chat));
  for (const act of [
    () => same.send('Mine.'),
    () => same.send('/compact'),
    () => same.review.accept(preview.id, ALL),
    () => same.undo.revert(ALL),
    () => same.configure({ mode: 'apply' }),
    () => same.log.note(same.id, 'Mine.'),
    () => here.rename(chat.id, 'Mine'),
    () => here.delete(chat.id),
  ])
    await expect(async () => act()).rejects.toThrow('another window or terminal');
  await expect(chats.delete(chat.id)).rejects.toThrow('Stop it before');
  expect([fs.readFileSync(logOf(chat)), project.exists('a.txt')]).toEqual([before, false]);

  await chat.review.accept(preview.id, ALL);
  held.open();
  await running;
  await here.open(chat.id);
  expect(view.takePatches().at(-1).status).toMatchObject({ readOnly: false, busy: false });
  expect(await same.send('Mine.')).toMatchObject({ outcome: 'completed' });
});

test('a log from a newer version is refused by name and left alone; a damaged one can be deleted', async () => {
  const { chat, startEngine } = await startChat();
  await chat.send('Hello.');
  const { folder } = chat.log.store;
  const newer = '{"type":"chat.begun","version":2}\n{"half a li';
  fs.writeFileSync(logOf(chat), newer);
  const names = fs.readdirSync(folder);

  const chats = startEngine();
  const refusal = `${folder} has format 2, from a newer Tutti`;
  expect((await chats.list())[0].problem).toContain(refusal);
  expect(await chats.search('hello')).toEqual([]);
  for (const act of ['open', 'rename', 'export', 'delete'])
    await expect(chats[act](chat.id, 'x')).rejects.toThrow(refusal);
  expect([fs.readFileSync(logOf(chat), 'utf8'), fs.readdirSync(folder)]).toEqual([newer, names]);

  fs.writeFileSync(logOf(chat), 'nonsense\n');
  await chats.delete(chat.id);
  expect(await chats.list()).toEqual([]);
});

test('storage in a temporary folder is warned of', () => {
  const folder = scratchFolder();
  expect(warningIfTemporary(folder)).toMatch(new RegExp(`${path.basename(folder)}.*Set TUTTI_HOME`));
});

test.runIf(process.platform === 'linux')('so is storage in memory, and storage on a lasting file system is not', () => {
  expect(warningIfTemporary('/dev/shm')).toContain('held in memory');
  expect(warningIfTemporary('/proc')).toBeUndefined();
});

test('a chat that has lain for years is still listed, and can be undone', async () => {
  const { act, chat, chats, home, project, startEngine } = await startChat();
  await act(call('write', { file_path: 'old.txt', content: 'old' }));
  await chats.close();
  const longAgo = new Date('2020-01-01');
  for (const name of fs.readdirSync(home, { recursive: true })) fs.utimesSync(path.join(home, name), longAgo, longAgo);
  const later = startEngine();
  expect(await later.list()).toMatchObject([{ id: chat.id }]);
  await (await later.open(chat.id)).undo.revert(ALL);
  expect(project.exists('old.txt')).toBe(false);
});

test("a chat's mode and lead are its own, whatever another window picks", async () => {
  const { chat, startEngine } = await startChat();
  await chat.configure({ lead: 'planner' });
  await chat.send('Hello');
  const other = startEngine().create();
  await other.configure({ lead: 'coder', mode: 'apply' });
  await other.send('Hello');
  expect((await startEngine().open(chat.id)).choices()).toMatchObject({ lead: 'planner', mode: 'preview' });
  expect(startEngine().create().choices()).toMatchObject({ lead: 'commander', mode: 'preview' });
});

test('a chat that was left at work is let go of once it is idle, and one on screen is kept', async () => {
  const held = latch();
  const { chats, chat, run } = await startTeam({ LEAD: [held.before()] });
  const [ran, shown] = [run(), chats.create()];
  chats.keepOnly([shown]);
  expect(await chats.open(chat.id)).toBe(chat);
  held.open();
  await ran;
  chats.keepOnly([shown]);
  expect([(await chats.open(chat.id)) === chat, (await chats.open(shown.id)) === shown]).toEqual([false, true]);
});

test('the working time of a chat goes on from what another host has added', async () => {
  const { chat, run, startEngine, eventsOf } = await startTeam({});
  await run();
  const { log } = await startEngine().open(chat.id);
  await log.hold(() =>
    log.append({ type: 'run.ended', sessionId: chat.id, outcome: 'completed', workedMs: 3_600_000 }),
  );
  await run();
  expect(eventsOf('run.ended').at(-1).workedMs).toBeGreaterThanOrEqual(3_600_000);
});
