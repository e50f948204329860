import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { call, calls, DUMMY_KEY } from '../support/model-server';
import { ask, clickInPanel, edit, expectFile, heldTurn } from './chatting';
import { startEditor } from './support/editor';

const ORIGINAL = 'export const add = (a, b) => a - b;\r\n';
const files = {
  'src/add.mjs': ORIGINAL,
  'add.test.mjs':
    "import assert from 'node:assert';\nimport { add } from './src/add.mjs';\nassert.equal(add(2, 3), 5);\n",
};

test('from the first run to a revert: key, delegation, reject, accept, reload', async () => {
  const editor = await startEditor({ files, key: false });
  const { panel, project } = editor;
  const projectTest = () => spawnSync(process.execPath, ['add.test.mjs'], { cwd: project.root }).status;
  expect(projectTest()).toBe(1);

  await editor.openTutti();
  await editor.screenshot('first run');
  await panel.getByRole('button', { name: /API key/i }).click();
  await editor.answerInput('Anthropic API key', DUMMY_KEY);

  const found = heldTurn({ text: 'It is at src/add.mjs:1.' });
  const request = await ask(
    editor,
    [
      calls(call('task', { agent: 'researcher', description: 'FIND add' })),
      calls(call('task', { agent: 'coder', description: 'CHANGE add' })),
    ],
    {
      FIND: [calls(call('grep', { pattern: 'const add' })), found.turn],
      CHANGE: [calls(edit('src/add.mjs', 'a - b', 'a * b')), calls(edit('src/add.mjs', 'a - b', 'a + b'))],
    },
  );
  const cardOf = (role) => panel.getByRole('article', { name: `Task for ${role}` });
  await cardOf('researcher').waitFor();
  await expect.poll(() => editor.requestsOf('FIND')[1]?.results[0].text).toContain('src/add.mjs');
  expect(await cardOf('coder').count()).toBe(0);
  found.release();
  await cardOf('coder').waitFor();

  await expect.poll(() => editor.editorText()).toContain('a * b');
  await editor.screenshot('first preview');
  await editor.clickEditorAction('Reject');
  await editor.answerInput('why', 'That multiplies.');
  await expect.poll(() => editor.editorText()).toContain('a + b');
  expect(editor.requestsOf('CHANGE')[1].results[0].text).toContain('That multiplies.');
  expect(project.read('src/add.mjs')).toBe(ORIGINAL);

  await editor.clickEditorAction('Accept');
  await request.finished();
  expect(projectTest()).toBe(0);

  await editor.reload();
  await editor.openTutti();
  await panel.getByText(request.prompt).first().waitFor();
  await request.finished();
  await editor.screenshot('after reload');
  await clickInPanel(editor, 'Revert all');
  expect(await editor.answerDialog('Revert')).toContain('src/add.mjs');
  await expectFile(editor, 'src/add.mjs').toBe(ORIGINAL);
  expect(projectTest()).toBe(1);
});
