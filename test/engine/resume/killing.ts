// One run with a plan, a conflict, checks, commands, sibling tasks and a background task, to kill at any point.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { calls } from '../../support/model-server';
import { setUp } from '../../support/tutti';
import { bash, edit, lines, read, seeded, treeOf, write } from '../changes/driving';
import { after, copiesIn, node, plan } from '../plans/driving';
import { background, task } from '../team/driving';

const UNKNOWN = 'The outcome is unknown';
const FILES = { shared: lines('top a b c d x y z') };

/** Applied twice, it would show. */
const mark = (name) => edit('shared', `${name}\n`, `${name}\nafter ${name.toUpperCase()}\n`);

function turnsWith(tally) {
  const tasks = [node('a'), node('b'), node('c', { verify: 'test -e mended' }), after('d', 'a', 'c')];
  return {
    LEAD: [
      calls(mark('top'), plan(tasks, { verify: 'grep -q D shared' })),
      calls(task('coder', 'NODE-x.'), task('coder', 'NODE-y.'), background('coder', 'NODE-z.')),
    ],
    a: [calls(mark('a'), write('list', 'a'))],
    b: [calls(mark('b'), write('list', 'b'))],
    c: [calls(mark('c')), calls(bash(`echo >> ${tally}; echo made > built`)), {}, calls(write('mended', ''))],
    d: [calls(edit('built', 'made', 'made and used'), mark('d'))],
    x: [calls(mark('x'))],
    y: [calls(mark('y'), write('y', 'y'))],
    z: [calls(mark('z'))],
  };
}

/** It keeps no state, so a request that is repeated gets the same answer. */
function scriptOf(turns) {
  return (request) => {
    const { messages } = request.body;
    const replies = messages.filter(({ role }) => role === 'assistant');
    request.agent = request.userText.includes('LEAD') ? 'LEAD' : /NODE-(\w)/.exec(request.userText)[1];
    request.place = `${request.agent} ${replies.length}`;
    // As a model would, it repeats a command that may not have run.
    const unknown = JSON.stringify(messages).split(UNKNOWN).length - 1;
    request.turn = turns[request.agent][replies.length - unknown];
    if (request.turn || !'ab'.includes(request.agent)) return request.turn;
    // Whichever of the two is later with the list joins both.
    if (request.newText.includes('Theirs is') || request.results.some(({ failed }) => failed))
      return calls(read('list'));
    return replies.at(-1).content.some(({ name }) => name === 'read') ? calls(write('list', 'a b')) : {};
  };
}

async function start(env) {
  const world = await setUp({ files: FILES });
  const tally = path.join(world.home, 'tally');
  world.model.script = scriptOf(turnsWith(tally));
  const preload = { NODE_OPTIONS: `--require ${path.join(import.meta.dirname, 'kill-switch.cjs')}`, ...env(world) };
  return { ...world, tally, first: await world.cli(['run', '--yes', 'LEAD'], { env: preload }) };
}

/** The files that the run makes if nothing breaks it, and how many points there are to kill it at. */
export async function unbrokenRun() {
  const { project, home, first } = await start(({ home }) => ({ KILL_COUNT_FILE: path.join(home, 'count') }));
  expect(first).toMatchObject({ code: 0 });
  const marked = 'top a b c d x y z'.split(' ').map((name) => `${name}\nafter ${name.toUpperCase()}\n`);
  const tree = treeOf(project.root);
  expect(tree).toMatchObject({ shared: `644 ${marked.join('')}`, list: '644 a b', built: '644 made and used\n' });
  return { tree, points: Number(fs.readFileSync(path.join(home, 'count'), 'utf8')) };
}

export const killPoints = (points, count) => fc.sample(fc.noBias(fc.nat(points - 1)), seeded(count));

/** Gives how many requests were made again. */
export async function killAndResume(at, signal, tree) {
  const world = await start(() => ({ KILL_AT: String(at), KILL_WITH: signal }));
  const where = `after ${signal} at write ${at}`;
  const resumed = await world.cli(['resume', '--yes']);
  // At the very end, there is nothing left to resume.
  if (!resumed.stderr.includes('no interrupted chat')) expect(resumed, where).toMatchObject({ code: 0 });
  expect(treeOf(world.project.root), where).toEqual(tree);
  expect(copiesIn(world.home), where).toEqual([]);

  const chats = world.startEngine();
  const { log } = await chats.open((await chats.list())[0].id);
  expect(log.state.session(log.state.id), where).toMatchObject({ status: 'completed', hasMail: false });
  const { requests } = world.model;
  const places = requests.map(({ place }) => place);
  // No reply that had come in was asked for again, and each agent had at most one request in flight.
  expect(
    log.events.filter(({ type }) => type === 'reply'),
    where,
  ).toHaveLength(new Set(places).size);
  const repeated = requests.filter(({ place }, index) => places.indexOf(place) < index).map(({ agent }) => agent);
  expect(repeated, where).toEqual([...new Set(repeated)]);
  const ordered = new Set(requests.flatMap(({ turn, place }) => (turn?.calls?.[0].name === 'bash' ? place : [])));
  expect(fs.readFileSync(world.tally).length, where).toBeLessThanOrEqual(ordered.size);
  // Each change is on record once, under its author.
  expect(
    log.state.journal.changes.filter(({ label }) => label === 'shared'),
    where,
  ).toHaveLength(8);
  return repeated.length;
}
