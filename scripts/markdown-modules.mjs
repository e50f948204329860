// How the source imports Markdown, for the build and the tests alike. It is done here so that launch parses no YAML.
import fs from 'node:fs';
import path from 'node:path';
import { load } from 'js-yaml';

const ROLE = '.role.md';

/** A role's file is its front matter, with its name and its prompt. Any other file is its text. */
export function moduleOf(file) {
  const text = fs.readFileSync(file, 'utf8');
  if (!file.endsWith(ROLE)) return `export default ${JSON.stringify(text)}`;
  const [, front, prompt] = /^---\n(.*?)\n---\n+(.*)$/s.exec(text);
  return `export default ${JSON.stringify({ name: path.basename(file, ROLE), ...load(front), prompt })}`;
}

export const markdownForEsbuild = {
  name: 'markdown-modules',
  setup: (build) => build.onLoad({ filter: /\.md$/ }, (file) => ({ contents: moduleOf(file.path) })),
};
