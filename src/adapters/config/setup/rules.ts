import path from 'node:path';
import { LONGEST_RULE } from '../../../engine/setup/imports';
import type { RuleFile } from '../../../protocol/setup';
import { FrontMatter } from './front-matter';
import type { Reader, Source } from './source';

const GLOB_KEYS = ['paths', 'globs', 'applyto'];
const MOST_GLOBS = 200;
const LONGEST_GLOB = 300;
const EVERY_FILE = /^(\*\*?|\*\*\/\*)$/;

export const readRule: Reader = (source) => {
  const { file, relative, from, shipped, root, text } = source;
  const front = new FrontMatter(file, text);
  if (!front.body) return { skipped: [{ path: file, cause: 'It has no text.' }] };

  const key = GLOB_KEYS.find((name) => front.list(name).length) ?? '';
  const globs = front.list(key);
  if (globs.length > MOST_GLOBS || globs.some((glob) => glob.length > LONGEST_GLOB))
    throw front.fault(key, `A rule can have ${MOST_GLOBS} patterns of ${LONGEST_GLOB} characters. Use wider ones.`);
  const rule: RuleFile = {
    file,
    from,
    shipped,
    notes: front.body.length > LONGEST_RULE ? ['It is too long, so agents get its start. Split it up.'] : [],
    name: path.posix.basename(relative.replace(/\/RULE\.md$/i, '')).replace(/(\.instructions)?\.(mdc?|txt)$/i, ''),
    description: front.prose('description'),
    scope: scopeOf(source, front, globs),
    folder: shipped ? root : undefined,
    // Copilot lets a pattern start in any folder.
    globs: globs.map((glob) => (from === 'copilot' && /^(?!\.?\/|\*\*|!).*\//.test(glob) ? `**/${glob}` : glob)),
    text: front.body,
    line: front.bodyLine,
  };
  return { rules: [rule] };
};

/** One that a config names. It is always sent, whatever its front matter says, but only if agents may read it. */
export const readNamedRule: Reader = (source) => {
  const { rules = [], skipped } = readRule(source);
  return { skipped, rules: rules.map((rule) => ({ ...rule, scope: 'always', globs: [], isImported: true })) };
};

function scopeOf({ from, relative }: Source, front: FrontMatter, globs: string[]): RuleFile['scope'] {
  const always = front.flag('alwaysapply');
  if (always) return 'always';
  if (globs.length) return from === 'copilot' && globs.some((glob) => EVERY_FILE.test(glob)) ? 'always' : 'files';
  const waits = always === false || (from === 'cursor' && !front.isEmpty) || /\.instructions\.md$/i.test(relative);
  if (!waits) return 'always';
  return front.prose('description') ? 'described' : 'manual';
}
