import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { DiskCopies } from '../../../src/adapters/node/copies/copies';
import { Home } from '../../../src/adapters/node/home';
import { mayChangeDependencies } from '../../../src/engine/work-area/dependencies';
import { Relocation } from '../../../src/engine/work-area/relocation';
import { call, calls } from '../../support/model-server';
import { makeProject, scratchFolder } from '../../support/project';
import { ALL, nextEvent, setUp } from '../../support/tutti';
import { bash, edit, gitFingerprint, read, treeOf, write } from '../changes/driving';
import { latch, use } from '../team/driving';
import { copiesIn, node, plan, startPlan } from './driving';

/** One node that runs these commands, a turn each. */
const running = (commands, options = {}) =>
  startPlan(
    [node('a')],
    {
      a: commands.map((command) => (request) => calls(bash(typeof command === 'string' ? command : command(request)))),
    },
    options,
  );

describe('commands in a private copy', () => {
  it('needs no copy for file tools', async () => {
    const world = await startPlan([node('a')], { a: [calls(write('a.txt', 'a'))] });
    await world.run();
    expect(world.project.read('a.txt')).toBe('a');
    expect(copiesIn(world.home)).toEqual([]);
  });

  it('sees the branch, uncommitted, unsaved and its own work, with a git directory of its own', async () => {
    const world = await startPlan(
      [node('a')],
      {
        a: [
          calls(write('own.txt', 'own\n'), bash('cat own.txt dirty.txt new.txt unsaved.txt .env; ls gone.txt')),
          calls(bash('git branch --show-current; git log --format=%s; git status --short')),
          calls(bash('git stash -q && git commit -q --allow-empty -m More && git stash pop -q')),
        ],
      },
      {
        files: { 'dirty.txt': 'old\n', 'gone.txt': '', 'unsaved.txt': 'saved\n', '.gitignore': '.env\n' },
        ports: ({ files, roots }) => {
          const unsaved = path.join(roots[0].path, 'unsaved.txt');
          const typed = { bytes: Buffer.from('typed\n'), mode: 0o644 };
          const own = { unsaved: () => [unsaved], read: async (file) => (file === unsaved ? typed : files.read(file)) };
          return { files: Object.assign(Object.create(files), own) };
        },
      },
    );
    const { project } = world;
    project.commit('First').git('checkout', '-qb', 'feature');
    for (const name of ['dirty.txt', 'new.txt', '.env']) project.write(name, `${name}\n`);
    fs.rmSync(project.at('gone.txt'));
    const [git, tree] = [gitFingerprint(project), treeOf(project.root)];

    await world.run();
    const [, seen, status, stashed] = world.outputsOf('a');
    expect(seen).toMatch(/^own\ndirty.txt\nnew.txt\ntyped\n.env\n.*No such file/);
    expect(status).toContain('feature\nFirst\n M dirty.txt\n D gone.txt\n M unsaved.txt\n?? new.txt\n?? own.txt\n');
    expect(stashed).toBe('Exit code 0.');
    expect(gitFingerprint(project)).toBe(git);
    expect(treeOf(project.root)).toEqual({ ...tree, 'own.txt': '644 own\n' });
  });

  it("reads back new, changed, deleted and binary files, modes and links as the agent's edits", async () => {
    const script =
      String.raw`echo more >> a.txt; rm old.txt; mkdir -p d/e; printf '\0\1\377' > d/e/bin; ` +
      'chmod +x run.sh; ln -s a.txt link; touch same.txt; mkdir out; echo x > out/built';
    const files = { 'a.txt': 'a\n', 'old.txt': 'old', 'run.sh': '', 'same.txt': 's', '.gitignore': 'out/\n' };
    let meanwhile = {};
    const world = await startPlan(
      [node('a')],
      {
        a: [
          calls(bash(script)),
          () => {
            meanwhile = treeOf(world.project.root);
            return calls(read('a.txt'), call('grep', { pattern: 'more' }), read('out/built'));
          },
        ],
      },
      { files },
    );
    const before = treeOf(world.project.root);
    await world.run();
    expect(meanwhile).toEqual(before);
    expect(world.outputsOf('a').slice(1)).toEqual([/more/, /a\.txt/, /x/].map((text) => expect.stringMatching(text)));
    const { 'old.txt': _, ...kept } = before;
    const changed = { 'a.txt': '644 a\nmore\n', 'd/e/bin': '644 \0\x01\xff', 'run.sh': '755 ', link: '-> a.txt' };
    expect(treeOf(world.project.root)).toEqual({ ...kept, ...changed });
    const { changes } = world.chat.log.state.journal;
    expect(changes.map(({ sessionId }) => sessionId)).toEqual(Array(5).fill(world.children()[0].id));

    await world.chat.undo.revert(ALL);
    expect(treeOf(world.project.root)).toEqual(before);
  });

  it("stays in the copy when it names the workspace, and prints the user's paths", async () => {
    const world = await running(
      [
        () =>
          `cd ${world.project.root} && echo x >> "${world.project.at('a.txt')}" && echo y >> absolute && pwd | tee where; exit 1`,
      ],
      { files: { 'a.txt': '' }, verify: 'false' },
    );
    fs.symlinkSync(world.project.at('a.txt'), world.project.at('absolute'));
    await world.run();
    expect(world.outputsOf('a')).toEqual([`${world.project.root}\nExit code 1.`]);
    expect(world.project.read('a.txt')).toBe('');

    await world.chat.review.reopen(world.view().previewId);
    await world.chat.review.accept(world.view().previewId, ALL);
    expect([world.project.read('a.txt'), world.project.read('where')]).toEqual(['x\ny\n', `${world.project.root}\n`]);
  });

  it('follows the workspace between commands, and keeps a file that the user saved during one', async () => {
    const signals = scratchFolder();
    const world = await running(
      [
        'true',
        () => {
          world.project.write('a.txt', 'saved\n');
          return 'cat a.txt';
        },
        `touch ${signals}/started; until [ -e ${signals}/saved ]; do sleep 0.02; done; echo agent | tee a.txt b.txt`,
      ],
      { files: { 'a.txt': 'a\n' } },
    );
    const done = world.run();
    await vi.waitUntil(() => fs.existsSync(`${signals}/started`), 30_000);
    world.project.write('a.txt', 'saved again\n');
    fs.writeFileSync(`${signals}/saved`, '');
    await done;
    expect(world.outputsOf('a')[1]).toContain('saved');
    expect(world.outputsOf('a')[2]).toMatch(/changed these meanwhile.*a\.txt/);
    expect([world.project.read('a.txt'), world.project.read('b.txt')]).toEqual(['saved again\n', 'agent\n']);
  });

  it('shows new edits to a job, and keeps what it wrote', async () => {
    const job = { command: 'until [ -e go ]; do sleep 0.02; done; cp go copied; echo finished', background: true };
    const world = await startPlan([node('a')], {
      a: [
        calls(call('bash', job)),
        calls(write('go', 'now')),
        () => calls(use('job', { action: 'wait', name: world.chat.jobs.all()[0].name })),
      ],
    });
    await world.run();
    expect(world.project.read('copied')).toBe('now');
  });

  it('hands a used copy to the next node with nothing left of a failed one', async () => {
    const failed = latch();
    const mess = 'echo bad | tee a.txt new.txt built; rm b.txt; git add -A; rm -r d; ln -s /nowhere d';
    const world = await startPlan(
      [node('bad'), node('next')],
      {
        bad: [calls(bash(mess)), { status: 400 }],
        next: [failed.before(calls(bash('cat a.txt b.txt d/c.txt; ls; git status --short')))],
      },
      { files: { 'a.txt': 'a\n', 'b.txt': 'b\n', 'd/c.txt': 'c\n', '.gitignore': 'built\n' } },
    );
    world.project.commit();
    void nextEvent(world.chat, 'task.ended').then(failed.open);
    await world.run();
    expect(world.outputsOf('next')).toEqual(['a\nb\nc\na.txt\nb.txt\nd\nExit code 0.']);
    expect(copiesIn(world.home)).toHaveLength(1);
  });

  it('says so when no copy can be made, and runs nothing', async () => {
    const world = await running(['touch ran']);
    fs.writeFileSync(path.join(world.home, 'copies'), '');
    await world.run();
    expect(world.outputsOf('a')[0]).toMatch(/^Nothing was run, since a private copy .* could not be made: /);
    expect(world.project.exists('ran')).toBe(false);
  });

  it('removes its copies at exit, and those of a host that was killed', async () => {
    const stuck = latch();
    const step = calls(bash('true'));
    const world = await setUp({
      script: {
        LEAD: [calls(plan([node('a')])), calls(plan([node('b')]))],
        'NODE-a.': [step, stuck.opening({ fault: 'stall' })],
        'NODE-b.': [step],
      },
    });
    const { child, ended } = world.startCli(['run', '--yes', 'LEAD']);
    await stuck.opened;
    child.kill('SIGKILL');
    await ended;
    expect(copiesIn(world.home)).toHaveLength(1);
    expect(await world.cli(['run', '--yes', 'LEAD'])).toMatchObject({ code: 0 });
    expect(world.requestsOf('NODE-b.')[1].results).toEqual([{ text: 'Exit code 0.', failed: false }]);
    expect(copiesIn(world.home)).toEqual([]);
  });

  it('gives the user a folder with the merged work before they accept', async () => {
    const turns = { a: [calls(edit('a.txt', 'one', 'ONE'))], b: [calls(write('b.txt', 'b'))] };
    const world = await startPlan([node('a'), node('b')], turns, { files: { 'a.txt': 'one\n\n\n' }, attended: true });
    const opened = nextEvent(world.chat, 'preview.opened');
    const done = world.run();
    const { id } = await opened;
    world.project.write('a.txt', 'one\n\n\ntyped\n');
    const { folder, release } = await world.chat.openMergedCopy(id);
    expect(treeOf(folder)).toEqual({ 'a.txt': '644 ONE\n\n\ntyped\n', 'b.txt': '644 b' });
    await release();
    expect(copiesIn(world.home)).toEqual([]);
    await world.chat.review.reject(id, ALL);
    await done;
  });
});

