import fc from 'fast-check';
import { expect, test } from 'vitest';
import { toChange } from '../../../src/engine/changes/edit';
import { collectHunks, hunksIn } from '../../../src/engine/changes/hunks';
import { applyEdits, diffLines, editsOf } from '../../../src/engine/changes/line-diff';
import { bareLines } from '../../../src/engine/changes/lines';
import { mergeFile } from '../../../src/engine/changes/merge';
import { partsOf } from '../../../src/engine/changes/parts';
import { replaceIn } from '../../../src/engine/changes/replace';
import { seeded } from './driving';

const content = (text) => ({ bytes: Buffer.from(text) });
const textOf = (words) => words.map((word) => `${word}\n`).join('');
const repetitive = fc.array(fc.constantFrom('a', 'b', 'c', ''), { maxLength: 12 });
const scrap = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 10 });
const replaced = async (text, find, replace, all = false) =>
  (await replaceIn('f.txt', Buffer.from(text), 'utf8', { find, replace, all })).toString();

test('a diff turns the one text into the other', () => {
  const property = fc.property(repetitive, repetitive, (before, after) => {
    expect(applyEdits(before, editsOf(diffLines(before, after), after))).toEqual(after);
  });
  fc.assert(property, seeded(500));
});

test('a diff that is too costly is coarse, and still true', () => {
  const before = Array.from({ length: 5000 }, (_, index) => String(index));
  const after = before.toReversed();
  expect(diffLines(before, after)).toEqual([{ oldStart: 0, oldEnd: 5000, newStart: 0, newEnd: 5000 }]);
});

test('in a very long file, each of thousands of small changes is a splice of its own', () => {
  const before = Array.from({ length: 50_000 }, (_, index) => `line ${index}`);
  const after = before.flatMap((line, index) => (index % 5 ? line : ['new', 'newer'].slice(index % 3)));
  const splices = diffLines(before, after);
  expect(splices).toHaveLength(10_000);
  expect(applyEdits(before, editsOf(splices, after)).join()).toBe(after.join());
});

test('a unique match is replaced literally, and every byte round it stays', async () => {
  const around = scrap('x', ' ', '\n', '\r\n', 'é', '\t');
  const inside = scrap('y', ' ', '\n', '$&', '$$', '\\', '😀');
  const property = fc.asyncProperty(
    around,
    inside,
    inside,
    around,
    fc.boolean(),
    async (head, old, next, tail, crlf) => {
      const [find, replace] = [`<${old}>`, `[${next}]`];
      const result = await replaced(head + (crlf ? find.replaceAll('\n', '\r\n') : find) + tail, find, replace);
      expect(result.startsWith(head) && result.endsWith(tail)).toBe(true);
      expect(result.slice(head.length, result.length - tail.length).replaceAll('\r\n', '\n')).toBe(replace);
    },
  );
  await fc.assert(property, seeded(500));
});

test("replace_all does what splitting and joining does, in the file's line endings", async () => {
  const text = scrap('a', 'b', '\n');
  const property = fc.asyncProperty(
    text,
    text,
    text,
    fc.constantFrom('\n', '\r\n'),
    async (body, find, replace, ending) => {
      fc.pre(find !== '' && find !== replace);
      const whole = `top\n${body}${find}${body}${find}`;
      const result = await replaced(whole.replaceAll('\n', ending), find, replace, true);
      expect(result).toBe(whole.split(find).join(replace).replaceAll('\n', ending));
    },
  );
  await fc.assert(property, seeded(500));
});

