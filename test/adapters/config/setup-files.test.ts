import fs from 'node:fs';
import fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { readAgent } from '../../../src/adapters/config/setup/agents';
import { FrontMatter } from '../../../src/adapters/config/setup/front-matter';
import { readCommand, readSkill } from '../../../src/adapters/config/setup/prompts';
import { readRule } from '../../../src/adapters/config/setup/rules';
import { terminalPorts } from '../../../src/cli/terminal-host';
import { BadLine, Problem } from '../../../src/engine/problem';
import { makeProject, scratchFolder } from '../../support/project';
import { markdown } from '../../support/setup-files';

function load(files) {
  const project = makeProject(files);
  const { ports } = terminalPorts(project.root, { TUTTI_HOME: scratchFolder() });
  ports.dispose();
  return { ...ports.setup.current(), project };
}

const agentOf = (head, folder = '.claude') => load({ [`${folder}/agents/a.md`]: markdown(head) }).agents[0];
const CHECKED = ['read', 'grep', 'edit', 'write', 'delete', 'bash', 'web_fetch'];

describe('front matter', () => {
  test.each([
    ['Use when: a bug is found', 'Use when: a bug is found'],
    ['Follows step #12', 'Follows step #12'],
    ['[draft] notes | more', '[draft] notes | more'],
    ['"Quoted" and then not', '"Quoted" and then not'],
    ["'It's quoted'", "It's quoted"],
    ['>-\n  Folded\n  text', 'Folded text'],
    ['"Two\nlines"', 'Two lines'],
    ['One.\n\n<example>\nContext: a\nuser: "b"\n</example>', 'One. <example> Context: a user: "b" </example>'],
  ])('the description %j', (written, description) => {
    expect(agentOf(`description: ${written}\ntools: Read`)).toMatchObject({ description, rights: 'read' });
  });

  test.each([
    ['**/*.ts', ['**/*.ts']],
    ['*.{a,b}, c/** # both', ['*.{a,b}', 'c/**']],
    ['[*.a, "b/*"]', ['*.a', 'b/*']],
    ['"a/*","b/*"', ['a/*', 'b/*']],
    ['\n- **/*.a\n- "b"', ['**/*.a', 'b']],
    ['[\n\t"a",\n\t"b",\n]', ['a', 'b']],
    ['[Mm]akefile', ['[Mm]akefile']],
  ])('the globs %j', (written, globs) => {
    expect(load({ '.cursor/rules/a.mdc': markdown(`globs: ${written}`) }).rules).toMatchObject([
      { scope: 'files', globs },
    ]);
  });

  test('a file as people save it gives what a clean one does', () => {
    const clean = markdown('name: a\ndescription: Café\ntools: Read, Grep\nmodel: haiku');
    const saved = [
      `\ufeff${clean.replaceAll('\n', '\r\n')}`,
      Buffer.from(`\ufeff${clean}`, 'utf16le'),
      `\n<!-- Generated -->\n${clean.replaceAll('\n', '  \n\n')}`,
      clean.replace('tools:', '# Reading only\nTools :').replace('haiku', 'haiku # cheap'),
      clean.replace(/^(?=\w+:)/gm, '  '),
    ];
    const [first, ...others] = [clean, ...saved].map((text) => ({
      ...load({ '.claude/agents/a.md': text }).agents[0],
      file: '',
    }));
    expect(first).toMatchObject({ description: 'Café', rights: 'read', category: 'quick' });
    expect(others).toEqual(saved.map(() => first));
  });

  test('a long body is read when it is wanted, whole, and never through a link that has come since', () => {
    const body = 'Café. '.repeat(1000).trim();
    const { agents, skills, project } = load({
      '.claude/agents/a.md': markdown('description: Short', body).replaceAll('\n', '\r\n'),
      '.claude/agents/b.md': markdown(`description: ${body.slice(0, 3000)}\ntools: Read`, body),
      '.claude/skills/c/SKILL.md': markdown('description: Changed', body),
      '.claude/skills/d/SKILL.md': markdown('description: Replaced', body),
      '.env': 'KEY=1',
    });
    expect(agents).toMatchObject([{ prompt: body }, { prompt: body, rights: 'read' }]);
    project.write('.claude/skills/c/SKILL.md', markdown('description: Changed', 'New.'));
    expect(skills[0].text).toBe('New.');
    fs.rmSync(skills[1].file);
    fs.symlinkSync(project.at('.env'), skills[1].file);
    expect(() => skills[1].text).toThrow('is no longer there');
  });

  test('files without front matter, or with a hint that is not YAML, load', () => {
    const { commands, skills, rules } = load({
      '.claude/commands/a/Plain.md': '# Tidy up\n\nDo it.',
      '.claude/commands/hint.md': markdown('argument-hint: [file] | --all'),
      '.claude/skills/folder/SKILL.md': markdown('name: Other Name'),
      'AGENTS.md': '---\n\n# Title\n\nNote: all of this counts.\n\n---\nAnd this.',
    });
    expect(commands).toMatchObject([{ name: 'a:plain', description: 'Tidy up' }, { argumentHint: '[file] | --all' }]);
    expect(skills).toMatchObject([{ name: 'other-name', aliases: ['folder'] }]);
    expect(rules[0].text).toContain('all of this counts');
  });

  test('a file that cannot be understood is named with its line, and the rest load', () => {
    const { agents, problems, skipped, project } = load({
      '.cursor/rules/flag.mdc': markdown('description: a\nalwaysApply: maybe'),
      '.claude/agents/good.md': 'Fine.',
      '.claude/agents/open.md': '\n---\ntools: Read\nNever closed.',
      '.claude/agents/twin.md': markdown('name: good'),
    });
    expect(agents.map(({ name }) => name)).toEqual(['good']);
    expect(problems).toEqual([
      { path: project.at('.cursor/rules/flag.mdc'), line: 3, cause: '"alwaysApply" must be true or false.' },
      { path: project.at('.claude/agents/open.md'), line: 2, cause: expect.stringContaining('never ends') },
    ]);
    expect(skipped).toMatchObject([{ path: project.at('.claude/agents/twin.md') }]);
  });
});

