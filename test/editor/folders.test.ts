import fs from 'node:fs';
import { expect, test } from 'vitest';
import { call, calls } from '../support/model-server';
import { startChat } from '../support/tutti';
import { ask, edit, expectFile, lensesOf } from './chatting';
import { startEditor } from './support/editor';

const settings = { 'tutti.editingMode': 'apply' };

test('with no folder, the view and the commands say what to do', async () => {
  const editor = await startEditor({ roots: {} });
  await editor.openTutti();
  await editor.panel.getByRole('button', { name: /Open.*Folder/i }).waitFor();
  await editor.runCommand('Tutti: Review Changes');
  await editor.notifications.filter({ hasText: 'Open a folder first' }).waitFor();
  await editor.screenshot('no folder');
});

test('two roots keep their files and their settings apart, and a language has its own encoding', async () => {
  const files = { 'same.txt': 'needle\n', 'built/out.txt': 'needle\n' };
  const excluding = {
    '.vscode/settings.json': JSON.stringify({
      'search.exclude': { built: true },
      '[bat]': { 'files.encoding': 'cp850' },
    }),
  };
  const editor = await startEditor({ roots: { api: files, web: { ...files, ...excluding } }, settings });
  const { api, web } = editor.projects;
  const request = await ask(editor, [
    calls(call('grep', { pattern: 'needle' })),
    calls(edit('web/same.txt', 'needle', 'thread')),
  ]);
  const [found] = await request.finished();
  expect(found.text.match(/[\w/]+\.txt/g).sort()).toEqual(['api/built/out.txt', 'api/same.txt', 'web/same.txt']);
  expect([api.read('same.txt'), web.read('same.txt')]).toEqual(['needle\n', 'thread\n']);

  await editor.runCommand('Tutti: Next Change');
  await lensesOf(editor, 'Keep').waitFor();
  await editor.clickCodeLens('Revert');
  await expectFile({ project: web }, 'same.txt').toBe('needle\n');

  const names = ['web/run.BAT', 'web/run.txt', 'api/run.bat'];
  await (
    await ask(editor, [calls(...names.map((file_path) => call('write', { file_path, content: 'é' })))])
  ).finished();
  const written = [web.bytes('run.BAT'), web.bytes('run.txt'), api.bytes('run.bat')];
  expect(written.map((bytes) => bytes.toString('hex'))).toEqual(['82', 'c3a9', 'c3a9']);
});

test('file tools give the same results and bytes in the editor as in the terminal', async () => {
  const files = {
    'marked.txt': '\ufeffold\r\nend',
    'wide.txt': Buffer.from('\ufeffold é\n', 'utf16le'),
    'latin1.txt': Buffer.from('caf\xe9\nold\n', 'latin1'),
    'image.bin': Buffer.from([0, 1, 2]),
    'deep/er/moved.txt': 'moved\n',
    'deleted.txt': 'deleted\n',
    'run.sh': 'old\n',
  };
  const prepare = ({ project }) => {
    fs.chmodSync(project.at('run.sh'), 0o750);
    fs.symlinkSync('run.sh', project.at('link.sh'));
    fs.symlinkSync('deep', project.at('shortcut'));
  };
  const made = [
    ...['.', 'missing.txt', ...Object.keys(files)].map((file_path) => call('read', { file_path })),
    ...['marked.txt', 'wide.txt', 'latin1.txt', 'link.sh', 'image.bin'].map((file) => edit(file, 'old', 'new')),
    edit('latin1.txt', 'new', 'né'),
    call('write', { file_path: 'new/folder/file.txt', content: 'fresh\n' }),
    call('move', { file_path: 'deep/er/moved.txt', new_path: 'moved.txt' }),
    call('delete', { file_path: 'deleted.txt' }),
  ];
  const contentsOf = ({ root, at, bytes }) =>
    fs
      .readdirSync(root, { recursive: true })
      .sort()
      .map((name) => {
        const stat = fs.lstatSync(at(name));
        return { name, mode: stat.mode, bytes: stat.isFile() && bytes(name) };
      });

  const terminal = await startChat({ files });
  prepare(terminal);
  const expected = await terminal.act(...made);
  expect(expected.filter(({ failed }) => failed)).toHaveLength(4);

  const editor = await startEditor({ files, prepare, settings });
  expect(await (await ask(editor, [calls(...made)])).finished()).toEqual(expected);
  expect(contentsOf(editor.project)).toEqual(contentsOf(terminal.project));
});
