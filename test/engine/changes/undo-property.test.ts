import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DiskFiles } from '../../../src/adapters/node/disk';
import { partsOf } from '../../../src/engine/changes/parts';
import { calls } from '../../support/model-server';
import { makeProject } from '../../support/project';
import { ALL, startChat } from '../../support/tutti';
import { bash, delegate, edit, gitFingerprint, ofAgent, read, remove, seeded, treeOf, write } from './driving';
import { KINDS, LINE_COUNT, Weave } from './weave';

const NAMES = Object.keys(KINDS);

/** What cannot be merged by line. Each is changed once at most, except the image where changes may overlap. */
const WHOLES = {
  image: {
    name: 'image.bin',
    shown: (word) => `644 \0${word}`,
    call: (word) => bash(`printf '\\0${word}' > image.bin`),
  },
  pointer: { name: 'pointer', shown: (word) => `-> ${word}`, call: (word) => bash(`ln -sfn '${word}' pointer`) },
  spare: { name: 'spare.bin', shown: () => undefined, call: () => remove('spare.bin') },
  tool: { name: 'tool.bin', shown: () => '755 \0tool', call: () => bash('chmod 755 tool.bin') },
};

const step = fc.record({
  file: fc.nat(1),
  line: fc.nat(LINE_COUNT - 1),
  action: fc.constantFrom('replace', 'split', 'insert', 'delete'),
  how: fc.constantFrom('edit', 'edit', 'edit', 'write', 'command', 'user', 'user', 'whole'),
  whole: fc.constantFrom(...Object.keys(WHOLES)),
});

/** A stint is one request. The lead returns in several, so its changes lie between those of the coders. */
const history = fc.record({
  stints: fc.array(fc.record({ byLead: fc.boolean(), steps: fc.array(step, { minLength: 1, maxLength: 3 }) }), {
    minLength: 3,
    maxLength: 6,
  }),
  order: fc.array(fc.nat(5), { minLength: 1, maxLength: 4 }),
});

async function play({ stints }, names, { overlapping, withUser }) {
  const weaves = names.map((name) => new Weave(name));
  const encodingOf = (file) => {
    const { raw, mark, encoding = 'utf8' } = KINDS[path.basename(file)] ?? {};
    return raw || mark ? 'utf8' : encoding;
  };
  const files = { 'image.bin': '\0image', 'spare.bin': '\0spare', 'tool.bin': '\0tool' };
  const world = await startChat({ files, ports: () => ({ files: new DiskFiles(encodingOf) }) });
  const { project, chat, model } = world;
  for (const weave of weaves) project.write(weave.name, weave.bytes());
  for (const name of [...names, ...Object.keys(files)]) fs.chmodSync(project.at(name), KINDS[name]?.mode ?? 0o644);
  fs.symlinkSync('target.txt', project.at('link.txt'));
  fs.symlinkSync('image.bin', project.at('pointer'));
  project.commit();
  const [original, git] = [treeOf(project.root), gitFingerprint(project)];

  const aside = makeProject();
  const wholes = [];
  const claims = new Map();
  let words = 0;

  /** Deleted lines leave a gap. To write into it, or on both sides of it off the record, is to overlap it. */
  const crowdsGap = (above, below) =>
    below?.action === 'delete' && (above?.action === 'insert' || above?.author === 'user');
  const take = ({ file, line: at, action: wanted, how, whole }, author) => {
    const fresh = [`<new ${words++}>`, `<new ${words++}>`];
    if (how === 'whole') {
      if (wholes.some((made) => made.whole === whole) && !(overlapping && whole === 'image')) return [];
      wholes.push({ whole, author, word: fresh[0] });
      return [WHOLES[whole].call(fresh[0])];
    }
    const weave = weaves[file];
    const { raw, notebook, via = weave.name } = weave.kind;
    const visible = weave.visible();
    const line = overlapping ? visible[at % visible.length] : weave.lines.find(({ origin }) => origin === at);
    const action = wanted === 'delete' && ((raw && line.lead) || visible.length < 3) ? 'replace' : wanted;
    const claim = { action, author: how === 'user' && withUser ? 'user' : author };
    const [above, here, below] = [-1, 0, 1].map((offset) => claims.get(`${file} ${at + offset}`));
    if (!overlapping && (here || crowdsGap(above, claim) || crowdsGap(claim, below))) return [];
    claims.set(`${file} ${at}`, claim);

    const strings = weave.change(line, action, claim.author, fresh);
    if (claim.author === 'user') return project.write(weave.name, weave.bytes()) ?? [];
    if (how === 'write' && !raw && !notebook && !weave.kind.endings?.[1])
      return [read(via), write(via, weave.plainText())];
    if (how !== 'command') return [edit(via, ...strings)];
    aside.write('next', weave.bytes());
    return [bash(`cat '${aside.at('next')}' > ${via}`)];
  };

  const scopes = new Map();
  for (const [index, { byLead, steps }] of stints.entries()) {
    const author = byLead ? 'lead' : `coder ${index}`;
    const turns = steps.map((next) => async () => {
      await world.chats.host.commands.settled();
      return calls(read('.'), ...take(next, author));
    });
    if (byLead) {
      model.script = () => turns.shift()?.();
      await chat.send('Go on.');
    } else scopes.set(author, ofAgent(await delegate(world, ...turns)));
  }
  const byLead = chat.log.state.journal.changes.filter(({ sessionId }) => sessionId === chat.id);
  scopes.set('lead', { kind: 'parts', parts: byLead.flatMap(partsOf) });

  const expected = (undone) => {
    const tree = { ...original };
    for (const weave of weaves)
      tree[weave.name] = original[weave.name].slice(0, 4) + weave.bytes(undone).toString('latin1');
    for (const { whole, author, word } of wholes) {
      if (!undone.has(author)) tree[WHOLES[whole].name] = WHOLES[whole].shown(word);
    }
    return tree;
  };
  expect(model.requests.flatMap(({ results }) => results).filter(({ failed }) => failed)).toEqual([]);
  expect(treeOf(project.root)).toEqual(expected(new Set()));
  return { ...world, weaves, scopes, expected, original, git };
}

