// Loads four public collections, and compares each file with a reading that shares no code with the loader.
// TUTTI_COLLECTIONS names a folder that holds their clones, each under its repository's name.
import fs from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { terminalPorts } from '../src/cli/terminal-host';
import { makeProject, scratchFolder } from '../test/support/project';
import { report } from './support/figures';

const CLONES = process.env.TUTTI_COLLECTIONS;

/** For each collection: which files there are, what they are, and where a user would put one. */
const COLLECTIONS = {
  agents: [
    [/^plugins\/[^/]+\/(agents\/.+\.md)$/, 'agents', '.claude'],
    [/^plugins\/[^/]+\/(commands\/.+\.md)$/, 'commands', '.claude'],
    [/^plugins\/[^/]+\/(skills\/[^/]+\/SKILL\.md)$/, 'skills', '.claude'],
  ],
  'awesome-copilot': [
    [/^(agents\/.+\.md)$/, 'agents', '.github'],
    [/^(instructions\/.+\.instructions\.md)$/, 'rules', '.github'],
    [/^(skills\/[^/]+\/SKILL\.md)$/, 'skills', '.github'],
  ],
  'awesome-cursorrules': [[/^(rules\/.+\.mdc)$/, 'rules', '.cursor']],
  OpenAgentsControl: [
    [/^\.opencode\/(agent\/.+\.md)$/, 'agents', '.opencode'],
    [/^\.opencode\/(command\/.+\.md)$/, 'commands', '.opencode'],
    [/^\.opencode\/(skills?\/[^/]+\/SKILL\.md)$/, 'skills', '.opencode'],
  ],
};

/** Strict YAML, or failing that, one field a line. */
function fieldsOf(text) {
  const head = /^\s*---\s*\n(.*?)\n---/s.exec(text)?.[1];
  const parsed = (yaml, otherwise) => {
    try {
      return load(yaml);
    } catch {
      return otherwise();
    }
  };
  const byLine = () => [...head.matchAll(/^([\w-]+): *(.*)/gm)].map(([, key, raw]) => [key, parsed(raw, () => raw)]);
  return head ? parsed(head, () => Object.fromEntries(byLine())) : {};
}

const letters = (name) =>
  String(name)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, '');
const listed = (value) => [value ?? []].flat().flatMap((item) => String(item).split(/\s*,\s*(?![^{]*\})/));

/** Whether the file's own tool would let the agent do each thing. */
function abilitiesOf({ tools }, folder) {
  const names = {
    edit: /^(edit|editFiles|edit\/editFiles|edit\/\*)$/i,
    write: folder === '.github' ? /^(edit|editFiles|write|create|edit\/(editFiles|create\w+|\*))$/i : /^write$/i,
    bash: /^(bash|shell|execute|execute\/\*|terminal|terminalCommand|runCommands|(\w+\/)?run_?In_?Terminal)$/i,
    web_fetch: /^(web_?fetch|fetch|web|web\/(fetch|\*))$/i,
  };
  const has = (tool) => {
    if (tools == null) return true;
    if (folder === '.opencode') return tools[tool.replace('_', '')] !== false;
    return listed(tools).some((name) => name === '*' || names[tool].test(name));
  };
  return Object.keys(names).filter(has);
}

function differences(kind, folder, inner, fields, got) {
  if (!got) return ['not loaded'];
  const stem = path.basename(kind === 'skills' ? path.dirname(inner) : inner).replace(/(\.\w+)?\.mdc?$/, '');
  const isDeclared = kind === 'skills' || (kind === 'agents' && folder === '.claude');
  const inPath = kind === 'commands' ? inner.replace(/^\w+\/|\.md$/g, '') : stem;
  const pairs = { name: [letters(got.name), letters((isDeclared && fields.name) || inPath)] };
  if (fields.description) pairs.description = [got.description, String(fields.description).replace(/\s+/g, ' ').trim()];

  if (kind === 'rules') {
    const globs = listed(fields.globs ?? fields.applyTo).filter(Boolean);
    const isForAll = folder === '.github' && globs.some((glob) => ['*', '**', '**/*'].includes(glob));
    const waits = fields.description ? 'described' : 'manual';
    pairs.scope = [got.scope, fields.alwaysApply || isForAll ? 'always' : globs.length ? 'files' : waits];
    pairs.globs = [got.globs, globs].map((all) => all.map((glob) => glob.replace(/^\*\*\//, '')));
  }
  if (kind === 'agents') {
    const all = abilitiesOf({}, folder);
    pairs.tools = [all.filter((tool) => got.tools.includes(tool)), abilitiesOf(fields, folder)];
    if (fields.mode) pairs.mode = [got.mode, fields.mode];
    const denials = Object.values(fields.permission ?? fields.permissions ?? {})
      .flatMap((setting) => Object.entries(typeof setting === 'string' ? { '*': setting } : setting))
      .filter(([, action]) => action === 'deny' || action === 'ask');
    const isKept = ([pattern, action]) =>
      got.permissions.some(
        (rule) => rule.action === action && (rule.pattern ?? pattern.match(/^[*/]+$/)?.[0]) === pattern,
      );
    pairs.permissions = [denials.filter(isKept), denials];
  }
  const shown = Object.entries(pairs).map(([field, both]) => [field, ...both.map((one) => JSON.stringify(one))]);
  return shown.flatMap(([field, ours, theirs]) => (ours === theirs ? [] : `${field} is ${ours}, not ${theirs}`));
}

test.skipIf(!CLONES).each(Object.keys(COLLECTIONS))('the files of %s load rightly', (name) => {
  const clone = path.join(CLONES, name);
  const project = makeProject();
  const { ports } = terminalPorts(project.root, { TUTTI_HOME: scratchFolder() });
  const wrong = [];
  let total = 0;
  for (const file of fs.readdirSync(clone, { recursive: true })) {
    for (const [pattern, kind, folder] of COLLECTIONS[name]) {
      const inner = pattern.exec(file.replaceAll('\\', '/'))?.[1];
      if (!inner || inner.endsWith('README.md')) continue;
      // One at a time, since a collection has many files of one name.
      const text = fs.readFileSync(path.join(clone, file), 'utf8');
      project.write(`${folder}/${inner}`, text);
      ports.setup.refresh();
      const found = differences(kind, folder, inner, fieldsOf(text), ports.setup.current()[kind][0]);
      fs.rmSync(project.at(folder), { recursive: true });
      if (found.length) wrong.push(`${file}: ${found.join('; ')}`);
      total++;
    }
  }
  ports.dispose();
  report(`Of ${total} files in ${name}, loaded rightly`, total - wrong.length, 'files');
  if (wrong.length) console.log(wrong.join('\n'));
  expect(wrong.length / total).toBeLessThanOrEqual(0.01);
});
