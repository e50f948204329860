import path from 'node:path';

/** Where package managers install. When git ignores one, a copy links to what it holds. */
export const DEPENDENCY_FOLDERS = ['node_modules', 'bower_components', '.venv', 'venv', 'vendor', 'Pods', '.yarn'];

const MANIFESTS = /^(package\.json|pyproject\.toml|requirements.*\.txt|Pipfile|composer\.json|Gemfile|Podfile)$/;

const MANAGERS = 'npm|pnpm|yarn|bun|deno|lerna|bower|pip[\\d.]*|pipenv|poetry|pdm|composer|bundle|pod|go';
const CHANGES =
  'i|ci|it|install(?:-[\\w-]+)?|clean-install|add|rm|remove|un|uninstall|up|update|upgrade|' +
  'rebuild|rb|dedupe|prune|link|unlink|fix|sync|require|vendor|bootstrap|postinstall|setup';
const FOLDERS = DEPENDENCY_FOLDERS.join('|').replaceAll('.', '\\.');
const ONE_COMMAND = '[^;&|\\n]{0,500}';

const CHANGES_DEPENDENCIES = [
  `\\b(?:${MANAGERS})\\b${ONE_COMMAND}\\s(?:${CHANGES})(?![\\w./-])`,
  // These install when they are given nothing to do.
  '\\b(?:yarn|bundle)(?:\\s+-\\S+)*\\s*(?:$|[;&|\\n)])',
  '\\b(?:uv\\s|patch-package|prisma\\s+generate|node-gyp)',
  `(?:\\b(?:rm|mv|cp|ln|sed|perl|patch|tee|touch|chmod|cd|-delete)\\b${ONE_COMMAND}|>\\s*\\S{0,500})(?:${FOLDERS})[/\\\\]`,
].map((source) => new RegExp(source));

/** To guess wrongly that it does costs only the time for a copy. */
export function mayChangeDependencies(command: string): boolean {
  return CHANGES_DEPENDENCIES.some((pattern) => pattern.test(command));
}

export function declaresDependencies(file: string): boolean {
  return MANIFESTS.test(path.basename(file));
}