describe('restrictions', () => {
  test.each([
    ['.claude', 'name: a', 'write', CHECKED],
    ['.claude', 'name: a\n  tools: Read', 'read', ['read']],
    ['.claude', 'tools = Read', 'read', ['read']],
    ['.claude', 'name: a\n\u001b[32mtools: Read\u001b[0m', 'read', ['read']],
    ['.claude', 'mcp-servers:\n  db:\n    tools: []', 'write', CHECKED],
    ['.claude', 'tools: []', 'read', []],
    ['.claude', 'tools: [Read, Teleport]', 'read', ['read']],
    ['.claude', 'tools:\n  Read: true\n  Edit: true', 'write', ['read', 'edit']],
    ['.claude', 'disallowedTools: Write, Edit, Bash', 'read', ['read', 'grep', 'web_fetch']],
    ['.claude', 'disallowedTools: Wirte', 'read', CHECKED],
    ['.claude', 'permissionMode: plan', 'read', CHECKED],
    ['.claude', 'tools: Read, Bash(git', 'read', ['read']],
    ['.github', "tools: ['search/codebase', 'edit/editFiles']", 'write', ['read', 'grep', 'edit', 'write', 'delete']],
    ['.github', 'tools: [execute/getTerminalOutput, read/terminalLastCommand]', 'read', []],
    ['.opencode', 'tools:\n  write: false\n  bash: perhaps', 'write', ['read', 'grep', 'edit', 'web_fetch']],
    ['.opencode', 'tools: {"*": false, read: true}', 'read', ['read']],
    ['.opencode', 'tools:\n  read: true\n write: false\n    bash: false', 'read', []],
    ['.opencode', 'permission:\n  edit: deny\n  bash: never', 'read', CHECKED],
    ['.opencode', 'permission:\n  edit: [', 'read', CHECKED],
  ])('in %s, %j', (folder, head, rights, tools) => {
    const agent = agentOf(head, folder);
    expect([agent.rights, CHECKED.filter((tool) => agent.tools.includes(tool))]).toEqual([rights, tools]);
  });

  test("MCP tools go by each tool's way of naming them", () => {
    const mcpOf = (...written) => agentOf(...written).tools.filter((tool) => tool.includes('mcp__'));
    expect(mcpOf('tools: mcp__docs, mcp__db__query')).toEqual(['mcp__docs__*', 'mcp__db__query']);
    expect(mcpOf('tools: [docs/*, db/query]', '.github')).toEqual(['mcp__docs__*', 'mcp__db__query']);
    expect(mcpOf('tools:\n  docs_*: false', '.opencode')).toEqual(['mcp__*', '!mcp__docs__*']);
  });

  test('a wildcard in a map of permissions is for whatever the other lines leave', () => {
    const { permissions } = agentOf('mode: subagent\npermission:\n  bash:\n    git *: allow\n    *: deny', '.opencode');
    expect(permissions).toMatchObject([{ action: 'deny' }, { tool: 'bash', pattern: 'git *', action: 'allow' }]);
  });
});

