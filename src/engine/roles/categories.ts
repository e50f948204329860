import type { Settings } from '../../protocol/settings';
import { Problem } from '../problem';

const BUILT_IN: Settings['categories'] = {
  quick: { summary: 'trivial work' },
  standard: {},
  deep: { summary: 'hard reasoning' },
  visual: { summary: 'interfaces' },
  writing: {},
};

/** A category is a kind of task, and may name the model for it. */
export function categories(settings: Settings): Settings['categories'] {
  const own = Object.entries(settings.categories).map(([name, category]) => {
    const key = name.toLowerCase();
    return [key, { ...BUILT_IN[key], ...category }];
  });
  return { ...BUILT_IN, ...Object.fromEntries(own) };
}

export function categoryNamed(name: string, settings: Settings): Settings['categories'][string] & { name: string } {
  const all = categories(settings);
  const category = Object.hasOwn(all, name.toLowerCase()) ? all[name.toLowerCase()] : undefined;
  if (!category) throw new Problem(`There is no category "${name}". Choose from: ${Object.keys(all).join(', ')}.`);
  return { ...category, name: name.toLowerCase() };
}
