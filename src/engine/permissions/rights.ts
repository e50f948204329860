import type { Rights } from '../../protocol/settings';
import type { Effect } from '../agent/run';

export const PLANS_FOLDER = '.tutti/plans';

export function allows(rights: Rights, effect: Effect): boolean {
  if (effect === 'command') return rights === 'write';
  return effect !== 'edit' || rights !== 'read';
}

/** For a path from its root, with forward slashes. */
export function isPlanFile(relative: string | undefined): boolean {
  return /^\.tutti\/plans\/[^/]+\.md$/i.test(relative ?? '');
}
