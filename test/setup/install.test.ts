import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { call, calls } from '../support/model-server';
import { makeProject } from '../support/project';
import { setUp } from '../support/tutti';
import { copyCheckout } from './copy-checkout';

const run = promisify(execFile);
const npm = (cwd, ...args) => run('npm', [...args, '--no-audit', '--no-fund', '--prefer-offline'], { cwd });

const SOURCES = {
  async tarball() {
    const checkout = copyCheckout();
    await npm(checkout.root, 'pack');
    return checkout.at(fs.readdirSync(checkout.root).find((name) => name.endsWith('.tgz')));
  },
  git: async () => `git+${pathToFileURL(copyCheckout({ installed: false }).commit().root)}`,
};

test.each([
  ['tarball', 'project'],
  ['tarball', 'global'],
  ['git', 'project'],
  ['git', 'global'],
])('tutti works when installed from a %s, as a %s package', async (source, place) => {
  const target = makeProject({ 'package.json': '{}' });
  const global = place === 'global' ? ['--global', '--prefix', target.root] : [];
  await npm(target.root, 'install', ...global, await SOURCES[source]());

  const { project, env, requestsOf } = await setUp({
    files: { 'notes.txt': 'a needle\n' },
    script: {
      SEARCH: [
        calls(call('grep', { pattern: 'needle' }), call('bash', { command: 'cat notes.txt' })),
        { text: 'Found it.' },
      ],
    },
  });
  const tutti = target.at(place === 'global' ? 'bin/tutti' : 'node_modules/.bin/tutti');
  const { stdout } = await run(tutti, ['run', 'SEARCH'], {
    cwd: project.root,
    env: { PATH: process.env.PATH, ...env },
  });
  expect(stdout).toContain('Found it.');
  expect(requestsOf('SEARCH')[1].results[0].text).toMatch(/notes\.txt[\s\S]*a needle/);
  expect(requestsOf('SEARCH')[1].results[1].text).toContain('a needle');

  const dist = path.dirname(fs.realpathSync(tutti));
  // npm packs the manifest's `main` whatever it is told.
  expect(fs.readdirSync(dist).sort()).toEqual([
    'THIRD-PARTY-NOTICES.txt',
    'ai-sdk.js',
    'anthropic.js',
    'cli.js',
    'extension.js',
    'iconv.js',
    'markdown.js',
    'mcp.js',
    'syntax.js',
    'terminal.js',
    'tree-sitter-bash.wasm',
    'tree-sitter-powershell.wasm',
    'tree-sitter.wasm',
  ]);
});
