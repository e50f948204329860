import { expect, test } from 'vitest';
import { call, calls } from '../support/model-server';
import { ALL, nextEvent, setUp } from '../support/tutti';

test('the commander delegates, the user accepts the edit, and reverts it after a restart', async () => {
  const original = 'export const add = (a, b) => a - b;\n';
  const { project, requestsOf, startEngine } = await setUp({
    files: { 'src/add.js': original },
    script: {
      MEND: [
        { thinking: 'Find it first.', ...calls(call('task', { agent: 'researcher', description: 'FIND add' })) },
        { thinking: 'Now change it.', ...calls(call('task', { agent: 'coder', description: 'CHANGE add' })) },
        { text: 'Mended.' },
      ],
      FIND: [calls(call('grep', { pattern: 'add' })), { text: 'It is at src/add.js:1.' }],
      CHANGE: [calls(call('edit', { file_path: 'src/add.js', old_string: 'a - b', new_string: 'a + b' }))],
    },
  });
  const chat = startEngine().create();
  const opened = nextEvent(chat, 'preview.opened');
  const finished = chat.send('MEND add');

  const preview = await opened;
  expect(project.read('src/add.js')).toBe(original);
  await chat.review.accept(preview.id, ALL);
  expect(await finished).toMatchObject({ outcome: 'completed', report: 'Mended.' });
  expect(project.read('src/add.js')).toBe('export const add = (a, b) => a + b;\n');

  const [, afterResearch, afterCoding] = requestsOf('MEND');
  expect(afterResearch.results[0].text).toContain('It is at src/add.js:1.');
  expect(JSON.stringify(afterResearch.body)).not.toContain('a - b');
  expect(afterCoding.results[0].text).toContain('Changed: src/add.js.');
  expect(requestsOf('FIND')[0].tools).toEqual(['read', 'glob', 'grep', 'find_tools', 'use_tool']);

  const reopened = await startEngine().open(chat.id);
  expect(await reopened.undo.revert(ALL)).toMatchObject({ done: true });
  expect(project.read('src/add.js')).toBe(original);
});
