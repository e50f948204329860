import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { CHAT_FILES } from '../../src/adapters/node/usage';
import { ChatFeed } from '../../src/engine/chat-feed';
import { Chats } from '../../src/engine/chats';
import { dice } from '../soak/dice';
import { busyChat, leavesOf } from './busy-chat';

async function withLog() {
  const { chat, chats, ...world } = await busyChat();
  const file = path.join(chat.log.store.folder, CHAT_FILES.log);
  const reopen = async (content) => {
    fs.writeFileSync(file, content);
    const opened = await new Chats(chats.host).open(chat.id);
    const feed = new ChatFeed(() => {}, 'script');
    feed.show(opened);
    feed.pause();
    return opened;
  };
  return { ...world, chats, file, reopen, sound: fs.readFileSync(file, 'utf8') };
}

test('a log that a crash cut anywhere opens, and the chat goes on', async () => {
  const { reopen, sound } = await withLog();
  const { below } = dice('cuts');
  const firstLine = sound.indexOf('\n') + 1;
  for (let run = 0; run < 60; run++) {
    const end = firstLine + below(sound.length - firstLine);
    const chat = await reopen(sound.slice(0, end));
    expect(await chat.send('Go on.'), `cut at ${end}`).toMatchObject({ outcome: 'completed' });
  }
});

test('a log with a line lost, repeated or moved is refused at that line, and left alone', async () => {
  const { reopen, sound, file, chats } = await withLog();
  const lines = sound.split(/(?<=\n)/);
  for (let at = 1; at < lines.length - 1; at++) {
    const [before, here, next] = lines.slice(at - 1);
    for (const middle of [[next], [before, here, next], [next, here], ['\0\0\0', here, next]]) {
      const damaged = lines.toSpliced(at, 2, ...middle).join('');
      await expect(reopen(damaged)).rejects.toThrow(`damaged at line ${at + 1} `);
      expect(fs.readFileSync(file, 'utf8')).toBe(damaged);
    }
  }
  expect(await new Chats(chats.host).list()).toMatchObject([{ problem: expect.stringContaining('damaged') }]);
});

test('a log with any one value changed opens, or is called damaged; no file changes', async () => {
  const { reopen, sound, project } = await withLog();
  const { pick } = dice('values');
  const lines = sound.split(/(?<=\n)/);
  const outcomes = new Set();
  for (let run = 0; run < 600; run++) {
    const line = pick(lines);
    const event = JSON.parse(line);
    const { holder, key } = pick(leavesOf(event));
    holder[key] = pick([undefined, null, '', 'other', '__proto__', -1, 1e9, [], {}]);
    const problem = await reopen(sound.replace(line, () => `${JSON.stringify(event)}\n`)).then(
      () => '',
      (error) => error.message,
    );
    if (problem) expect(problem, JSON.stringify(event)).toMatch(/damaged at line|from a newer Tutti/);
    outcomes.add(Boolean(problem));
  }
  expect(outcomes.size).toBe(2);
  expect(['a.txt', 'b.txt', 'c.txt'].map(project.read)).toEqual(['1\n2\n', 'three\n', 'made\n']);
});
