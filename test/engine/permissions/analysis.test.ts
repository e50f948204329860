import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isHarmless } from '../../../src/engine/permissions/commands/analysis';
import { needlesOf } from '../../../src/engine/permissions/commands/guarded';
import { analyse as analyseText } from '../../../src/engine/permissions/commands/script';
import { makeProject } from '../../support/project';
import { startJudging } from './judging';

const seed = 6;
const RUNS = Number(process.env.FUZZ_RUNS ?? 1);
const textOf = (pieces, maxLength) =>
  fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength, size: 'max' }).map((all) => all.join(''));

const OFFERS = [
  ['npm test -- --run', 'npm test *'],
  ['CI=1 timeout 60 npm run build 2>&1', 'npm run build *'],
  ['PORT=1 npm start', 'PORT=1 npm start *'],
  ['python3 -m pytest -x', 'python3 -m pytest *'],
  ['npx tsc --noEmit', 'npx tsc *'],
  ['pytest tests', 'pytest *'],
  ['git commit -m "$(cat <<\'EOF\'\nFix it\n\nIt was `wrong`.\nEOF\n)"', 'git commit *'],
  ['git -C src add .', 'git -C src add .'],
  ['node -e 1', 'node -e 1'],
  ['rm -r dist', 'rm -r dist'],
  ['git reset --hard', 'git reset --hard'],
  ['export PORT=1', 'export PORT=1'],
  ['$TOOL build', undefined],
];

test('the rule to offer covers the same kind of command, and no more', async () => {
  const { analyse } = await startJudging();
  for (const [command, offer] of OFFERS) expect((await analyse(command)).parts.at(-1).suggestion, command).toBe(offer);
});

test('a closed folder does not stop commands that merely run above it', async () => {
  const permissions = [{ tool: 'read', pattern: 'docs/**', action: 'deny' }];
  const { verdictOf } = await startJudging({ config: { permissions } });
  const commands = ['git status', 'git commit -m Work', 'npx prettier *.json', 'cp -r . ../copy', 'grep -r Text .'];
  expect(await Promise.all(commands.map(verdictOf))).toEqual(['allow', 'ask', 'ask', 'deny', 'deny']);
});

test('paths follow cd, wildcards and redirects', async () => {
  const { analyse, project } = await startJudging();
  const { parts } = await analyse('cd src && cat *.ts 2>/dev/null | tee ../all.txt >> log; cp ../README.md ../docs');
  expect(parts.map(({ reads, writes }) => [reads, writes])).toEqual(
    [
      [['src'], []],
      [['src', 'src/app.ts', 'src/util.ts'], []],
      [[], ['src/log', 'all.txt']],
      [['README.md'], ['docs/README.md']],
    ].map((part) => part.map((paths) => paths.map(project.at))),
  );
});

test.each([
  ['fsmonitor', (project) => project.git('config', 'core.fsmonitor', './watch.sh')],
  ['a text converter', (project) => project.git('config', 'diff.any.textconv', './convert.sh')],
  ['a filter', (project) => project.git('config', 'filter.any.clean', './clean.sh')],
  ['included settings', (project) => project.git('config', 'include.path', '../more')],
  ['a hook', (project) => project.write('.git/hooks/post-index-change', '')],
  [
    'a submodule with one of these',
    (project) => project.write('.gitmodules', '\ufeff[submodule "a"]\r\n\tPath = configured\r\n'),
  ],
])('git status asks in a repository with %s', async (_, configure) => {
  const { verdictOf, project } = await startJudging();
  project.git('config', 'branch.commands.remote', 'origin');
  project.git('config', 'core.hooksPath', '.husky/_');
  expect(await verdictOf('git status')).toBe('allow');
  configure(project);
  expect(await verdictOf('git status')).toBe('ask');
});

test('past a limit of size or nesting a command is not understood, and a long here-document still is', async () => {
  const { analyse } = await startJudging();
  const nested = (open, close, times) => `${open.repeat(times)}ls${close.repeat(times)}`;
  for (const command of [
    nested('echo $(', ')', 5000),
    nested('( ', ' )', 500),
    nested('time ', '', 50),
    'ls; '.repeat(201),
    'ls '.repeat(30_000),
    'echo {1..999}{1..999}',
    `awk '${'{'.repeat(99_000)}'`,
    `ls ${'*a'.repeat(40)}b`,
    `ls ${'a'.repeat(5000)}/..`,
    'for a in {1..99}; do for b in {1..99}; do ls; done; done',
    '"(`{'.repeat(25_000),
  ]) {
    expect(
      (await analyse(command)).parts.some(({ unclear }) => unclear),
      command.slice(0, 40),
    ).toBe(true);
  }
  expect(isHarmless(await analyse(`cat <<'EOF'\n${'a line\n'.repeat(14_000)}EOF`))).toBe(true);
});

const SYNTAX = [
  ...'    \n\n\t;|&()<>{}[]\'"`\\#$*?!=,~-',
  '\\\n',
  '&&',
  '||',
  '$(',
  '${',
  '2>&1',
  '<<<',
  '<<E\n',
  "<<'E'",
  '\nE\n',
  '""',
];

