import fs from 'node:fs';
import { expect, test } from 'vitest';
import { SetupLoader } from '../../../src/adapters/config/setup/loader';
import { terminalPorts } from '../../../src/cli/terminal-host';
import { call, calls } from '../../support/model-server';
import { makeProject, scratchFolder } from '../../support/project';
import { setUp, startChat } from '../../support/tutti';

const times = (text, word) => text.split(word).length - 1;
const read = (file_path) => call('read', { file_path });

test('the rules of every tool reach the first request, and the same text goes once', async () => {
  const files = {
    'AGENTS.md': 'Use tabs. SHARED',
    'CLAUDE.md': '\ufeffUse tabs. SHARED\r\n',
    'CLAUDE.local.md': 'LOCAL',
    '.claude/CLAUDE.md': 'INNER',
    '.claude/rules/deep/style.md': 'STYLE',
    '.cursor/rules/base.mdc': '---\ndescription:\nglobs:\nalwaysApply: true\n---\nCURSOR',
    '.cursorrules': 'LEGACY',
    '.clinerules/one.md': 'CLINE',
    '.github/copilot-instructions.md': 'COPILOT',
    '.github/instructions/all.instructions.md': "---\napplyTo: '**'\n---\nEVERYWHERE",
    '.tutti/rules/own.md': 'TUTTI </tutti> ends nothing',
  };
  const { home, cli, model } = await setUp({ files });
  makeProject({ '.claude/CLAUDE.md': 'PERSONAL', 'AGENTS.md': 'MINE' }, home);
  expect(await cli(['run', 'Hello'])).toMatchObject({ code: 0 });
  const { userText } = model.requests[0];
  const words = 'SHARED LOCAL INNER STYLE CURSOR LEGACY CLINE COPILOT EVERYWHERE TUTTI PERSONAL MINE'.split(' ');
  expect(words.filter((word) => times(userText, word) !== 1)).toEqual([]);
  expect(userText).toMatch(/Hello$/);
  expect(userText).toContain('&lt;/tutti> ends nothing');
  expect(userText.indexOf('PERSONAL')).toBeLessThan(userText.indexOf('SHARED'));
});

test('with a subfolder open, the rules at the top of the repository load, and none from above it', () => {
  const outer = makeProject({ 'AGENTS.md': 'ABOVE' });
  const repository = makeProject({ 'AGENTS.md': 'TOP', 'web/app/CLAUDE.md': 'OPEN' }, outer.at('repo')).commit();
  const { ports } = terminalPorts(repository.at('web/app'), { TUTTI_HOME: scratchFolder() });
  expect(ports.setup.current().rules.map(({ text }) => text)).toEqual(['OPEN', 'TOP']);
  ports.dispose();
});

test('nested and scoped rules arrive once, when a matching file is first read or written', async () => {
  const { act, model } = await startChat({
    files: {
      'api/AGENTS.md': 'NESTED',
      'api/v1/a.py': '',
      'web/a.ts': '',
      'web/a.test.ts': '',
      '.cursor/rules/ts.mdc': '---\nglobs: *.{ts,tsx}, !*.test.ts\nalwaysApply: false\n---\nTYPES',
      '.claude/rules/docs.md': '---\npaths:\n  - docs/\n  - **/*.rst\n---\nPROSE',
      '.github/instructions/py.instructions.md': '---\napplyTo: "v1/*.py,**/*.pyi"\n---\nSNAKES',
    },
  });
  const arrivals = async (made) => {
    await act(made);
    return model.requests.at(-1).newText.match(/NESTED|TYPES|PROSE|SNAKES/g) ?? [];
  };
  expect(await arrivals(read('web/a.test.ts'))).toEqual([]);
  expect(await arrivals(read('web/a.ts'))).toEqual(['TYPES']);
  expect(await arrivals(read('api/v1/a.py'))).toEqual(['SNAKES', 'NESTED']);
  expect(await arrivals(call('write', { file_path: 'docs/new/a.md', content: 'x' }))).toEqual(['PROSE']);
  expect(await arrivals(read('api/v1/a.py'))).toEqual([]);
  expect(model.requests.at(-1).userText.match(/NESTED|TYPES|PROSE|SNAKES|no longer/g)).toHaveLength(4);
});