/** Among changes at one spot, the order of the lines that come back is not settled. That of the others is. */
function expectSameLines({ project, weaves }, before, wanted) {
  const tree = treeOf(project.root);
  for (const weave of weaves) {
    const linesOf = (side) => weave.linesIn(Buffer.from(side[weave.name].slice(4), 'latin1'));
    const [earlier, now] = [linesOf(before), linesOf(tree)];
    expect(now.toSorted()).toEqual(linesOf(wanted).sort());
    expect(now.filter((line) => earlier.includes(line))).toEqual(earlier.filter((line) => now.includes(line)));
    tree[weave.name] = tree[weave.name].slice(0, 4) + wanted[weave.name].slice(4);
  }
  expect(tree).toEqual(wanted);
}

async function check(played, names, options) {
  const world = await play(played, names, options);
  const { project, chat, scopes, expected } = world;
  const undone = new Set();
  for (const pick of played.order) {
    const [author, scope] = [...scopes][pick % scopes.size];
    const before = treeOf(project.root);
    const { conflicts } = await chat.undo.revert(scope);
    if (!options.overlapping) expect(conflicts.map(({ message }) => message)).toEqual([]);
    if (conflicts.length) expect(treeOf(project.root)).toEqual(before);
    else if (options.overlapping) expectSameLines(world, before, expected(undone.add(author)));
    else expect(treeOf(project.root)).toEqual(expected(undone.add(author)));
    expect(gitFingerprint(project)).toBe(world.git);
  }
  if (!options.withUser) {
    expect((await chat.undo.revert(ALL)).conflicts.map(({ message }) => message)).toEqual([]);
    expect(treeOf(project.root)).toEqual(world.original);
  }
  expect(gitFingerprint(project)).toBe(world.git);
  world.model.close();
}

const half = NAMES.length / 2;
const pairs = NAMES.slice(0, half).map((name, index) => [name, NAMES[half + index]]);

test.each([
  ['where changes do not overlap, undoing an author succeeds and leaves exactly the others', false, true],
  ['where they may, an author goes and the others stay, or there is a conflict and no byte changes', true, true],
  ['with no edits by the user, undoing all agents gives the original bytes', true, false],
])('%s', { timeout: 600_000 }, async (_claim, overlapping, withUser) => {
  for (const [index, names] of pairs.entries()) {
    const { seed, numRuns } = seeded(2);
    const property = fc.asyncProperty(history, (played) => check(played, names, { overlapping, withUser }));
    await fc.assert(property, { seed: seed * 100 + index, numRuns, endOnFailure: true });
  }
});
