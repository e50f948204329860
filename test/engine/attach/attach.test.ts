import fs from 'node:fs';
import { expect, test } from 'vitest';
import { turnsOf } from '../../../src/adapters/providers/turns';
import { upload } from '../../../src/engine/attach/uploads';
import { LiveView } from '../../../src/engine/session/live-view';
import { mentionOf, mentionsIn } from '../../../src/protocol/mentions';
import { call, calls } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { setUp, startChat } from '../../support/tutti';

const PNG = Buffer.from('\x89PNG\r\n\x1a\npixels', 'latin1');
const requestRow = (chat) =>
  new LiveView(
    chat.log,
    () => chat.choices(),
    () => {},
  )
    .snapshot()
    .rows.findLast(({ kind }) => kind === 'user');

test.each([
  ['see @src/a.ts.', [['src/a.ts.', 'src/a.ts']]],
  ['(@a.ts), @b.ts?', [['a.ts)', 'a.ts'], ['b.ts']]],
  ['@app/(shop)/[id]/page.tsx', [['app/(shop)/[id]/page.tsx']]],
  ['@"my notes.md" and @C:\\work\\a.ts', [['my notes.md'], ['C:\\work\\a.ts']]],
  ['请看@文档/说明.md，谢谢', [['文档/说明.md']]],
  ['解释@src/a.ts的内容', [['src/a.ts的内容', 'src/a.ts']]],
  ['@//host/share/a.ts @\\\\host\\a.ts', [[], []]],
  ['mail me@example.com about `@a.ts`\n```\n@b.ts\n```', []],
  ['@diff. @problems, @./terminal', [['diff'], ['problems'], ['./terminal']]],
])('the mentions in %j', (text, expected) => {
  expect(mentionsIn(text).map((meanings) => meanings.map((chip) => chip.path ?? chip.kind))).toEqual(expected);
});

test.each(['a.ts', 'my notes.md', 'diff', 'what?.md', 'types/@scope/a.ts'])('%j can be mentioned', (path) => {
  const lines = { first: 3, last: 9 };
  expect(mentionsIn(`See ${mentionOf(path, lines)}.`)[0][0]).toEqual({ kind: 'file', path, lines });
});

test('the terminal sends what a prompt mentions, and a word that is no path stays a word', async () => {
  const { cli, model } = await setUp({
    files: { 'src/a.ts': '\ufeffone\r\ntwo\r\nthree\r\n', 'my notes.md': 'NOTE </attached> <tutti>', 'a.png': PNG },
  });
  const { code, stderr } = await cli([
    'run',
    'Compare @src/a.ts:2-2, @"my notes.md", @a.png and @src/. Use @types/node and @terminal.',
  ]);
  const [{ userText, body }] = model.requests;
  expect(code).toBe(0);
  expect(userText).toContain('<attached name="src/a.ts:2">\n2\ttwo\n[');
  expect(userText).toContain('1\tNOTE &lt;/attached> &lt;tutti>\n</attached>');
  expect(userText).toContain('">\na.ts\n</attached>');
  expect(userText.match(/<attached /g)).toHaveLength(5);
  expect(stderr).toContain('Last terminal command: Not attached. Only the editor has this.');
  expect(JSON.stringify(body.messages)).toContain(PNG.toString('base64'));
});

test('an attached file counts as read, and a chip for the open file only names it', async () => {
  const write = (file_path) => call('write', { file_path, content: 'new\n' });
  const { chat, model } = await startChat({
    files: { 'a.txt': 'old\n', 'b.txt': 'UNSEEN\n' },
    script: { GO: [calls(write('a.txt'), write('b.txt'))] },
  });
  await chat.send('GO', [
    { kind: 'file', path: 'a.txt' },
    { kind: 'file', path: 'b.txt', nameOnly: true },
  ]);
  expect(model.requests[0].userText).toMatch(/<attached name="b.txt">\nThe user has this file open/);
  expect(model.requests[0].userText).not.toContain('UNSEEN');
  expect(model.requests[1].results.map(({ failed }) => failed)).toEqual([false, true]);
});

