import { expect, test } from 'vitest';
import { bash, read } from '../engine/permissions/driving';
import { calls } from '../support/model-server';
import { hasSandbox } from '../support/processes';
import { setUp } from '../support/tutti';
import { hasTerminal, startInTerminal } from './terminal';

test.runIf(hasTerminal)('in a terminal, always takes an edited rule, which can be listed and removed', async () => {
  const world = await setUp({
    files: { '.env': 'A=1\n', '.env.local': 'B=2\n', '.tutti/config.json': '{"editingMode": "apply"}' },
    script: { LEAD: [calls(read('.env')), calls(read('.env.local')), { text: 'Read both.' }] },
  });
  const terminal = startInTerminal(world);
  await terminal.shows(/Skipped until you approve it: editingMode[\s\S]*>$/);
  terminal.enter('LEAD');
  await terminal.shows(/\[y\]es, \[a\]lways, or \[n\]o and a reason:$/);
  terminal.enter('a');
  await terminal.shows(/Allow read "\.\/\.env"\. Enter keeps it.*$/);
  terminal.enter('.env*');
  await terminal.shows(/\[b\]ack:$/);
  terminal.enter('p');
  await terminal.shows(/Read both\.\n>$/);
  expect(world.requestsOf('LEAD')[2].results[0].text).toContain('B=2');

  terminal.enter('/permissions');
  await terminal.shows(/1\. +allow read "\.env\*", in this project/);
  terminal.enter('/permissions remove 2');
  await terminal.shows('which has 1.');
  terminal.enter('/permissions remove 1');
  terminal.enter('/permissions');
  await terminal.shows('You have not answered');

  terminal.enter('/trust');
  await terminal.shows(/"apply"\nTrust all of this\? .*$/);
  terminal.enter('y');
  await terminal.shows('Approved 1 item.');
  terminal.enter('/quit');
  expect(await terminal.code).toBe(0);
});

test.runIf(hasTerminal && hasSandbox)(
  'in a terminal, `s` switches the sandbox on, and commands stop asking',
  async () => {
    const world = await setUp({
      script: { LEAD: [calls(bash('touch one')), calls(bash('touch two')), { text: 'Made both.' }] },
    });
    const terminal = startInTerminal(world);
    await terminal.shows(/>$/);
    terminal.enter('LEAD');
    await terminal.shows(/\[s\]andbox, or \[n\]o and a reason:$/);
    terminal.enter('s');
    await terminal.shows(/Made both\.[\s\S]*>$/);
    expect([world.project.exists('one'), world.project.exists('two')]).toEqual([true, true]);
    terminal.enter('/sandbox');
    await terminal.shows('The sandbox is on.');
    terminal.enter('/quit');
    expect(await terminal.code).toBe(0);
  },
);

test('a command that needs a person is printed, with its folder', async () => {
  const script = { RUN: [calls(bash('stty -echo', { cwd: 'app' }))] };
  const { cli, project } = await setUp({ files: { 'app/a.txt': '' }, script });
  const { stderr } = await cli(['run', '--yes', 'RUN']);
  expect(stderr).toContain(`Run it in another terminal, in ${project.at('app')}:\n    stty -echo\n`);
});
