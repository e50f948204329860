import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { makeProject } from '../../support/project';

// Each load is a process of its own, since V8 remembers what it has compiled.
const LOAD = `
  const cache = new (require('./loader.js').CodeCache)('.', 'cache', require);
  console.log(cache.require('./bundle.js').word, cache.keep().length === 0);
`;

test('compiled code is used again, unless the bundle has changed or the cache is damaged', () => {
  const project = makeProject({ 'bundle.js': 'exports.word = require("node:path").basename("a/one");' });
  const entryPoints = ['src/adapters/node/code-cache.ts'];
  buildSync({ entryPoints, outfile: project.at('loader.js'), format: 'cjs', platform: 'node' });
  const load = () => execFileSync(process.execPath, ['-e', LOAD], { cwd: project.root, encoding: 'utf8' }).trim();
  expect([load(), load()]).toEqual(['one false', 'one true']);

  project.write('bundle.js', project.read('bundle.js').replace('one', 'two'));
  expect([load(), load()]).toEqual(['two false', 'two true']);

  const file = project.at(`cache/${fs.readdirSync(project.at('cache'))[0]}`);
  const cache = fs.readFileSync(file);
  fs.writeFileSync(file, cache.fill(7, cache.length - 100));
  expect([load(), load()]).toEqual(['two false', 'two true']);
});
