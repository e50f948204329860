import fs from 'node:fs';
import { expect, test } from 'vitest';
import { smallWindow, talk, windowed } from '../engine/context/driving';
import { use } from '../engine/team/driving';
import { byAgent, calls } from '../support/model-server';
import { setUp } from '../support/tutti';

test('tutti chats searches, renames, exports, deletes and imports', async () => {
  const { cli, project } = await setUp({ script: { First: [{ text: 'About a walrus.' }] } });
  const chats = (...words) => cli(['chats', ...words]);
  await cli(['run', 'First']);
  const [{ id }] = JSON.parse((await chats('--json')).stdout);
  expect((await chats('search', 'Walrus')).stdout).toMatch(new RegExp(`${id} .* First: About a walrus.`));
  await chats('rename', id, 'Sea', 'life');
  expect(await chats('export', id, 'my chat.jsonl')).toMatchObject({ code: 0 });
  expect(await chats('export', id, 'my chat.jsonl')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('exists'),
  });
  expect((await chats('export', id)).stdout).toBe(project.read('my chat.jsonl'));
  expect(await chats('delete')).toMatchObject({ code: 2 });
  await chats('delete', id);
  const imported = (await chats('import', 'my chat.jsonl')).stdout.trim();
  expect(JSON.parse((await chats('--json')).stdout)).toMatchObject([{ id: imported, title: 'Sea life' }]);
});

test('/compact, /context, /memory and /chats work in a chat', async () => {
  const { cli, model } = await setUp({ config: smallWindow() });
  const saving = calls(use('memory', { action: 'save', entry: 'user/tone', text: 'Be brief.' }));
  model.script = windowed(byAgent({ Work: [talk(0), talk(1), saving] }));
  const input = ['Work', '/context', '/compact the tone', '/context', '/memory', '/chats delete .', 'Again', '/chats'];
  const { code, stdout, stderr } = await cli(['--yes'], { input: input.join('\n') });
  expect(code).toBe(0);
  const [before, after] = [...stdout.matchAll(/(\d+)% full .* of 32,000 tokens/g)].map(([, share]) => Number(share));
  expect(after).toBeLessThan(before - 8);
  expect(stderr).toMatch(/Saved user\/tone to memory:\nBe brief\..*Compacted from [\d,]+ to [\d,]+ tokens/s);
  expect(stdout).toContain('tone.md  Be brief.');
  expect(stdout).toMatch(/TITLE\nchat_\w+ .* Again\n$/);
});

test('a default home that will not last is warned of, and one that the user chose is not', async () => {
  const { cli, home } = await setUp();
  expect((await cli(['chats'])).stderr).toBe('');
  expect((await cli(['chats'], { env: { TUTTI_HOME: '' } })).stderr).toContain(
    `kept in ${fs.realpathSync(`${home}/.tutti`)}`,
  );
});
