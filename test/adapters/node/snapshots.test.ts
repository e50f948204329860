import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Home } from '../../../src/adapters/node/home';
import { Quota } from '../../../src/adapters/node/quota';
import { GitSnapshots } from '../../../src/adapters/node/snapshots';
import { tidySnapshots } from '../../../src/adapters/node/usage';
import { makeProject, scratchFolder } from '../../support/project';

const { signal } = new AbortController();

function snapshotsOf(project, home, quota = new Quota(home, () => 100)) {
  const snapshots = new GitSnapshots([project.root], { home, quota, maxFileMb: () => 20 });
  onTestFinished(() => snapshots.dispose());
  return snapshots;
}

const summaryOf = ({ changes }) =>
  changes.map(({ file, before, after }) => `${path.basename(file)}: ${before?.bytes} > ${after?.bytes}`);

test('several hosts start on one folder at once, and each sees every change', async () => {
  const [project, home] = [makeProject({ f: 'one' }), new Home(scratchFolder())];
  const hosts = [1, 2, 3].map(() => snapshotsOf(project, home));
  await Promise.all(hosts.map((host) => host.take(signal)));
  project.write('f', 'two');
  for (const scan of await Promise.all(hosts.map((host) => host.compare())))
    expect(summaryOf(scan)).toEqual(['f: one > two']);
});

test('the next host starts from the last snapshot, permissions included', async () => {
  const [project, home] = [makeProject({ f: 'one' }), new Home(scratchFolder())];
  fs.chmodSync(project.at('f'), 0o600);
  fs.utimesSync(project.at('f'), 1000, 1000);
  await snapshotsOf(project, home).take(signal);
  const next = snapshotsOf(project, home, new Quota(home, () => 0));
  await next.take(signal);
  fs.rmSync(project.at('f'));
  expect((await next.compare()).changes).toMatchObject([{ before: { mode: 0o600 }, after: null }]);
});

test('a clean-up leaves snapshots that are in use, and those removed by hand are made again', async () => {
  const [project, home] = [makeProject(), new Home(scratchFolder())];
  const snapshots = snapshotsOf(project, home);
  await snapshots.take(signal);
  await tidySnapshots(home, true);
  project.write('f', 'one');
  expect(summaryOf(await snapshots.compare())).toEqual(['f: undefined > one']);
  fs.rmSync(home.snapshots, { recursive: true });
  await snapshots.take(signal);
  project.write('f', 'two');
  expect(summaryOf(await snapshots.compare())).toEqual(['f: one > two']);
});

test("Tutti's own folder inside the workspace is left out", async () => {
  const project = makeProject({ f: 'one' });
  const snapshots = snapshotsOf(project, new Home(project.at('home')));
  await snapshots.take(signal);
  project.write('home/chats/log', 'line');
  expect(await snapshots.compare()).toEqual({ changes: [], gaps: [] });
});

test('the quota counts what is on disk, and makes room by dropping idle snapshots only', async () => {
  const stored = makeProject({
    'snapshots-v1/idle/objects/x': 'x'.repeat(600_000),
    'chats/app/chat_1/log.jsonl': 'x'.repeat(600_000),
    'snapshots-v1/.DS_Store': '',
  });
  const quota = new Quota(new Home(stored.root), () => 1);
  await quota.recount();
  expect([stored.exists('snapshots-v1/idle'), stored.exists('chats/app/chat_1/log.jsonl')]).toEqual([false, true]);
  quota.charge(400_000);
  expect(() => quota.charge(100_000)).toThrow('quota of 1 MB');
});
