import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { Home } from '../../../src/adapters/node/home';
import { Network } from '../../../src/adapters/node/network';
import { nodePorts } from '../../../src/adapters/node/node-ports';
import { terminalPorts } from '../../../src/cli/terminal-host';
import { Chats } from '../../../src/engine/chats';
import { Host } from '../../../src/engine/host';
import { call, calls } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { ALL, nextEvent, setUp, startChat } from '../../support/tutti';
import { bash, edit, move, remove, startCoders, write } from '../changes/driving';

const glob = (pattern) => call('glob', { pattern });
const grep = (pattern, more = {}) => call('grep', { pattern, ...more });
const hits = (...names) => Object.fromEntries(names.map((name) => [name, 'needle\n']));
const filesIn = ({ text }) => text.split('\n').filter((line) => !/^\d+:/.test(line));

const FILES = {
  ...hits('a.ts', 'src/b.ts', 'src/c.js', '.hidden/d.ts', 'dist/e.ts', 'gen/f.ts', 'src/g.min.js', '.env'),
  ...hits('node_modules/pkg/dist/h.ts'),
  '.gitignore': 'dist/\nnode_modules\n',
  '.vscode/settings.json': '{"files.exclude": {"gen": true}, "search.exclude": {"**/*.min.js": true}}',
  'image.bin': '\0needle',
};

test.each([false, true])(
  'searches skip what is ignored or excluded, unless pointed there; in a repository: %s',
  async (inRepository) => {
    const { act, project } = await startChat({ files: FILES });
    if (inRepository) project.commit('needle');
    const cases = [
      [grep('needle'), ['.hidden/d.ts', 'a.ts', 'src/b.ts', 'src/c.js']],
      [grep('(?i)NEEDLE', { include: '*.js' }), ['src/c.js']],
      [grep('needle', { include: 'src/*.{ts,tsx}' }), ['src/b.ts']],
      [grep('needle', { include: '!*.ts' }), ['src/c.js']],
      [grep('needle', { path: 'src', include: 'src/*.ts' }), ['src/b.ts']],
      [grep('needle', { path: 'node_modules' }), ['node_modules/pkg/dist/h.ts']],
      [grep('needle', { path: 'dist' }), ['dist/e.ts']],
      [grep('needle', { path: 'gen' }), ['gen/f.ts']],
      [grep('needle', { path: '.env' }), ['.env']],
      [grep('--files'), ['No matches.']],
      [glob('*.ts'), ['.hidden/d.ts', 'a.ts', 'src/b.ts']],
      [glob('./*.ts'), ['a.ts']],
      [glob('src/'), ['src/b.ts', 'src/c.js']],
      [glob(project.at('src/**/*.js')), ['src/c.js']],
      [glob('node_modules/pkg/**/*.ts'), ['node_modules/pkg/dist/h.ts']],
      [glob('HEAD'), ['No file matches.']],
    ];
    expect((await act(...cases.map(([made]) => made))).map(filesIn)).toEqual(cases.map(([, names]) => names));
  },
);

test('an ignore file above the repository hides nothing in it', async () => {
  const project = makeProject(hits('a'), makeProject({ '.gitignore': '*\n' }).at('app')).commit();
  const { act } = await startChat({ ports: () => ({ roots: [{ name: 'app', path: project.root }] }) });
  expect((await act(grep('needle'), glob('*'))).map(filesIn)).toEqual([['a'], ['a']]);
});

test("a private copy's changes are laid over the disk, and stay its own", async () => {
  const world = await startChat({
    files: { ...hits('edited', 'deleted', 'moved', 'dist/ignored'), '.gitignore': 'dist\n' },
  });
  const changes = [
    edit('edited', 'needle', 'top\nneedle'),
    remove('deleted'),
    move('moved', 'new/place'),
    edit('dist/ignored', 'needle', 'needle!'),
    write('node_modules/x', 'needle'),
  ];
  const searches = calls(grep('needle'), glob('**/[a-z]*'), grep('needle', { path: 'new' }), glob('new/*'));
  await startCoders(world, [calls(...changes), searches], [calls(grep('needle'))]);
  const textsOf = (agent) =>
    world
      .requestsOf(agent)
      .at(-1)
      .results.map(({ text }) => text);
  expect(textsOf('CODER-0')).toEqual([
    'edited\n2:needle\nnew/place\n1:needle',
    'edited\nnew/place',
    'new/place\n1:needle',
    'new/place',
  ]);
  expect(textsOf('CODER-1')).toEqual(['deleted\n1:needle\nedited\n1:needle\nmoved\n1:needle']);
});