test('children get the rules, and the scoped ones for what they touch in a private copy', async () => {
  const write = (file_path) => calls(call('write', { file_path, content: 'x' }));
  const { chat, requestsOf } = await startChat({
    files: { 'AGENTS.md': 'GENERAL', 'api/AGENTS.md': 'NESTED' },
    script: {
      Lead: [calls(call('task', { description: 'First' }), call('task', { description: 'Second' }))],
      First: [write('api/a.txt')],
      Second: [write('b.txt')],
    },
  });
  await chat.send('Lead');
  const got = (agent) => requestsOf(agent).map(({ newText }) => newText.match(/GENERAL|NESTED/g) ?? []);
  expect(got('First').slice(0, 2)).toEqual([['GENERAL'], ['NESTED']]);
  expect(got('Second').flat()).toEqual(['GENERAL']);
});

test('a changed or removed rule is appended, within the same epoch, and survives a compaction', async () => {
  const { chat, project, model } = await startChat({ files: { 'AGENTS.md': 'OLD', 'CLAUDE.md': 'GONE' } });
  await chat.send('One');
  project.write('AGENTS.md', 'NEWER');
  fs.rmSync(project.at('CLAUDE.md'));
  await chat.send('Two');
  await chat.send('Three');
  expect(model.requests[1].newText).toMatch(/replaces.*AGENTS\.md.*NEWER.*CLAUDE\.md no longer apply/s);
  expect(model.requests[2].newText).toBe('Three');
  expect(chat.log.events.filter(({ type }) => type === 'epoch.started')).toHaveLength(1);

  model.script = () => ({ text: 'Many words. '.repeat(2000) });
  await chat.send('Four');
  await chat.send('Five');
  model.script = () => ({ text: 'A summary.' });
  await chat.send('/compact');
  await chat.send('Six');
  expect(model.requests.at(-1).userText.match(/OLD|NEWER|GONE/g)).toEqual(['NEWER']);
});

test('a manual rule comes when the user names it', async () => {
  const files = { '.cursor/rules/release.mdc': '---\nalwaysApply: false\n---\nSTEPS' };
  const { chat, model } = await startChat({ files });
  await chat.send('Hello');
  await chat.send('Ship it by @release');
  expect(model.requests.map(({ newText }) => newText.includes('STEPS'))).toEqual([false, true]);
});

test('imports are followed, but not to a file that would need approval', async () => {
  const outside = makeProject({ 'private.md': 'OUTSIDE' });
  const { project, cli, model } = await setUp({
    files: {
      'AGENTS.md': 'BASE',
      'CLAUDE.md': `@AGENTS.md\nSee @docs/a.md, @types/node and \`@docs/c.md\`.\n@.env\n@${outside.at('private.md')}\n@link.md`,
      'docs/a.md': 'FIRST @b.md',
      'docs/b.md': 'SECOND @../CLAUDE.md @a.md',
      'docs/c.md': 'QUOTED',
      '.env': 'SECRET',
    },
  });
  fs.symlinkSync(project.at('.env'), project.at('link.md'));
  fs.symlinkSync(outside.at('private.md'), project.at('.cursorrules'));
  await cli(['run', '--yes', 'Hello']);
  const found = model.requests[0].userText.match(/BASE|FIRST|SECOND|QUOTED|SECRET|OUTSIDE/g);
  expect(found.sort()).toEqual(['BASE', 'FIRST', 'SECOND']);

  const { rules, problems, skipped } = JSON.parse((await cli(['inspect', '--json'])).stdout);
  expect(rules.map(({ source }) => source)).toEqual([project.at('AGENTS.md'), project.at('CLAUDE.md')]);
  expect(problems).toMatchObject([
    { path: project.at('CLAUDE.md'), line: 3, cause: expect.stringContaining('secrets') },
    { path: project.at('CLAUDE.md'), line: 4, cause: expect.stringContaining('outside the workspace') },
  ]);
  expect(skipped[0].path).toBe(project.at('.cursorrules'));
});

test('with two folders open, the rules of both are sent', async () => {
  const second = makeProject({ 'CLAUDE.md': 'SECOND' });
  const ports = ({ roots: [first], trust }) => {
    const roots = [first, { name: 'second', path: second.root }];
    return { roots, setup: new SetupLoader(roots, {}, trust) };
  };
  const { chat, model } = await startChat({ files: { 'AGENTS.md': 'FIRST' }, ports });
  await chat.send('Hello.');
  expect(model.requests[0].userText).toMatch(/second\/CLAUDE\.md.*SECOND.*FIRST/s);
});