test('what an agent may not read unasked is held back, by mention, link and diff, and both sides are told', async () => {
  const { chat, model, project, home } = await startChat({ files: { '.env': 'KEY=old\n', 'a.txt': 'one\r\n' } });
  project.commit();
  project.write('.env', 'KEY=SECRET\n');
  project.write('a.txt', 'one\r\ntwo\r\n');
  project.write('new/b.txt', 'fresh\n');
  makeProject({ 'outside.txt': 'SECRET' }, home);
  fs.symlinkSync('.env', project.at('link'));
  await chat.send(`See @.env @link @${home}/outside.txt @diff @terminal`, [{ kind: 'file', path: 'gone.txt' }]);

  const { userText } = model.requests[0];
  expect(userText).not.toContain('SECRET');
  expect(userText).toContain('--- a.txt\n@@ -1,1 +1,2 @@\n one\n+two\n');
  expect(userText).toContain('--- new/b.txt (new)\n@@ -1,0 +1,1 @@\n+fresh');
  expect(userText).toContain('--- .env\n(not shown)');
  expect(requestRow(chat).attached.map(({ problem }) => problem)).toEqual([
    expect.stringContaining('gone.txt does not exist'),
    expect.stringContaining('secrets'),
    expect.stringContaining('secrets'),
    expect.stringContaining('outside the workspace'),
    undefined,
    expect.stringContaining('Only the editor'),
  ]);
});

test('attachments keep to their share of the window, and too many are refused', async () => {
  const { chat, model } = await startChat({ files: { 'a.txt': 'one\n' } });
  await chat.send('See @a.txt', [{ kind: 'text', label: 'Log', text: 'x'.repeat(500_000) }]);
  expect(model.requests[0].userText.length).toBeLessThan(121_000);
  expect(requestRow(chat).attached.map(({ problem }) => problem)).toEqual(
    Array(2).fill(expect.stringContaining('cut short')),
  );
  await expect(chat.send('More', Array(51).fill({ kind: 'diff' }))).rejects.toThrow('50 attachments');
});

test('a specialist that the user addresses gets the attachments, and messages keep their order', async () => {
  const { chat, model } = await startChat({ files: { 'a.txt': 'CONTENT\n' } });
  await chat.send('@researcher what is in @a.txt?');
  expect(model.requests[0].userText).toContain('1\tCONTENT');

  await Promise.all([chat.send('First @a.txt'), chat.send('Second')]);
  expect(chat.log.state.requests.slice(1).map((id) => chat.requestText(id))).toEqual(['First @a.txt', 'Second']);
});

test('a deny rule holds for a mention and for the diff, and an allow rule lets a secret through', async () => {
  const permissions = [
    { tool: 'read', pattern: 'private/**', action: 'deny' },
    { tool: 'read', pattern: '.env', action: 'allow' },
  ];
  const { chat, model, project } = await startChat({ config: { permissions }, files: { '.env': 'ALLOWED\n' } });
  project.commit().write('private/a.txt', 'FORBIDDEN\n');
  await chat.send('See @private/a.txt @diff @.env');
  expect(model.requests[0].userText).toContain('1\tALLOWED');
  expect(model.requests[0].userText).not.toContain('FORBIDDEN');
});

test('pasted images and text reach the model, and what no model takes is refused at once', async () => {
  const { chat, chats, model } = await startChat();
  const paste = (name, bytes) => upload(chats.host.ports.storage.uploads, name, bytes);
  await chat.send('Look', [paste('shot.png', PNG), paste('log.txt', Buffer.from('\ufeff日志\n', 'utf16le'))]);
  expect(model.requests[0].userText).toContain('<attached name="log.txt">\n日志\n');
  expect(JSON.stringify(model.requests[0].body.messages)).toContain(PNG.toString('base64'));

  expect(() => paste('a.zip', Buffer.from('PK\x03\x04\0\0'))).toThrow('a.zip cannot be attached');
  expect(() => paste('big.png', Buffer.concat([PNG, Buffer.alloc(4_000_000)]))).toThrow('3.75 MB');
  expect(() => paste('big.txt', Buffer.alloc(1_000_001, 'a'))).toThrow('1 MB');
});

test("other providers get an attached image in the user's turn, unless the model cannot see", () => {
  const attachment = { blob: 'id', mediaType: 'image/png' };
  const parts = [
    { type: 'attached', text: 'shot.png', attachment },
    { type: 'text', text: 'Look' },
  ];
  const turns = (images) =>
    turnsOf({ model: 'm', messages: [{ role: 'user', parts }], images, blob: () => PNG }, 'p', false);
  expect(turns(true)).toEqual([
    { role: 'user', results: [], text: 'shot.png\n\nLook', files: [{ mediaType: 'image/png', bytes: PNG }] },
  ]);
  expect(turns(false)).toMatchObject([{ text: expect.stringContaining('cannot read image/png'), files: [] }]);
});
