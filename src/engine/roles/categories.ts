import type { Settings } from '../../protocol/settings';
import { Problem } from '../problem';

const BUILT_IN: Settings['categories'] = {
  quick: { model: 'anthropic/claude-haiku-5-5', summary: 'trivial work' },
  standard: { model: 'anthropic/claude-sonnet-5-6' },
  deep: { model: 'anthropic/claude-opus-5-6', summary: 'hard reasoning' },
  visual: { model: 'anthropic/claude-sonnet-5-6', summary: 'interfaces' },
  writing: { model: 'anthropic/claude-sonnet-5-6' },
};

/** A category is a kind of task, and names the model for it. */
export function categories(settings: Settings): Settings['categories'] {
  const own = Object.entries(settings.categories).map(([name, category]) => {
    const key = name.toLowerCase();
    return [key, { ...BUILT_IN[key], ...category }];
  });
  return { ...BUILT_IN, ...Object.fromEntries(own) };
}

export function modelOfCategory(name: string, settings: Settings): string {
  const all = categories(settings);
  const category = Object.hasOwn(all, name.toLowerCase()) ? all[name.toLowerCase()] : undefined;
  if (!category) throw new Problem(`There is no category "${name}". Choose from: ${Object.keys(all).join(', ')}.`);
  return category.model;
}
