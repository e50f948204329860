import { describe, expect, test } from 'vitest';
import { call, calls } from '../../support/model-server';
import { ALL, nextEvent } from '../../support/tutti';
import { bash, edit, lines, ofAgent, ofFile, read, treeOf, write } from '../changes/driving';
import { background, latch, startTeam, task } from '../team/driving';
import { after, changing, node, startPlan } from './driving';

const files = { 'a.txt': lines('one two three') };

/** Both change the same version, and `first` merges before `second` reports. */
async function race(first, second, later = [], options = {}) {
  const [changed, merged] = [latch(), latch()];
  const world = await startPlan(
    [node('first'), node('second')],
    {
      first: [...first, changed.before()],
      second: [...second, () => merged.before()(changed.open()), ...later],
    },
    { files, ...options },
  );
  void nextEvent(world.chat, 'plan.node', ({ state }) => state === 'completed').then(merged.open);
  await world.run();
  return world;
}

describe('a merge', () => {
  test('keeps both of two rewrites of one file, on neighbouring lines too', async () => {
    const rewrite = (text) => [calls(read('a.txt')), calls(write('a.txt', lines(text)))];
    const { project } = await race(rewrite('ONE two three'), rewrite('one TWO three'));
    expect(project.read('a.txt')).toBe(lines('ONE TWO three'));
  });

  test("joins one node's mode with another's text, and takes the same new file or deletion from both", async () => {
    const both = String.raw`rm old.txt; printf '\0\1' > new.bin`;
    const world = await race(
      [calls(bash(`${both}; chmod +x a.txt`))],
      [calls(edit('a.txt', 'two', '2'), bash(both))],
      [],
      {
        files: { ...files, 'old.txt': 'old' },
      },
    );
    expect(treeOf(world.project.root)).toEqual({ 'a.txt': `755 ${lines('one 2 three')}`, 'new.bin': '644 \0\x01' });
    expect(world.asked('second')).toHaveLength(2);
  });

  test('gives both sides of a conflict to the later agent, which resolves it on the merged state', async () => {
    const world = await race(
      [calls(edit('a.txt', 'two', 'first'))],
      [calls(edit('a.txt', 'two', 'second'), write('b.txt', 'b'))],
      [calls(read('a.txt')), calls(edit('a.txt', 'first', 'first+second'))],
    );
    expect(world.asked('second')[2].newText).toMatch(
      /with task "first".*Yours was:.*\+second.*Theirs is:.*\+first.*whole report/s,
    );
    expect(world.resultsOf('LEAD')[0]).toContain('It redid its change to a.txt after a conflict with task "first".');
    expect(treeOf(world.project.root)).toEqual({ 'a.txt': `644 ${lines('one first+second three')}`, 'b.txt': '644 b' });
  });

  test('lets an agent give up its side of a conflict, and lands the rest of its work', async () => {
    const world = await race(
      [calls(edit('a.txt', 'two', 'first'))],
      [calls(edit('a.txt', 'two', 'second'), write('b.txt', 'b'))],
      [{ text: 'Theirs does the same.\n\nDropped: `a.txt`' }],
    );
    expect(world.resultsOf('LEAD')[0]).toContain('It gave up its change to a.txt');
    expect(treeOf(world.project.root)).toEqual({ 'a.txt': `644 ${lines('one first three')}`, 'b.txt': '644 b' });
  });

  test.each([
    ['the same line', edit('a.txt', 'two', 'first'), edit('a.txt', 'two', 'second'), 'a.txt', 'one\nfirst\nthree\n'],
    ['a deleted file', bash('rm a.txt'), edit('a.txt', 'two', 'second'), 'a.txt', undefined],
    ['a new file', write('n', 'first'), write('n', 'second'), 'n', 'first'],
    ['a binary file', bash(String.raw`printf '\0first' > n`), bash(String.raw`printf '\0second' > n`), 'n', '\0first'],
    ['a file and a folder', write('n', 'first'), write('n/inner', 'second'), 'n', 'first'],
    ['a folder and a file', write('n/inner', 'first'), write('n', 'second'), 'n/inner', 'first'],
  ])('fails a node that leaves a conflict over %s, and keeps its work', async (_, first, second, name, wanted) => {
    const world = await race([calls(first)], [calls(second, write('extra.txt', ''))]);
    expect(world.states()).toEqual({ first: 'completed', second: 'failed' });
    expect(world.asked('second')).toHaveLength(4);
    expect(treeOf(world.project.root)[name]?.slice(4)).toBe(wanted);
    expect(world.project.exists('extra.txt')).toBe(false);

    const { state } = world.chat.log;
    const kept = state.previews.all.get(state.shelf.get(world.view().nodes[1].childId));
    const { file } = kept.changes.find(({ label }) => label !== 'extra.txt');
    expect(String((await world.chat.review.proposal(kept.id, file, true)).after.bytes)).toContain('second');
  });
});