test('a bad pattern or place gets a clear message', async () => {
  const { act } = await startChat({ files: hits('a') });
  const results = await act(grep('('), grep('a\0'), grep('a\nb'), grep('a', { path: 'none' }), glob('none/*'));
  const messages = ['unclosed group', '\\x00', 'Mend the pattern', 'none does not exist', 'none does not exist'];
  expect(results).toEqual(messages.map((text) => ({ failed: true, text: expect.stringContaining(text) })));
});

test('results and lines are cut to a limit, and say so', async () => {
  const many = Array.from({ length: 501 }, (_, index) => `many/${index}`);
  const { act } = await startChat({ files: { ...hits(...many), long: `${'x'.repeat(9000)}\r\n` } });
  const [found, listed, long] = await act(grep('needle'), glob('many/*'), grep('x$'));
  expect([filesIn(found).length, filesIn(listed).length]).toEqual([201, 501]);
  for (const { text } of [found, listed]) expect(text).toMatch(/There are more/);
  expect(long.text).toMatch(/^long\n1:x{239}…$/);
});

test('a link out of the workspace is not searched, and needs approval when it is named', async () => {
  const { act, chat, project } = await startChat({ attended: true });
  const outside = makeProject(hits('private'));
  fs.symlinkSync(outside.root, project.at('folder'));
  fs.symlinkSync(outside.at('private'), project.at('file'));
  expect((await act(grep('needle'), glob('private'))).map(filesIn)).toEqual([['No matches.'], ['No file matches.']]);
  for (const made of [grep('needle', { path: 'folder' }), glob('folder/*'), edit('file', 'needle', 'x')]) {
    const asked = nextEvent(chat, 'approval.asked');
    const results = act(made);
    await chat.approvals.answer((await asked).approval.id, false);
    expect(await results).toMatchObject([{ failed: true }]);
  }
});

test('every root is searched once, under its name', async () => {
  const [app, lib] = [makeProject(hits('a', 'inner/b')), makeProject(hits('a'))];
  const roots = [
    { name: 'app', path: app.root },
    { name: 'lib', path: lib.root },
    { name: 'inner', path: app.at('inner') },
  ];
  const { act } = await startChat({ ports: () => ({ roots }) });
  const all = ['app/a', 'inner/b', 'lib/a'];
  expect((await act(grep('needle'), glob('*'), glob('lib/*'))).map((result) => filesIn(result).sort())).toEqual([
    all,
    all,
    ['lib/a'],
  ]);
  await act(edit('lib/a', 'needle', 'x'));
  expect([app.read('a'), lib.read('a')]).toEqual(['needle\n', 'x\n']);
});

test('grep shows the lines around its matches once each, from the edits of the same reply too', async () => {
  const { act } = await startChat({ files: { f: 'a\r\nb\r\nneedle\r\nd\r\ne\r\nf\r\ng\r\nh\r\n' } });
  const [, found] = await act(edit('f', 'e\nf', 'needle\nF'), grep('needle', { context: 1 }));
  expect(found.text).toBe('f\n2-b\n3:needle\n4-d\n5:needle\n6-F');
});

test("every root has its rules sent, and a command's changes in each are undone", async () => {
  const [app, lib] = [
    makeProject({ 'AGENTS.md': 'Rule of the app.' }),
    makeProject({ 'AGENTS.md': 'Rule of the lib.' }),
  ];
  const roots = [
    { name: 'app', path: app.root },
    { name: 'lib', path: lib.root },
  ];
  const { env, model } = await setUp({ script: { TOUCH: [calls(bash(`touch made ${lib.at('made')}`))] } });
  const { ports: terminal } = terminalPorts(app.root, env);
  const ports = nodePorts({ ...terminal, home: new Home(env.TUTTI_HOME), env, roots, network: new Network(false) });
  const chats = new Chats(new Host(ports, 'approve'));
  onTestFinished(() => chats.close().finally(() => [ports, terminal].map((each) => each.dispose())));
  const chat = chats.create();
  await chat.send('TOUCH');
  expect(model.requests[0].userText.match(/Rule of the \w+/g).sort()).toEqual(['Rule of the app', 'Rule of the lib']);
  expect([app.exists('made'), lib.exists('made')]).toEqual([true, true]);
  await chat.undo.revert(ALL);
  expect([app.exists('made'), lib.exists('made')]).toEqual([false, false]);
});
