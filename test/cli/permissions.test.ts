import { expect, test } from 'vitest';
import { read } from '../engine/permissions/driving';
import { calls } from '../support/model-server';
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