describe('dependencies in a copy', () => {
  const MONOREPO = {
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({
      private: true,
      workspaces: ['packages/*'],
      scripts: { test: 'node packages/app/test.js' },
    }),
    'packages/lib/package.json': JSON.stringify({ name: '@shop/lib', version: '1.0.0' }),
    'packages/lib/index.js': 'exports.double = (n) => n * 2;\n',
    'packages/app/package.json': JSON.stringify({ name: 'app', version: '1.0.0', dependencies: { '@shop/lib': '*' } }),
    'packages/app/test.js': "require('node:assert').equal(require('@shop/lib').double(require('two')), 4);\n",
  };
  const OFFLINE = '--offline --no-audit --no-fund --no-update-notifier';
  const install = ({ project, home }) => {
    execFileSync('npm', ['install', ...OFFLINE.split(' '), '--cache', home], { cwd: project.root, stdio: 'pipe' });
    project.write('node_modules/two/index.js', 'module.exports = 2;\n');
    project.write('node_modules/two/package.json', '{"name":"two","version":"1.0.0"}');
    project.commit();
  };

  it('fails the tests of a package when a node breaks the one that it imports', async () => {
    const verify = 'npm test --no-update-notifier';
    const world = await startPlan(
      [node('breaks', { verify }), node('harmless', { verify })],
      {
        breaks: [calls(edit('packages/lib/index.js', 'n * 2', 'n * 3'))],
        harmless: [calls(write('README.md', 'Shop\n'))],
      },
      { files: MONOREPO },
    );
    install(world);
    await world.run();
    expect(world.states()).toEqual({ breaks: 'failed', harmless: 'completed' });
    const { newText } = world.asked('breaks')[2];
    expect(newText).toContain('6 == 4');
    expect(newText).toContain(world.project.at('packages/app/test.js'));
    expect(newText).not.toContain(world.home);
    expect(world.project.read('packages/lib/index.js')).toBe(MONOREPO['packages/lib/index.js']);
  });

  it("leaves the user's dependencies alone, whoever writes to the copy's", async () => {
    const world = await startPlan(
      [node('a'), node('b'), node('c')],
      {
        a: [() => calls(bash(`npm install ${OFFLINE} --cache ${world.home} && ls node_modules`))],
        b: [calls(bash('echo 3 > node_modules/two/index.js && cat node_modules/two/index.js'))],
        c: [calls(write('node_modules/two/new.js', 'new'), bash('cat node_modules/two/new.js'))],
      },
      { files: MONOREPO, verify: 'false' },
    );
    install(world);
    const before = treeOf(world.project.at('node_modules'));
    await world.run();
    expect(world.outputsOf('a')[0]).toMatch(/removed 1 package[\s\S]*Exit code 0/);
    expect([world.outputsOf('b')[0], world.outputsOf('c')[1]]).toEqual(['3\nExit code 0.', 'new\nExit code 0.']);
    expect(treeOf(world.project.at('node_modules'))).toEqual(before);
  });

  it.each([
    ['npm i left-pad', true],
    ['cd app && pnpm --filter web add zod', true],
    ['yarn', true],
    ['python -m pip install -e .', true],
    ['rm -rf node_modules/x/dist', true],
    ['npm test', false],
    ['yarn test src/add.test.js', false],
    ['cat node_modules/x/index.js', false],
  ])('tells whether %s may change them', (command, expected) => {
    expect(mayChangeDependencies(command)).toBe(expected);
  });
});