test("a block that is written at another depth and in another style lands at the file's", async () => {
  const unit = fc.constantFrom('\t', '  ', '    ');
  const steps = fc.array(fc.integer({ min: -1, max: 1 }), { maxLength: 5 });
  const property = fc.asyncProperty(
    unit,
    unit,
    steps,
    fc.nat(2),
    fc.nat(6),
    async (real, written, moves, shift, pick) => {
      const depths = [0, 1];
      for (const move of moves) depths.push(Math.max(0, depths.at(-1) + move));
      const block = depths.map((depth, index) => [depth, `line${index}`]);
      const at = pick % block.length;
      const changed = block.toSpliced(at + 1, 0, [depths[at] + 1, 'deeper'], [depths[at], 'level']);
      const show = (rows, indent, base) => textOf(rows.map(([depth, word]) => indent.repeat(base + depth) + word));
      const file = (rows) => `top\n${show(rows, real, 1)}end\n`;
      // A block that reads just as well as an exact copy from the first word on is taken as that.
      fc.pre(shift > 0 || !file(block).includes(show(block, written, 0)));
      expect(await replaced(file(block), show(block, written, shift), show(changed, written, shift))).toBe(
        file(changed),
      );
    },
  );
  await fc.assert(property, seeded(500));
});

/** For each line of a text, what is done to it and by which of two sides. */
const fates = fc.array(fc.record({ side: fc.nat(1), count: fc.constantFrom(undefined, 0, 1, 2) }), {
  minLength: 1,
  maxLength: 10,
});
const withSides = (all, ...sides) =>
  all.flatMap(({ side, count }, index) =>
    count === undefined || !sides.includes(side)
      ? `old${index}`
      : Array.from({ length: count }, (_, n) => `new${index}.${n}`),
  );

test('changes to different lines merge, next to each other too', () => {
  const property = fc.property(fates, fc.constantFrom('\n', '\r\n'), fc.boolean(), (all, ending, open) => {
    const file = (...sides) => content(['top', ...withSides(all, ...sides)].join(ending) + (open ? '' : ending));
    expect(mergeFile(file(), file(0), file(1)).merged?.bytes.toString()).toBe(file(0, 1).bytes.toString());
  });
  fc.assert(property, seeded(500));
});

test('a merge gives the same whichever side is the present one', () => {
  const property = fc.property(repetitive, repetitive, repetitive, (...sides) => {
    const [base, left, right] = sides.map((side) => content(textOf(side)));
    expect(mergeFile(base, left, right).merged?.bytes).toEqual(mergeFile(base, right, left).merged?.bytes);
  });
  fc.assert(property, seeded(500));
});

async function hunksAfter(versions, authors, present) {
  const stored = [];
  const blobs = { put: (bytes) => String(stored.push(bytes) - 1) };
  const changes = authors.map((sessionId, index) => {
    const [before, after] = versions.slice(index).map((words) => content(textOf(words)));
    return toChange({ file: 'f', sessionId, before, after }, blobs);
  });
  const linesOf = async ({ blob }) => bareLines(stored[blob].toString());
  return { changes, hunks: hunksIn(await collectHunks(changes, () => true, linesOf), present) };
}

const withoutHunks = (words, hunks) =>
  applyEdits(
    words,
    hunks.map(({ start, end, removed }) => ({ start, end, lines: removed })),
  );

test('taking every hunk out gives the first text, and no part is in two hunks', async () => {
  const property = fc.asyncProperty(fc.array(repetitive, { minLength: 2, maxLength: 5 }), async (versions) => {
    const authors = versions.slice(1).map((_, index) => `agent${index % 2}`);
    const { changes, hunks } = await hunksAfter(versions, authors, versions.at(-1));
    expect(withoutHunks(versions.at(-1), hunks)).toEqual(versions[0]);
    const parts = hunks.flatMap((hunk) => hunk.parts);
    expect(changes.flatMap(partsOf).filter((part) => parts.includes(part))).toHaveLength(parts.length);
  });
  await fc.assert(property, seeded(500));
});

test("hunks follow the user's typing between them, and take in none of it", async () => {
  const property = fc.asyncProperty(fates, async (all) => {
    const spaced = all.flatMap((fate) => [fate, { count: undefined }]);
    const present = withSides(spaced, 0, 1);
    const { hunks } = await hunksAfter([withSides(spaced), withSides(spaced, 0)], ['agent'], present);
    expect(withoutHunks(present, hunks)).toEqual(withSides(spaced, 1));
  });
  await fc.assert(property, seeded(500));
});
