import { Minimatch } from 'minimatch';
import type { RuleFile } from '../../protocol/setup';
import type { Host } from '../host';

const matchers = new WeakMap<RuleFile, { matcher: Minimatch; takesAway: boolean }[]>();

/** The rules of the project and the user, and those in the folders between a file and its root. The nearest are last. */
export function rulesAround({ ports, paths }: Host, file: string): RuleFile[] {
  const root = paths.rootOf(file)?.path ?? '';
  const nested = paths.foldersAbove(file).flatMap((folder) => ports.setup.inFolder(folder, root).rules);
  return [...nested, ...ports.setup.current().rules].reverse();
}

/** The rules that reading or changing a file brings. */
export function rulesFor(host: Host, file: string): RuleFile[] {
  return rulesAround(host, file).filter((rule) => {
    const folder = rule.folder ?? host.paths.rootOf(file)?.path;
    const relative = folder && host.paths.inside(folder, file);
    return relative && (rule.scope === 'always' || (rule.scope === 'files' && covers(rule, relative)));
  });
}

/** As in `.gitignore`: a bare name is at any depth, a folder covers its contents, and the last match decides. */
function covers(rule: RuleFile, relative: string): boolean {
  let all = matchers.get(rule);
  if (!all) {
    all = rule.globs.flatMap((written) => {
      const glob = written.replace(/^!/, '').replaceAll('\\', '/').replace(/\/$/, '');
      const anchored = glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`;
      const options = { dot: true, nocase: true, nocomment: true, noext: true, braceExpandMax: 200 };
      const takesAway = written.startsWith('!');
      return [anchored, `${anchored}/**`].map((pattern) => ({ matcher: new Minimatch(pattern, options), takesAway }));
    });
    matchers.set(rule, all);
  }
  return all.findLast(({ matcher }) => matcher.match(relative))?.takesAway === false;
}