describe('filling a copy', () => {
  const { signal } = new AbortController();
  const fill = async (...roots) => {
    const copy = await new DiskCopies(roots, new Home(scratchFolder()), () => 1).fill(signal);
    const into = new Relocation(copy.mirrored);
    return { copy, at: (file) => into.ofPath(file) };
  };

  it('keeps roots beside each other, with nested repositories and no hard link', async () => {
    const parent = scratchFolder();
    const [web, api] = ['web', 'back end/api'].map((name) => makeProject({ 'a.txt': name }, path.join(parent, name)));
    makeProject({ 'inner.txt': 'inner' }, web.at('nested')).commit();
    const { copy, at } = await fill(web.root, api.root);
    expect(treeOf(path.join(at(web.root), '..'))).toEqual(treeOf(parent));
    expect(fs.statSync(web.at('a.txt')).nlink).toBe(1);

    fs.appendFileSync(at(web.at('nested/inner.txt')), '!');
    fs.writeFileSync(at(api.at('large')), Buffer.alloc(2 ** 20 + 1));
    const { changes, gaps } = await copy.changes();
    expect(changes.map(({ file, after }) => [file, String(after.bytes)])).toEqual([
      [web.at('nested/inner.txt'), 'inner!'],
    ]);
    expect(gaps).toEqual([expect.stringContaining(api.at('large'))]);
  });

  it('brings the rest of the repository for a package that is opened alone', async () => {
    const project = makeProject({ 'base.json': '{}', 'app/a.txt': 'a' }).commit();
    const { at } = await fill(project.at('app'));
    expect(treeOf(at(project.root))).toEqual(treeOf(project.root));
  });

  it("points a Python environment's scripts and editable installs into the copy", async () => {
    const project = makeProject({
      '.gitignore': 'env\n',
      'env/pyvenv.cfg': '',
      'env/lib/python3.12/site-packages/x/a.py': '',
    });
    const [script, editable] = ['env/bin/pip', 'env/lib/python3.12/site-packages/shop.pth'];
    project.write(script, `#!${project.at('env/bin/python')}\n`);
    project.write(editable, project.at('src'));
    const { at } = await fill(project.root);
    expect(fs.readFileSync(at(project.at(script)), 'utf8')).toBe(`#!${at(project.at('env/bin/python'))}\n`);
    expect(fs.readFileSync(at(project.at(editable)), 'utf8')).toBe(at(project.at('src')));
  });
});