test.each(['bash', 'powershell'])(
  'any %s text gets an analysis, and none that runs touch is harmless',
  async (dialect) => {
    const { analyse } = await startJudging({ dialect });
    const words = [
      'ls',
      'cat',
      'cd',
      'git',
      'rg',
      'find',
      'sed',
      'for f in',
      'do',
      'done',
      '.env',
      '..',
      '/',
      'é😀',
      '\0',
      '\r',
    ];
    const property = fc.asyncProperty(textOf([...SYNTAX, ...words], 14), async (text) => {
      await analyse(text);
      expect(isHarmless(await analyse(`touch x; ${text}`))).toBe(false);
    });
    await fc.assert(property, { seed, numRuns: 300 * RUNS });
  },
);

const SCRIPTS = [
  "aa <<'E' | bb\ncc\nE\ndd",
  'aa <<E > o && bb x\ncc\nE\n',
  'for f in a b; do aa "$f" $f; done; bb',
  'if aa; then bb x; else cc; fi',
  '{ aa; bb x; } > o',
  '! (aa x; bb) 2>&1 | cc',
  'aa \'x y\' "z w" q\\ r # cc\nbb',
  'echo $(aa x) `bb y` "$(cc)"',
  '[ -f ab ] && X=1 aa x >o y',
  'aa {x,y}z a* [a]b',
];

// Bash is given only made-up programs, no PATH and an empty folder, and says what it would have started.
test.runIf(process.platform === 'linux')(
  'what is understood is what Bash itself makes of the text',
  async () => {
    const { analyse, project } = await startJudging();
    const folder = project.at('empty');
    // Without new lines each report is one write, which no other process can come into.
    const report = `PATH=/nowhere; command_not_found_handle() { local IFS=$'\\1'; local all="$*"; printf '%s\\0' "\${all//$'\\n'/ }" >&3; }; eval "$0"; wait`;
    let compared = 0;
    const pieces = textOf([...SYNTAX.filter((piece) => piece !== '~'), 'aa'], 2);
    const property = fc.asyncProperty(fc.constantFrom(...SCRIPTS), fc.nat(40), pieces, async (script, at, inserted) => {
      const text = script.slice(0, at) + inserted + script.slice(at);
      fs.rmSync(folder, { recursive: true, force: true });
      makeProject({ ab: '' }, folder);
      const { parts } = await analyse(text, folder);
      if (parts.some(({ unclear }) => unclear)) return;
      compared++;
      const stdio = ['ignore', 'ignore', 'ignore', 'pipe'];
      const { output } = spawnSync('bash', ['-c', report, text], {
        cwd: folder,
        stdio,
        env: { PATH: process.env.PATH },
      });
      const made = fs.readdirSync(folder).filter((name) => name !== 'ab');
      expect(parts.flatMap(({ writes }) => writes)).toEqual(
        expect.arrayContaining(made.map((name) => `${folder}/${name}`)),
      );
      // A wildcard may match what the command itself has just made.
      if (made.length && /[*?[]/.test(text)) return;
      const started = String(output[3]).split('\0').slice(0, -1);
      const programs = parts.map(({ words }) =>
        words
          .slice(words.findIndex((word) => !/^\w+=/.test(word)))
          .join('\x01')
          .replaceAll('\n', ' '),
      );
      expect(programs).toEqual(expect.arrayContaining(started));
    });
    await fc.assert(property, { seed, numRuns: 300 * RUNS });
    expect(compared).toBeGreaterThan(50);
  },
  60_000 * RUNS,
);

test('whatever a pattern matches holds one of its needles', () => {
  const patterns = textOf([...'aabbc|()?*+.^$', '\\w', '\\.', '[ab]', '{0}'], 7);
  const property = fc.property(patterns, fc.array(textOf([...'abc.'], 5), { minLength: 20 }), (pattern, lines) => {
    let expression: RegExp;
    try {
      expression = new RegExp(pattern);
    } catch {
      return;
    }
    for (const line of lines.filter((one) => expression.test(one)))
      expect(needlesOf(pattern).some((needle) => line.includes(needle))).toBe(true);
  });
  fc.assert(property, { seed, numRuns: 2000 * RUNS });
});

test('on Windows, paths are read as Git Bash and PowerShell write them, and no other machine is looked at', async () => {
  const { chat } = await startJudging();
  const looked = [];
  const partsOf = async (dialect, command) => {
    const around = {
      dialect,
      path: path.win32,
      home: 'C:\\Users\\someone',
      parse: (...args) => chat.host.ports.shell.parse(...args),
      realPath: async (file) => looked.push(file) && file,
      info: async (file) => looked.push(file) && null,
      list: async (folder) => looked.push(folder) && [],
    };
    return (await analyseText(around, command, 'C:\\shop')).parts;
  };
  expect((await partsOf('bash', 'cat /d/notes.txt src/a.ts'))[0].reads).toEqual([
    'd:\\notes.txt',
    'C:\\shop\\src\\a.ts',
  ]);
  expect((await partsOf('powershell', 'Get-Content .\\src\\a.ts'))[0].reads).toEqual(['C:\\shop\\src\\a.ts']);
  for (const [dialect, command] of [
    ['bash', 'rm -rf /c/'],
    ['bash', 'rm -rf /c/users/SOMEONE'],
    ['powershell', 'Remove-Item -Recurse -Force C:\\'],
    ['powershell', 'rm -r -fo C:\\Users\\*'],
  ])
    expect((await partsOf(dialect, command))[0].danger?.kind, command).toBe('wipe');
  for (const command of ['cat //server/share/*', 'cd //server/share', 'ls > //server/share/a'])
    expect((await partsOf('bash', command)).at(-1).unclear).toContain('another machine');
  expect(looked.join()).not.toContain('server');
});