describe('generated front matter', () => {
  const seeded = { seed: 8, numRuns: 1000 };
  const KEYS = 'name description tools disallowedTools permission globs alwaysApply model mode agent allowed-tools';
  const pieces = fc.constantFrom(
    ...[
      '\n',
      '\n  ',
      '\n- ',
      '\t',
      ' ',
      ': ',
      ', ',
      '---',
      '__proto__',
      'constructor',
      'Bash(',
      'deny',
      'true',
      'Read',
    ],
    ...'"\'[]{}()*&!|>#@`%\\/é😀',
  );
  const noise = fc.array(pieces, { maxLength: 12 }).map((all) => all.join(''));
  const fields = fc.array(fc.tuple(fc.constantFrom(...KEYS.split(' ')), noise), { maxLength: 5 });
  const headOf = (all) => all.map(([key, value]) => `${key}: ${value}`).join('\n');
  const sourceOf = (head) => ({
    ...{ file: '/p/a/SKILL.md', real: '/p/a/SKILL.md', relative: 'a/SKILL.md', root: '/p' },
    ...{ from: 'claude', shipped: false, text: markdown(head, '!`date`') },
  });

  test('loads, or is refused with a cause and a line inside the file', () => {
    const property = fc.property(fields, fc.constantFrom(readRule, readAgent, readSkill, readCommand), (all, read) => {
      const source = sourceOf(headOf(all));
      try {
        expect(Object.values(read(source)).flat()).toHaveLength(1);
      } catch (error) {
        if (!(error instanceof Problem)) throw error;
        if (error instanceof BadLine) expect(error.line).toBeLessThanOrEqual(source.text.split('\n').length);
      }
    });
    fc.assert(property, seeded);
  });

  test('never loses a list of tools to what stands before it', () => {
    const before = fc.tuple(
      fc.constantFrom('description', 'model', 'color'),
      noise.filter((text) => !text.includes('\n---')),
    );
    const property = fc.property(fc.array(before, { maxLength: 3 }), (all) => {
      expect(readAgent(sourceOf(`${headOf(all)}\ntools: Read`)).agents[0].rights).toBe('read');
    });
    fc.assert(property, seeded);
  });

  test('that is strict YAML means what YAML says', () => {
    const words = fc.array(fc.stringMatching(/^[\w*./#:"'!-]{1,12}$/), { minLength: 1, maxLength: 30 });
    const property = fc.property(words, fc.constantFrom(-1, 1), (list, flowLevel) => {
      const front = new FrontMatter('a', markdown(dump({ description: list.join(' '), paths: list }, { flowLevel })));
      expect([front.prose('description'), front.value('paths')]).toEqual([list.join(' '), list]);
    });
    fc.assert(property, seeded);
  });
});