describe('a check', () => {
  test('of a node runs in its copy, and a failure goes back to that agent', async () => {
    const world = await startPlan([node('a', { verify: 'cat a.txt; grep -q right a.txt' })], {
      a: [calls(write('a.txt', 'wrong')), {}, calls(edit('a.txt', 'wrong', 'right'))],
    });
    await world.run();
    expect(world.asked('a')[2].newText).toMatch(/failed. Mend the cause.*wrong.*whole report/s);
    expect(world.project.read('a.txt')).toBe('right');
  });

  test('that a node never passes keeps its work out, even with nobody asked', async () => {
    const world = await startPlan([node('a', { verify: 'false' })], { a: [calls(write('a.txt', ''))] });
    await world.run();
    expect(world.eventsOf('check.ended')).toHaveLength(3);
    expect(world.resultsOf('LEAD')[0]).toMatch(/a: failed.*still fails.*They are kept/s);
    expect(treeOf(world.project.root)).toEqual({});
  });

  const AT_MOST_ONE = 'test "$(ls *.part | wc -l)" = 1';
  const parts = [node('a', { verify: 'test -e a.part' }), node('b', { verify: 'test -e b.part' })];
  const turns = { a: [calls(write('a.part', ''))], b: [calls(write('b.part', ''))], mend: [calls(bash('rm a.part'))] };

  test.each([
    [{ drop: ['b'] }, ['a.part'], 'passed'],
    [{ add: [after('mend', 'a')] }, ['b.part'], 'passed'],
    [{ land_anyway: true }, ['a.part', 'b.part'], 'failed'],
    [{}, [], 'failed'],
  ])('of the whole holds back parts that fail together, until the lead says %j', async (change, landed, verdict) => {
    const world = await startPlan(parts, turns, { verify: AT_MOST_ONE, later: [{}, changing(change)] });
    await world.run();
    expect(world.resultsOf('LEAD')[0]).toContain('Nothing was applied.');
    expect([treeOf(world.project.root), world.view().verification]).toEqual([{}, 'failed']);
    await world.run('Go on.');
    expect([Object.keys(treeOf(world.project.root)), world.view().verification]).toEqual([landed, verdict]);
  });

  test('of the whole that failed leaves the user free to accept the work', async () => {
    const world = await startPlan(parts, turns, { verify: AT_MOST_ONE });
    await world.run();
    await world.chat.review.reopen(world.view().previewId);
    await world.chat.review.accept(world.view().previewId, ALL);
    expect(Object.keys(treeOf(world.project.root))).toEqual(['a.part', 'b.part']);
  });

  test('takes turns with the others when asked to', async () => {
    const tasks = ['a', 'b', 'c'].map((id) => node(id, { verify: 'true' }));
    const world = await startPlan(tasks, {}, { lead: { checks_take_turns: true } });
    await world.run();
    const order = world.chat.log.events.flatMap(({ type }) => (type.startsWith('check.') ? type : []));
    expect(order).toEqual(tasks.flatMap(() => ['check.started', 'check.ended']));
  });

  test('that the user refuses runs nothing', async () => {
    const world = await startPlan([node('a')], {}, { verify: 'node -p 1', attended: true });
    const [asked, done] = [world.nextApproval(), world.run()];
    await world.chat.approvals.answer((await asked).id, false);
    await done;
    expect([world.children(), world.eventsOf('check.started')]).toEqual([[], []]);
  });
});

