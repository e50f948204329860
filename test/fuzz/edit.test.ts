import fc from 'fast-check';
import { expect, test } from 'vitest';
import { replaceIn } from '../../src/engine/changes/replace';
import { Problem } from '../../src/engine/problem';
import { seeded } from '../engine/changes/driving';

const scrap = (maxLength, ...units) => fc.string({ unit: fc.constantFrom(...units), maxLength });
const SPACE = [' ', '  ', '\t', '\n', '\n', '\r\n', '\r'];
const withoutSpace = (text) => text.replace(/\s/g, '');

test('any edit of any text replaces just what it names, spacing apart, or is refused in words', async () => {
  const outcomes = { edited: 0, refused: 0 };
  const property = fc.asyncProperty(
    scrap(24, 'a', 'b', 'é', '😀', ...SPACE),
    scrap(5, 'a', 'b', ...SPACE).filter(withoutSpace),
    scrap(5, 'X', '$&', ...SPACE),
    async (text, find, replace) => {
      const result = await replaceIn('f.txt', Buffer.from(text), 'utf8', { find, replace, all: false }).catch(
        (error) => {
          expect(error).toBeInstanceOf(Problem);
        },
      );
      outcomes[result ? 'edited' : 'refused']++;
      if (!result) return;
      const [before, old, next] = [text, find, replace].map(withoutSpace);
      const places = [...before.matchAll(new RegExp(`(?=${old})`, 'g'))].map(({ index }) => index);
      const right = places.map((at) => before.slice(0, at) + next + before.slice(at + old.length));
      expect(right).toContain(withoutSpace(result.toString()));
    },
  );
  await fc.assert(property, seeded(5000));
  expect(Math.min(outcomes.edited, outcomes.refused)).toBeGreaterThan(200);
});
