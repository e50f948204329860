import { expect, test } from 'vitest';
import { makeProject } from '../support/project';
import { markdown } from '../support/setup-files';
import { setUp } from '../support/tutti';

test('inspect says what was loaded, from where, and what was not, with no key', async () => {
  const { cli, home, project } = await setUp({
    files: {
      '.claude/agents/auditor.md': markdown('description: Counts\ntools: Read, Teleport'),
      '.claude/agents/open.md': '---\nname: open',
      '.github/skills/pdf/SKILL.md': markdown('description: Fills in forms'),
      '.cursor/rules/ts.mdc': markdown('globs: **/*.ts'),
    },
  });
  makeProject(
    {
      '.claude/commands/ship.md': 'Ship it.',
      '.claude/CLAUDE.md': '@more.md @~/far.md',
      '.claude/more.md': 'A',
      'far.md': 'B',
    },
    home,
  );
  const env = { ANTHROPIC_API_KEY: '' };
  const { agents, skills, commands, rules, problems } = JSON.parse((await cli(['inspect', '--json'], { env })).stdout);
  expect(agents.at(-1)).toMatchObject({
    name: 'auditor',
    source: project.at('.claude/agents/auditor.md'),
    rights: 'read',
  });
  expect(skills).toMatchObject([{ name: 'pdf', description: 'Fills in forms' }]);
  expect(commands).toMatchObject([{ name: 'ship' }, { name: 'init', source: 'built in' }]);
  expect(rules).toMatchObject([{ scope: 'files', globs: ['**/*.ts'] }, { scope: 'always' }]);
  expect(problems).toMatchObject([{ line: 1 }, { cause: expect.stringContaining('@~/far.md is not imported') }]);

  const { stdout } = await cli(['inspect'], { env });
  expect(stdout).toContain('.claude/agents/open.md:1  The front matter never ends.');
  expect(stdout).toContain(
    'auditor  subagent, read  [.claude/agents/auditor.md]\n      Tools that Tutti does not have: Teleport.',
  );
});

test.each([
  ['"permisions": []', '"permisions" is not a setting. Write "permissions".'],
  ['"permissions": [{"tool": "bash", "action": "deny", "patern": "rm *"}]', 'Write "pattern".'],
  ['"roles": {"codre": {}}', '"codre" is not a role. Write "coder".'],
])('a config with %s starts no run, and its line is named', async (line, cause) => {
  const { cli, project, model } = await setUp({ files: { '.tutti/config.json': `{\n  // Ours\n  ${line},\n}` } });
  expect(await cli(['run', 'Hello'])).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  expect(model.requests).toEqual([]);
  const { problems } = JSON.parse((await cli(['inspect', '--json'])).stdout);
  expect(problems).toEqual([
    { path: project.at('.tutti/config.json'), line: 3, cause: expect.stringContaining(cause) },
  ]);
});
