import path from 'node:path';
import type { Setup } from '../../protocol/setup';
import type { WorkspacePaths } from '../work-area/paths';

/** What was set up for agents to read: a skill's side files, the user's rules, and the Markdown files beside those. */
export function isForAgents({ skills, rules }: Setup, paths: WorkspacePaths, file: string): boolean {
  const isBeside = (other: string): boolean => /\.mdc?$/i.test(file) && path.dirname(other) === path.dirname(file);
  return (
    rules.some((rule) => !rule.shipped && isBeside(rule.file)) ||
    skills.some(({ folder }) => folder && paths.inside(folder, file) !== undefined)
  );
}
