import { expect, test } from 'vitest';
import { bash, edit, read, warningsOf, write } from '../engine/changes/driving';
import { byAgent, calls } from '../support/model-server';
import { startChat } from '../support/tutti';

test('a clean-up takes snapshots freely, and undo data only after naming the chats', async () => {
  const { cli, model, project } = await startChat({ files: { f: 'a\n' } });
  model.script = byAgent({ Append: [calls(bash('echo b >> f'))] });
  await cli(['run', '--yes', 'Append a line']);
  const usage = async (...more) => JSON.parse((await cli(['storage', '--json', ...more])).stdout);
  expect((await usage()).snapshotBytes).toBeGreaterThan(0);
  expect(await usage('--clean')).toMatchObject({ snapshotBytes: 0, undoBytes: 6, chats: 1 });
  expect(await usage('--clean', '--older-than', '1', '--yes')).toMatchObject({ undoBytes: 6 });
  expect(await cli(['storage', '--clean', '--older-than', '0'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Append a line'),
  });
  expect(await cli(['revert', '--dry-run'])).toMatchObject({ code: 0, stdout: 'Would revert f\n' });

  expect(await usage('--clean', '--older-than', '0', '--yes')).toMatchObject({ undoBytes: 0, chats: 1 });
  expect(await cli(['revert'])).toMatchObject({ code: 1, stderr: expect.stringContaining('removed by a clean-up') });
  expect(project.read('f')).toBe('a\nb\n');
});

test('a chat at work is left alone, and one that was cleaned can go on', async () => {
  const { cli, chat, act, project } = await startChat({ files: { f: 'a\n', g: 'a\n' } });
  project.commit();
  await act(read('f'), read('g'), edit('g', 'a', 'b'));
  const clean = () => cli(['storage', '--clean', '--older-than', '0', '--yes']);
  expect((await chat.log.hold(clean)).stderr).toContain('is at work');
  await clean();
  project.write('g', 'mine\n');
  project.commit();
  await chat.pending.keepCommitted();
  expect(await chat.pending.hunks(project.at('g'), ['mine'])).toEqual([]);
  expect(await act(write('f', 'x\n'), write('g', 'c\n'))).toMatchObject([
    { failed: false },
    { text: expect.stringContaining('Read it first') },
  ]);
});

test('past the quota an edit is refused whole, and a command runs with a warning', async () => {
  const text = `top\n${'x'.repeat(1_100_000)}`;
  const { chat, act, project } = await startChat({ files: { f: text }, config: { storageQuotaMb: 1 } });
  expect(await act(edit('f', 'top', 'end'))).toEqual([
    { failed: true, text: expect.stringContaining('quota of 1 MB') },
  ]);
  expect(project.read('f')).toBe(text);
  expect(await act(bash('echo > g'))).toMatchObject([{ failed: false }]);
  expect(warningsOf(chat)).toEqual([expect.stringMatching(/cannot be reviewed or undone.*quota/)]);
});