describe('a landing', () => {
  /** A checked plan whose preview is open. */
  async function previewed(ports = undefined) {
    const world = await startPlan(
      [node('a'), node('b')],
      { a: [calls(edit('a.txt', 'one', 'ONE'))], b: [calls(edit('a.txt', 'three', 'THREE'), write('b.txt', 'b'))] },
      { files, ports, attended: true, verify: 'grep -q ONE a.txt && node -p 1' },
    );
    const [asked, opened, done] = [world.nextApproval(), nextEvent(world.chat, 'preview.opened'), world.run()];
    await world.chat.approvals.answer((await asked).id, true);
    return { ...world, preview: await opened, done, authors: world.view().nodes.map(({ childId }) => childId) };
  }

  test('is one preview with each author, verified until one node is undone alone', async () => {
    const { chat, project, preview, done, authors, view } = await previewed();
    expect(new Set(preview.changes.map(({ sessionId }) => sessionId))).toEqual(new Set(authors));
    expect([project.read('a.txt'), view().verification]).toEqual([files['a.txt'], 'passed']);
    await chat.review.accept(preview.id, ALL);
    await done;
    expect([project.read('a.txt'), view().verification]).toEqual([lines('ONE two THREE'), 'passed']);

    await chat.undo.revert(ofAgent(authors[1]));
    expect([treeOf(project.root), view().verification]).toEqual([
      { 'a.txt': `644 ${lines('ONE two three')}` },
      'stale',
    ]);
    await chat.checkAgain(view().id);
    expect(view().verification).toBe('passed');
  });

  test('merges onto what the user typed after the check, and is then no longer verified', async () => {
    const { chat, project, preview, done, view } = await previewed();
    project.write('a.txt', lines('one typed three'));
    await chat.review.accept(preview.id, ALL);
    await done;
    expect([project.read('a.txt'), view().verification]).toEqual([lines('ONE typed THREE'), 'stale']);
  });

  test('is not verified while the user has saved other text in one of its files, before or after accepting', async () => {
    const listeners = new Set();
    const onSaved = (listener) => listeners.add(listener) && (() => listeners.delete(listener));
    const { chat, project, preview, done, view } = await previewed(({ files }) => ({
      files: Object.assign(Object.create(files), { onSaved }),
    }));
    const afterSaving = (words) => {
      project.write('a.txt', lines(words));
      for (const listener of listeners) listener(project.at('a.txt'), project.bytes('a.txt'));
      return view().verification;
    };
    expect(['one typed three', 'one two three'].map(afterSaving)).toEqual(['stale', 'passed']);
    await chat.review.accept(preview.id, ALL);
    await done;
    expect(['ONE typed THREE', 'ONE two THREE'].map(afterSaving)).toEqual(['stale', 'passed']);
  });

  test('is not verified once part of it is rejected', async () => {
    const { chat, project, preview, done, view } = await previewed();
    await chat.review.reject(preview.id, ofFile(project.at('b.txt')));
    expect(view().verification).toBe('stale');
    await chat.review.accept(preview.id, ALL);
    await done;
    expect(view().verification).toBe('stale');
  });

  test('that conflicts with what the user typed meanwhile lands none of the plan, and keeps it', async () => {
    const typing = () => void world.project.write('a.txt', lines('typed two three'));
    const world = await startPlan(
      [node('a'), after('b', 'a')],
      { a: [calls(edit('a.txt', 'one', 'ONE'))], b: [calls(write('b.txt', '')), typing] },
      { files },
    );
    await world.run();
    expect(treeOf(world.project.root)).toEqual({ 'a.txt': `644 ${lines('typed two three')}` });
    expect(world.resultsOf('LEAD')[0]).toMatch(/Nothing was applied.*a.txt.*kept/);
  });

  test.each([
    ['several tasks in one reply', task, 1],
    ['background writers', background, 2],
  ])('of %s is private until it is previewed', async (_, start, previews) => {
    const world = await startTeam(
      {
        LEAD: [calls(start('coder', 'FIRST'), start('coder', 'SECOND'))],
        FIRST: [calls(edit('a.txt', 'one', 'ONE'), call('grep', { pattern: 'ONE' }))],
        SECOND: [calls(edit('a.txt', 'two', 'TWO'))],
      },
      { files, attended: true },
    );
    world.chat.log.subscribe(({ type, id }) => type === 'preview.opened' && void world.chat.review.accept(id, ALL));
    await world.run();
    expect(world.resultsOf('FIRST')[1]).toContain('ONE');
    expect(world.eventsOf('preview.opened')).toHaveLength(previews);
    expect(world.project.read('a.txt')).toBe(lines('ONE TWO three'));
  });
});
