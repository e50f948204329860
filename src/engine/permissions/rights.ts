import type { Rights } from '../../protocol/settings';
import type { Tool } from '../agent/run';

export const PLANS_FOLDER = '.tutti/plans';

/** Anyone may use the shell, whose commands are judged one by one. What a tool that `asks` does cannot be judged. */
export function allows(rights: Rights, { effect, asks }: Pick<Tool, 'effect' | 'asks'>): boolean {
  if (effect === 'command') return rights === 'write' || !asks;
  return effect !== 'edit' || rights !== 'read';
}

/** For a path from its root, with forward slashes. */
export function isPlanFile(relative: string | undefined): boolean {
  return /^\.tutti\/plans\/[^/]+\.md$/i.test(relative ?? '');
}