describe('paths in commands and output', () => {
  const moves = [
    { from: '/app', to: '/copy/app' },
    { from: '/home/me/my shop', to: '/copy/my shop' },
  ];
  it.each([
    [
      'cd /app && cat "/app/a" -I/app file:///app/x.',
      'cd /copy/app && cat "/copy/app/a" -I/copy/app file:///copy/app/x.',
    ],
    [
      'ls src/app ./app /app-old /app.js /apple http://host/app',
      'ls src/app ./app /app-old /app.js /apple http://host/app',
    ],
    ['ls /home/me/my\\ shop ~/my\\ shop/a "$HOME/my shop"', 'ls /copy/my\\ shop /copy/my\\ shop/a "/copy/my shop"'],
  ])('moves %s', (command, expected) => {
    expect(new Relocation(moves, '/home/me').inText(command)).toBe(expected);
  });

  it('moves a path back wherever the output is parted', () => {
    const output = 'at /copy/app/a.js:1\n\x1b[31m/copy/my shop\x1b[0m /copy/app';
    for (let at = 0; at <= output.length; at++) {
      const pieces = [];
      const stream = new Relocation(moves).reversed().stream((text) => pieces.push(text));
      for (const piece of [output.slice(0, at), output.slice(at)]) stream.write(piece);
      stream.end();
      expect(pieces.join('')).toBe('at /app/a.js:1\n\x1b[31m/home/me/my shop\x1b[0m /app');
    }
  });
});
