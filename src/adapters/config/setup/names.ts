import { Problem } from '../../../engine/problem';
import { slug } from '../../../engine/setup/names';
import { clip, firstLine } from '../../../engine/wording';
import type { ModelWish, Named } from '../../../protocol/setup';
import type { FrontMatter } from './front-matter';
import type { Source } from './source';

const LONGEST_DESCRIPTION = 4000;

const CATEGORIES: [RegExp, string][] = [
  [/haiku|\bmini|nano|flash|luna|^(fast|quick)$/i, 'quick'],
  [/opus|fable|mythos|^deep$/i, 'deep'],
  [/sonnet|gpt|gemini|^standard$/i, 'standard'],
];

/** The first of `names` that is not empty is the name, and the others are aliases. */
export function namedBy({ file, from, shipped, takesIn }: Source, front: FrontMatter, names: string[]): Named {
  const [name, ...aliases] = new Set(names.map((one) => slug(one.replaceAll('*', ''))).filter(Boolean));
  if (!name) throw new Problem('It has no name that can be typed. Give it one with letters or digits.');
  const description = front.prose('description') || firstLine(front.body.slice(0, 500).replace(/^#+\s*/, ''), 200);
  return {
    file,
    from,
    shipped,
    takesIn,
    notes: [],
    name,
    aliases,
    description: clip(description, LONGEST_DESCRIPTION),
  };
}

/** Another tool's name for a model gives the category of like strength, so the file works with any provider. */
export function modelWishOf(front: FrontMatter, notes: string[]): ModelWish {
  const written = front.word('model');
  const category = front.word('category').toLowerCase();
  if (!written || /^(inherit|default|auto)$/i.test(written)) return category ? { category } : {};
  const model = /^[\w.-]+\/\S+$/.test(written) ? written : undefined;
  const like = CATEGORIES.find(([pattern]) => pattern.test(written))?.[1];
  if (!model && !like) notes.push(`The model "${written}" is not known, so that of the caller is used.`);
  return { model, category: like };
}
